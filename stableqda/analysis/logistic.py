"""The linear baseline: logistic regression on columns scaled by its own training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stableqda.analysis.design import Design
from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import thin
from stableqda.core.labelled import LabelledRows
from stableqda.core.posteriors import log_posterior
from stableqda.core.stopping import stop_if_unwanted
from stableqda.errors import InputError

MOST_ITERATIONS, TOLERANCE = 3000, 1e-6
MOST_NEWTON_WEIGHTS, MOST_NEWTON_CLASSES = 600, 12
MOST_ROWS = 60_000  # past this the largest classes are sampled, and weighted to make up for it


@dataclass(frozen=True, eq=False)
class Logistic:
    """scikit-learn's default model (an L2 penalty, C = 1), run to convergence."""

    design: Design
    centre: Floats
    scale: Floats
    slopes: Floats
    intercepts: Floats

    @classmethod
    def fit(cls, rows: LabelledRows) -> Self:
        sample = rows.subset(thin(rows.codes, MOST_ROWS))
        weights = (rows.counts / sample.counts)[sample.codes]
        design = Design.fit(sample)
        X = design(sample.X)
        centre = X.mean(axis=0)
        X -= centre
        deviation = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
        scale = np.where(deviation > 1e-14 * abs(centre), deviation, 1.0)
        X /= scale
        # Newton's method does not stall on heavy tails or a rare class, but is cubic in width.
        n_classes = len(rows.classes)
        small = X.shape[1] * (n_classes - 1) <= MOST_NEWTON_WEIGHTS
        solve = _by_newton if small and n_classes <= MOST_NEWTON_CLASSES else _by_lbfgs
        slopes, intercepts, iterations = solve(X, sample.codes, weights)
        if iterations >= MOST_ITERATIONS:
            raise InputError("The fit did not converge. Try a log transform of the features.")
        return cls(design, centre, scale, slopes, intercepts)

    def scores(self, X: Floats) -> Floats:
        scaled = (self.design(X) - self.centre) / self.scale
        return _all_classes(scaled @ self.slopes.T + self.intercepts)


def _all_classes(scores: Floats) -> Floats:
    """With two classes only the second has a score of its own."""
    return scores if scores.shape[1] > 1 else np.hstack([np.zeros_like(scores), scores])


def _by_newton(X: Floats, codes: Ints, weights: Floats) -> tuple[Floats, Floats, int]:
    from sklearn.linear_model import LogisticRegression  # slow to import

    fit = LogisticRegression(solver="newton-cholesky", tol=TOLERANCE, max_iter=MOST_ITERATIONS)
    fit.fit(X, codes, weights)
    return fit.coef_, fit.intercept_, int(fit.n_iter_.max())


def _by_lbfgs(X: Floats, codes: Ints, weights: Floats) -> tuple[Floats, Floats, int]:
    """scikit-learn's own L-BFGS fit can run for minutes, and cannot be stopped."""
    from scipy.optimize import minimize

    n_scores = 1 if codes.max() == 1 else codes.max() + 1
    own_class, total = (np.arange(len(codes)), codes), weights.sum()

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        stop_if_unwanted()
        slopes, intercepts = flat[n_scores:].reshape(n_scores, -1), flat[:n_scores]
        logs = log_posterior(_all_classes(X @ slopes.T + intercepts))
        residuals = np.exp(logs)
        residuals[own_class] -= 1
        residuals = residuals[:, -n_scores:] * weights[:, None]
        loss = (slopes**2).sum() / 2 - weights @ logs[own_class]
        gradient = np.r_[residuals.sum(axis=0), (residuals.T @ X + slopes).ravel()]
        return loss / total, gradient / total

    start = np.zeros(n_scores * (X.shape[1] + 1))
    options = {"maxiter": MOST_ITERATIONS, "gtol": TOLERANCE}
    found = minimize(loss_and_gradient, start, method="L-BFGS-B", jac=True, options=options)
    return found.x[n_scores:].reshape(n_scores, -1), found.x[:n_scores], found.nit
