"""Members whose log class density is a sum of terms: one for each column, or each pair.

A column's term is a line plus a staircase, or a value for each category: naive Bayes on bins.
Here the terms are fitted together, to tell the classes apart, so that columns which repeat each
other are not counted twice. The ridge is eased for as long as the held-out rows gain by it.
"""

from dataclasses import dataclass, replace

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blend.encoding import Encoded, principal_axes
from stableqda.core.blend.member import Audition, Material
from stableqda.core.posteriors import log_sum
from stableqda.core.tuning.descent import minimized

RIDGES = (32.0, 4.0, 0.5, 0.06, 0.008)
MOST_STEPS = 12  # in one column's staircase
MOST_STEPS_IN_ALL = 240
MOST_PAIRED = 44
MOST_PAIR_VALUES = 3_000_000  # rows x pairs
PAIR_HEIGHT = 0.35
WHITENED_AXES = 40
DESCENT_STEPS = 15


@dataclass(frozen=True, eq=False)
class LogLinear:
    """scores = `coefficients` @ (terms - `centre`) + `intercepts`.

    The terms are the numbers in both forms, the flags, the steps (whether `step_columns` pass
    `step_bins`), and the products of pairs of `pair_axes`, which are combinations of columns.
    """

    step_columns: Ints
    step_bins: Ints
    step_height: float
    pair_centre: Floats
    pair_axes: Floats
    centre: Floats
    coefficients: Floats
    intercepts: Floats

    def scores(self, rows: Encoded) -> Floats:
        return self.coefficients @ _centred(self.terms(rows), self.centre).T + self.intercepts

    def terms(self, rows: Encoded) -> Floats:
        steps = (rows.bins[:, self.step_columns] > self.step_bins) * np.float32(self.step_height)
        steps[rows.bins[:, self.step_columns] == 0] = np.nan
        axes = (_centred(_paired(rows), self.pair_centre) @ self.pair_axes).T.astype(np.float32)
        products = [(axes[j:] * each).T for j, each in enumerate(axes)]
        singles: list[np.ndarray] = [
            rows.normal,
            np.clip(rows.scaled, -6, 6),
            1.5 * rows.flags,
            steps,
        ]
        return np.hstack([*singles, *products], dtype="f4")


def audition_log_linear(material: Material, pairs: bool) -> Audition:
    layout = _layout(material.rows, pairs)
    terms = layout.terms(material.rows)
    centre = _means(terms)
    problem = _Problem(_centred(terms, centre), material, layout.pair_axes.shape[1])
    solution = problem.solved(problem.start, RIDGES[0])
    loss, held_out = problem.judged(solution)
    for ridge in RIDGES[1:] if material.splits else ():
        eased = problem.solved(solution, ridge)
        new_loss, scores = problem.judged(eased)
        gain = 1 - new_loss / loss
        if gain > 0:
            solution, loss, held_out = eased, new_loss, scores
        if gain < 0.03:
            break
    final = solution[-1].astype(float)
    final = np.vstack([-final, final]) / 2 if len(final) == 1 else final
    fitted = replace(layout, centre=centre, coefficients=final[:, 1:], intercepts=final[:, :1])
    return Audition(held_out, lambda: fitted)


