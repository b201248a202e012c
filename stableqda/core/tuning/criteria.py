"""The measure by which `auto` and `DiscriminantCV` choose when no scoring is given."""

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.posteriors import posterior

LEAST_PROBABILITY = 1e-3


def loss(scores: Floats, codes: Ints, weights: Floats) -> float:
    """The log loss, bounded so that no row can rule it, plus twice the error rate.

    Error alone is a noisy guide on few rows; log loss alone can favour a less accurate model.
    """
    truth = (np.arange(len(codes)), codes)
    posteriors = posterior(scores)
    wrong = posteriors[truth] < posteriors.max(axis=1)
    losses = 2 * wrong - np.log(posteriors[truth] + LEAST_PROBABILITY)
    mean = weights @ losses / weights.sum()
    # Rounded, so that a change of units cannot turn a tie by its rounding errors.
    return round(float(mean), 8)
