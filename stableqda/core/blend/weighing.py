"""Weigh the members by the log loss of their held-out scores."""

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.posteriors import log_sum
from stableqda.core.stopping import stop_if_unwanted

SOFTNESS = 8.0  # in nats
EVENNESS = 2.0  # pulls the weights toward each other, which steadies them on few rows
TOTAL_PENALTY = 0.1
INTERCEPT_PENALTY = 1.0
LEAST_WEIGHT = 0.05  # of the total; a lighter member is not worth its time


def evidence(scores: Floats) -> Floats:
    """A member's (K, n) log posteriors, softened so that no sure mistake can rule the blend."""
    return -SOFTNESS * np.log1p((log_sum(scores) - scores) / SOFTNESS)


def member_weights(evidences: Floats, codes: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """From (M, K, n) held-out evidence: M weights of 0 or more, and K intercepts.

    A class that is never held out would only be pushed down, so it has no say, and no intercept.
    """
    M, K, _ = evidences.shape
    scored, codes = np.unique(codes, return_inverse=True)
    intercepts = np.zeros(K)
    if len(scored) < 2:
        return np.full(M, 1 / M), intercepts
    problem = _Problem(evidences if len(scored) == K else evidences[:, scored], codes, weights)
    solution = problem.solved(np.r_[np.full(M, 1 / M), np.zeros(len(scored))], np.zeros(M, bool))
    light = solution[:M] < LEAST_WEIGHT * solution[:M].sum()
    solution[:M][light] = 0
    solution = problem.solved(solution, light)
    intercepts[scored] = solution[M:]
    return solution[:M], intercepts


class _Problem:
    """A multinomial regression with one slope for each member, by Newton's method."""

    def __init__(self, evidences: Floats, codes: Ints, weights: Floats) -> None:
        M, K, n = evidences.shape
        self._evidences, self._weights, self._truth = evidences, weights, (codes, np.arange(n))
        own = evidences[:, codes, np.arange(n)]
        self._observed = np.r_[own @ weights, np.bincount(codes, weights, K)]
        self._usual = np.r_[np.full(M, 1 / M), np.zeros(K)]
        self._penalty = INTERCEPT_PENALTY * np.eye(M + K)
        self._penalty[:M, :M] = EVENNESS * (np.eye(M) - 1 / M) + TOTAL_PENALTY

    def solved(self, solution: Floats, left_out: Bools) -> Floats:
        M = len(self._evidences)
        loss, posteriors = self._loss(solution)
        for _ in range(30):
            stop_if_unwanted()
            gradient, hessian = self._derivatives(solution, posteriors)
            free = np.ones(len(solution), bool)
            free[:M] = ~left_out & ((solution[:M] > 0) | (gradient[:M] < 0))
            step = _bounded_step(solution, gradient, hessian, free, M)
            if -gradient @ step < 1e-2:
                break
            for length in 0.4 ** np.arange(8):
                trial_loss, posteriors = self._loss(solution + length * step)
                if trial_loss < loss:
                    break
            else:
                break
            solution, loss = solution + length * step, trial_loss
        return solution

    def _loss(self, solution: Floats) -> tuple[float, Floats]:
        M, shift = len(self._evidences), solution - self._usual
        scores = np.tensordot(solution[:M], self._evidences, 1) + solution[M:, None]
        scores -= log_sum(scores)
        loss = shift @ self._penalty @ shift / 2 - self._weights @ scores[self._truth]
        return float(loss), np.exp(np.maximum(scores, -40))

    def _derivatives(self, solution: Floats, posteriors: Floats) -> tuple[Floats, Floats]:
        M, masses = len(self._evidences), posteriors * self._weights
        weighted = self._evidences * masses
        expected = np.vstack([weighted.sum(axis=1), masses])
        by_class = weighted.sum(axis=2)
        squares = weighted.reshape(M, -1) @ self._evidences.reshape(M, -1).T
        hessian = np.block([[squares, by_class], [by_class.T, np.diag(masses.sum(axis=1))]])
        hessian += self._penalty - (expected / self._weights) @ expected.T
        pull = self._penalty @ (solution - self._usual)
        return expected.sum(axis=1) - self._observed + pull, hessian


def _bounded_step(
    solution: Floats, gradient: Floats, hessian: Floats, free: Bools, n_bounded: int
) -> Floats:
    """Newton's step. The first weight that it would take below 0 is held there, and so on."""
    step, free = np.zeros(len(solution)), free.copy()
    while True:
        slope = (gradient + hessian @ step)[free]
        more = np.zeros(len(solution))
        more[free] = -np.linalg.solve(hessian[free][:, free], slope)
        falling = np.flatnonzero(more[:n_bounded] < 0)
        room = (solution + step)[falling] / -more[falling]
        if not falling.size or room.min() >= 1:
            return step + more
        stopped = falling[room.argmin()]
        step += room.min() * more
        step[stopped], free[stopped] = -solution[stopped], False
