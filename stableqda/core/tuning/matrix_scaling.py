"""Matrix scaling: a calibration in which each class's score draws on every class's density.

Where classes are not ellipsoids, being near one class is evidence between two others.
"""

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.estimation.spread import median_and_spread
from stableqda.core.tuning.calibration import Calibration
from stableqda.core.tuning.descent import minimized

PENALTY = 1.0
FARTHEST = 100.0  # in spreads, while fitting


def matrix_scaled(
    base: Calibration, log_densities: Floats, codes: Ints, weights: Floats, shares: Floats
) -> Calibration:
    """`base` plus a ridge-penalized multinomial regression on the (K, n) log densities."""
    centre, spreads = median_and_spread(log_densities, weights)
    unit = spreads.mean() or 1.0
    features = np.clip((log_densities - centre[:, None]) / unit, -FARTHEST, FARTHEST)
    design = np.insert(features, 0, 1, axis=0)
    offsets = base(log_densities) + np.log(shares)[:, None]
    offsets = np.maximum(offsets - offsets.max(axis=0), -30)
    truth = (codes, np.arange(len(codes)))
    # The densities are highly correlated; in this basis the solver needs few steps.
    values, vectors = np.linalg.eigh(design * weights @ design.T / 30 / len(shares))
    basis = vectors / np.sqrt(abs(values) + PENALTY)
    design = basis.T @ design

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        theta = flat.reshape(len(shares), -1)
        scores = theta @ design + offsets
        scores -= scores.max(axis=0)
        own = scores[truth]
        residuals = np.exp(scores, out=scores)
        totals = residuals.sum(axis=0)
        residuals *= weights / totals
        residuals[truth] -= weights
        pull = PENALTY * theta @ basis.T @ basis
        loss = weights @ (np.log(totals) - own) + np.vdot(pull, theta) / 2
        return float(loss), (residuals @ design.T + pull).ravel()

    solution = minimized(loss_and_gradient, np.zeros(len(shares) * len(design)))
    added = solution.reshape(len(shares), -1) @ basis.T
    slopes = added[:, 1:] / unit
    return Calibration(base.slopes + slopes, base.intercepts + added[:, 0] - slopes @ centre)
