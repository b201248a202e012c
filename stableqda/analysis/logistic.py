"""The outside baseline: logistic regression on columns scaled by its own training rows."""

import numpy as np
from numpy.typing import NDArray

from stableqda.core.arrays import Floats
from stableqda.core.blocks import block_slices
from stableqda.core.holdout.folds import thin
from stableqda.core.validation import encode_labels
from stableqda.errors import InputError

MOST_ITERATIONS = 3000
MOST_NEWTON_WEIGHTS, MOST_NEWTON_CLASSES = 600, 12
MOST_SCORES = 10_000_000  # rows x classes: the solver holds several arrays of that size


class Logistic:
    """scikit-learn's defaults (an L2 penalty, C = 1), run to convergence. Overwrites X."""

    def __init__(self, X: Floats, labels: NDArray) -> None:
        from sklearn.linear_model import LogisticRegression  # slow to import

        codes = encode_labels(labels, len(X))[1]
        counts = np.bincount(codes)
        self._centre = X.mean(axis=0)
        X -= self._centre
        squares = sum((X[part] ** 2).sum(axis=0) for part in block_slices(*X.shape))
        deviation = np.sqrt(squares / len(X))
        self._scale = np.where(deviation > 1e-14 * abs(self._centre), deviation, 1.0)
        X /= self._scale
        weights = None
        if len(codes) * len(counts) > MOST_SCORES:
            rows = thin(codes, MOST_SCORES // len(counts))
            X, codes = X[rows], codes[rows]
            weights = (counts / np.bincount(codes))[codes]
        # Newton's method does not stall on heavy tails or a rare class, but is cubic in width.
        newton = X.shape[1] * (len(counts) - 1) <= MOST_NEWTON_WEIGHTS
        newton &= len(counts) <= MOST_NEWTON_CLASSES
        solver = "newton-cholesky" if newton else "lbfgs"
        fit = LogisticRegression(solver=solver, tol=1e-6, max_iter=MOST_ITERATIONS)
        fit.fit(X, codes, weights)
        if fit.n_iter_.max() >= MOST_ITERATIONS:
            raise InputError("The fit did not converge. Try a log transform of the features.")
        self._slopes, self._intercepts = fit.coef_, fit.intercept_

    def scores(self, X: Floats) -> Floats:
        scores = (X - self._centre) / self._scale @ self._slopes.T + self._intercepts
        return scores if scores.shape[1] > 1 else np.hstack([np.zeros_like(scores), scores])
