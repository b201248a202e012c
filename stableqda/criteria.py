"""The measure by which `auto` and `DiscriminantCV` choose when no scoring is given."""

import numpy as np
from scipy.special import expit

from stableqda.arrays import Floats, Ints

SHARPNESS = 2.0


def soft_error(scores: Floats, codes: Ints, weights: Floats) -> float:
    """The error rate, with a row near the boundary counted as partly wrong."""
    rivals = scores.T.copy()
    truth = (codes, np.arange(len(codes)))
    own = rivals[truth]
    rivals[truth] = -np.inf
    return float(weights @ expit(SHARPNESS * (rivals.max(axis=0) - own)) / weights.sum())
