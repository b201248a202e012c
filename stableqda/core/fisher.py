"""A model with one shared scatter, read as linear functions: coefficients and Fisher's axes."""

from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.model import Model

LEAST_SHARE = 1e-8  # of the first axis's variance; an axis with less is rounding error


class LinearView(NamedTuple):
    """In the columns that the ellipsoids describe, with one row for each component.

    The scores are X @ coefficients.T + intercepts. The axes are (X - centre) @ scalings: each has
    variance 1 within the classes, and `shares` of the variance between them.
    """

    coefficients: Floats
    intercepts: Floats
    centre: Floats
    scalings: Floats
    shares: Floats


def linear_view(model: Model) -> LinearView:
    ellipsoids, priors = model.elliptical.ellipsoids, model.priors[model.owners] * model.weights
    columns, centre = ellipsoids.columns, priors @ ellipsoids.locations
    offsets = ellipsoids.locations - centre
    slopes = ellipsoids.solve(0, offsets)
    intercepts = np.log(priors) - np.vecdot(slopes, offsets) / 2 - slopes @ centre
    coefficients = np.zeros((len(priors), len(columns.offset)))
    coefficients[:, columns.kept] = slopes

    roots = np.sqrt(priors)[:, None]
    variances, mixes = np.linalg.eigh((roots * slopes) @ (roots * offsets).T)
    real = np.flatnonzero(variances > LEAST_SHARE * variances[-1])[::-1]
    variances, mixes = variances[real], mixes[:, real]
    # Each axis points to the last class that is clearly off its middle.
    mixes *= [np.sign(mix[abs(mix) > 1e-6][-1]) for mix in mixes.T]
    scalings = (roots * coefficients).T @ mixes / np.sqrt(variances)
    shares = variances / (variances.sum() or 1)
    return LinearView(coefficients, intercepts, columns.restored(centre), scalings, shares)
