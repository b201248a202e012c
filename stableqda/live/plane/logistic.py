"""Logistic regression, the rival that models no class's density, in NumPy alone.

It is scikit-learn's default (an L2 penalty with C = 1) on standardized columns.
"""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import Model, class_priors
from stableqda.core.posteriors import log_posterior
from stableqda.core.spec import Spec
from stableqda.errors import InputError

_MOST_STEPS, _MOST_HALVINGS = 100, 40
_TOLERANCE = 1e-12  # of the loss that a Newton step promises to save, for each row


@dataclass(frozen=True, eq=False)
class LinearOdds:
    """Stands in for the densities, which it gives only up to a factor that all classes share."""

    centre: Floats
    slopes: Floats  # (K, p)
    intercepts: Floats

    def log_prob(self, X: Floats) -> Floats:
        return self.slopes @ (X - self.centre).T + self.intercepts[:, None]

    def sample(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        raise InputError("Logistic regression has no model of the rows to draw from.")


def fit_logistic(rows: LabelledRows, spec: Spec) -> Model:
    """Of `spec` only the priors count. They move the intercepts from the rows' own shares."""
    centre, deviation = rows.X.mean(axis=0), rows.X.std(axis=0)
    scale = np.where(deviation > 1e-14 * abs(centre), deviation, 1.0)
    design = np.column_stack([(rows.X - centre) / scale, np.ones(len(rows))])
    weights = _newton(design, np.eye(len(rows.classes))[rows.codes])
    odds = LinearOdds(centre, weights[:, :-1] / scale, weights[:, -1] - np.log(rows.shares))
    return Model(spec, odds, class_priors(spec, rows.shares), len(centre))


def _newton(design: Floats, targets: Floats) -> Floats:
    """(K, p + 1) weights that minimize the penalized log loss."""
    (n, width), count = design.shape, targets.shape[1]
    # With two classes scikit-learn penalizes one vector: the difference of the two here.
    penalty = np.append(np.full(width - 1, 2.0 if count == 2 else 1.0), 0.0)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_posterior((weights @ design.T).T)
        return float((penalty * weights**2).sum() / 2 - (targets * logs).sum()), np.exp(logs)

    weights = np.zeros((count, width))
    value, shares = loss(weights)
    for _ in range(_MOST_STEPS):
        gradient = (shares - targets).T @ design + penalty * weights
        step = np.linalg.solve(_hessian(design, shares, penalty), gradient.ravel())
        if step @ gradient.ravel() < _TOLERANCE * n:
            return weights - step.reshape(weights.shape)
        for halvings in range(_MOST_HALVINGS):
            trial = weights - step.reshape(weights.shape) / 2**halvings
            if (tried := loss(trial))[0] <= value:
                break
        weights, (value, shares) = trial, tried
    raise InputError("The fit did not converge.")


def _hessian(design: Floats, shares: Floats, penalty: Floats) -> Floats:
    width, count = design.shape[1], shares.shape[1]
    weighted = (shares[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    blocks = np.kron(np.eye(count), np.ones((width, width)))
    hessian = blocks * np.tile(weighted.T @ design, count) - weighted.T @ weighted
    # Adding one number to every intercept changes nothing, so that direction is pinned.
    intercepts = np.tile(penalty == 0, count)
    return hessian + np.diag(np.tile(penalty, count)) + np.outer(intercepts, intercepts)
