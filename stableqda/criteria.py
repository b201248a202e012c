"""The measure by which `auto` and `DiscriminantCV` choose when no scoring is given."""

import numpy as np

from stableqda.arrays import Floats, Ints
from stableqda.posteriors import posterior

LEAST_PROBABILITY = 1e-3


def loss(scores: Floats, codes: Ints, weights: Floats) -> float:
    """The mean of -log(0.001 + the posterior of the true class), so that no row can rule it."""
    truth = posterior(scores)[np.arange(len(codes)), codes]
    mean = -weights @ np.log(truth + LEAST_PROBABILITY) / weights.sum()
    # Rounded, so that a change of units cannot turn a tie by its rounding errors.
    return round(float(mean), 8)