class _Problem:
    """The multinomial likelihood of every fold at once, so that the terms are read only once.

    A solution is (folds + 1, K, 1 + terms), with a single row of log-odds for two classes.
    """

    def __init__(self, terms: Floats, material: Material, n_paired: int) -> None:
        n, K, trainings = len(terms), material.n_classes, material.trainings
        self._material = material
        self._design = np.vstack([np.ones(n), terms.T], dtype=np.float32)
        self._weights = np.zeros((len(trainings), 1, n), np.float32)
        for own, rows in zip(self._weights, trainings, strict=True):
            own[0, rows] = material.weights[rows]
        self._truth = (np.arange(K)[:, None] == material.codes).astype(np.float32)[int(K == 2) :]
        logs = np.log([material.shares(rows) for rows in trainings])
        self.start: Floats = np.zeros((len(trainings), len(self._truth), len(self._design)), "f4")
        self.start[:, :, 0] = np.diff(logs) if K == 2 else logs
        # The products of principal axes are nearly uncorrelated already; the other terms are not.
        singles = terms.shape[1] - n_paired * (n_paired + 1) // 2
        variances, axes = principal_axes(terms[:: 1 + n // 3000, :singles], WHITENED_AXES)
        self._axes = np.zeros((len(self._design), len(variances)), np.float32)
        self._axes[1 : 1 + singles] = axes
        self._axis_variances = variances
        self._variances = np.einsum("in,in->i", self._design, self._design) / n
        self._variances[1 : 1 + singles] = variances[-1]

    def solved(self, start: Floats, ridge: float) -> Floats:
        """Solved for a change from `start`, in units in which the curvature is about 1."""
        ridges = np.r_[0, np.full(len(self._design) - 1, ridge)].astype(np.float32)
        residuals = self._loss_and_residuals(start)[1]
        curvature = abs(residuals).sum(axis=2).mean() / 2 + 1
        scales = ((curvature * self._variances + ridge) ** -0.5).astype(np.float32)
        along = ((curvature * self._axis_variances + ridge) ** -0.5 - scales[1]).astype(np.float32)

        def scaled(change: Floats) -> Floats:
            return change * scales + (change @ self._axes * along) @ self._axes.T

        def loss_and_gradient(change: Floats) -> tuple[float, Floats]:
            solution = start + scaled(change)
            loss, residuals = self._loss_and_residuals(solution)
            gradient = residuals.reshape(-1, residuals.shape[2]) @ self._design.T
            pull = ridges * solution
            loss += float(np.vdot(pull, solution)) / 2
            return loss, scaled(gradient.reshape(start.shape) + pull)

        return start + scaled(minimized(loss_and_gradient, 0 * start, DESCENT_STEPS, 1e-3))

    def judged(self, solution: Floats) -> tuple[float, Floats]:
        """The held-out log loss, and the (K, n) held-out scores."""
        material, held = self._material, self._material.held
        folds = np.repeat(np.arange(len(material.splits)), [len(h) for _, h in material.splits])
        scores = self._scores(solution)[folds, :, held].T.astype(float)
        scores = np.vstack([0 * scores, scores]) if len(scores) == 1 else scores
        losses = log_sum(scores) - scores[material.codes[held], np.arange(len(held))]
        return float(material.weights[held] @ np.minimum(losses, 7)) + 1e-3, scores

    def _scores(self, solution: Floats) -> Floats:
        flat = solution.reshape(-1, len(self._design)) @ self._design
        return flat.reshape(*solution.shape[:2], -1)

    def _loss_and_residuals(self, solution: Floats) -> tuple[float, Floats]:
        scores = self._scores(solution)
        binary = len(self._truth) == 1
        largest = np.maximum(scores, 0) if binary else scores.max(axis=1, keepdims=True)
        own = np.einsum("fkn,kn->fn", scores, self._truth)[:, None]
        scores -= largest
        shares = np.exp(np.maximum(scores, -30, out=scores), out=scores)
        totals = shares.sum(axis=1, keepdims=True)
        if binary:
            totals += np.exp(-np.minimum(largest, 30))
        shares /= totals
        shares -= self._truth
        shares *= self._weights
        return float(np.vdot(self._weights, np.log(totals) + (largest - own))), shares


def _layout(rows: Encoded, pairs: bool) -> LogLinear:
    """A member with its terms chosen, and nothing fitted."""
    n, n_numeric = rows.normal.shape
    n_steps = min(MOST_STEPS // (3 if pairs else 1), MOST_STEPS_IN_ALL // max(n_numeric, 1))
    steps = []
    for j in range(n_numeric if n_steps else 0):
        passed = np.bincount(rows.bins[:, j])[1:].cumsum()
        # Even in rank, but closer in the tails, where rare classes live.
        ranks = (1 - np.cos(np.pi * np.arange(1, n_steps + 1) / (n_steps + 1))) / 2
        bins = np.minimum(passed.searchsorted(ranks * passed[-1]) + 1, len(passed) - 1)
        steps += [(j, each) for each in np.unique(bins)]
    step_columns, step_bins = np.array(steps, dtype=np.intp).reshape(-1, 2).T
    paired = _paired(rows)
    centre, axes = _means(paired), np.empty((paired.shape[1], 0))
    if pairs:
        most = min(MOST_PAIRED, int(np.sqrt(2 * MOST_PAIR_VALUES / n)), max(1, n // 3))
        variances, axes = principal_axes(_centred(paired, centre), most)
        axes = axes[:, variances > 1e-9 * variances[0]] * np.sqrt(PAIR_HEIGHT)
    height, nothing = 2 / np.sqrt(max(n_steps, 4)), np.empty(0)
    return LogLinear(step_columns, step_bins, height, centre, axes, nothing, nothing, nothing)


def _paired(rows: Encoded) -> Floats:
    return np.hstack([0.5 * np.clip(rows.normal, -4, 4), rows.flags])


def _means(values: Floats) -> Floats:
    known = ~np.isnan(values)
    return values.sum(axis=0, where=known, dtype=float) / np.maximum(known.sum(axis=0), 1)


def _centred(values: Floats, centre: Floats) -> Floats:
    """A value that is not known adds what the average row's does."""
    offsets = values - centre.astype(values.dtype)
    offsets[np.isnan(offsets)] = 0
    return offsets
