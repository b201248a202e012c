"""Recalibration: refit each class's intercept and the slope of its distance term.

The slopes are held near one common temperature, and part from it as far as the rows justify.
"""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.estimation.spread import row_medians
from stableqda.core.stopping import stop_if_unwanted

STRAY = 1e-4  # the assumed share of rows that no model explains; it bounds their loss
LEAST_SLOPE = 1e-4
SLOPE_PENALTY = 3.0
INTERCEPT_PENALTY = 0.1
TEMPERATURE_PENALTY = 0.01


@dataclass(frozen=True, eq=False)
class Calibration:
    """scores = log priors + intercepts + slopes @ log densities, with (K, K) slopes."""

    slopes: Floats
    intercepts: Floats

    def __call__(self, log_densities: Floats) -> Floats:
        return self.slopes @ log_densities + self.intercepts[:, None]


class CalibrationProblem:
    """Penalized multinomial likelihood of held-out (K, n) log densities, by Newton's method."""

    def __init__(self, log_densities: Floats, codes: Ints, weights: Floats, shares: Floats) -> None:
        K, n = log_densities.shape
        self._truth, self._weights = (codes, np.arange(n)), weights
        self._log_shares = np.log(shares)[:, None]
        best = log_densities.max(axis=0)
        # In these units a typical row's margin is at most a few nats, so no start saturates.
        second = np.partition(log_densities, K - 2, axis=0)[K - 2]
        self._unit = max(1.0, float(row_medians(best - second, weights)) / 4)
        self._centre = row_medians(best, weights)
        self._features = np.clip((log_densities - self._centre) / self._unit, -1e5, 1e5)
        self._start = np.r_[np.zeros(K), np.ones(K)]
        self._penalty = np.zeros((2 * K, 2 * K))
        self._penalty[:K, :K] = INTERCEPT_PENALTY * np.eye(K)
        self._penalty[K:, K:] = SLOPE_PENALTY * (np.eye(K) - 1 / K) + TEMPERATURE_PENALTY / K**2
        self._solution = self._solve()

    def calibration(self) -> Calibration:
        return self._calibration(self._solution)

    def without_each(self, parts: list[slice]) -> list[Calibration]:
        """The calibration had each part been left out: one Newton step from the full solution."""
        _, posteriors = self._loss(self._solution)
        each = [self._derivatives(posteriors, part) for part in parts]
        gradient = sum(g for g, _ in each) + self._penalty @ (self._solution - self._start)
        hessian = sum(h for _, h in each) + self._penalty
        steps = [self._step(self._solution, gradient - g, hessian - h) for g, h in each]
        return [self._calibration(self._bounded(self._solution - step)) for step in steps]

    def _solve(self) -> Floats:
        theta = self._start * 0.5
        loss, posteriors = self._loss(theta)
        for _ in range(30):
            stop_if_unwanted()
            gradient, hessian = self._derivatives(posteriors, slice(None))
            gradient += self._penalty @ (theta - self._start)
            step = self._step(theta, gradient, hessian + self._penalty)
            if gradient @ step < 1e-2:
                break
            for length in 0.4 ** np.arange(8):
                trial = self._bounded(theta - length * step)
                trial_loss, posteriors = self._loss(trial)
                if trial_loss < loss:
                    break
            else:
                break
            theta, loss = trial, trial_loss
        return theta

    def _step(self, theta: Floats, gradient: Floats, hessian: Floats) -> Floats:
        """Newton's step, with slopes that press against their bound held there."""
        free = (self._start == 0) | (theta > LEAST_SLOPE) | (gradient < 0)
        step = np.zeros_like(theta)
        step[free] = np.linalg.solve(hessian[free][:, free], gradient[free])
        return step

    def _bounded(self, theta: Floats) -> Floats:
        return np.where(self._start == 0, theta, np.maximum(theta, LEAST_SLOPE))

    def _loss(self, theta: Floats) -> tuple[float, Floats]:
        intercepts, slopes = theta.reshape(2, -1, 1)
        scores = slopes * self._features + (intercepts + self._log_shares)
        scores -= scores.max(axis=0)
        posteriors = np.exp(np.maximum(scores, -50, out=scores), out=scores)
        posteriors /= posteriors.sum(axis=0)
        shift = theta - self._start
        fit = -self._weights @ np.log(posteriors[self._truth] + STRAY)
        return float(fit + shift @ self._penalty @ shift / 2), posteriors

    def _derivatives(self, posteriors: Floats, part: slice) -> tuple[Floats, Floats]:
        P, F, codes = posteriors[:, part], self._features[:, part], self._truth[0][part]
        truth = (codes, np.arange(len(codes)))
        weights = self._weights[part] * P[truth] / (P[truth] + STRAY)
        both = np.concatenate([P, P * F])
        K, sums, squares = len(P), both @ weights, (both[len(P) :] * F) @ weights
        observed = [np.bincount(codes, w, K) for w in (weights, weights * F[truth])]
        both *= np.sqrt(weights)  # a product with its own transpose takes half the work
        hessian = -(both @ both.T)
        k = np.arange(K)
        hessian[k, k] += sums[:K]
        hessian[k, k + K] += sums[K:]
        hessian[k + K, k] += sums[K:]
        hessian[k + K, k + K] += squares
        return sums - np.concatenate(observed), hessian

    def _calibration(self, theta: Floats) -> Calibration:
        intercepts, slopes = theta.reshape(2, -1)
        return Calibration(
            np.diag(slopes / self._unit), intercepts - slopes * self._centre / self._unit
        )
