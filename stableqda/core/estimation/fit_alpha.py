"""The tail index that makes given distances most likely under the stable law."""

from functools import cache

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.laws.likelihoods import Likelihood, radial_law
from stableqda.core.laws.numerics import falling_root
from stableqda.core.spec import ALPHA_RANGE

MOST_DISTANCES = 5000


def fit_alpha(distances: list[Floats], p: int) -> float:
    """To 0.01, from each class's squared distances; each class's scale is fitted with it."""
    # Rows on the centre itself say nothing of the tail, and make the likelihood unbounded.
    samples = [np.sort(D[D > 1e-12]) for D in distances]
    strides = [1 + len(D) // MOST_DISTANCES for D in samples]
    thinned = [(D[s // 2 :: s], s) for D, s in zip(samples, strides, strict=True) if D.size]

    @cache
    def likelihood(hundredths: int) -> float:
        law = radial_law("exact", hundredths / 100, p)
        return sum(stride * _profile(D, law) for D, stride in thinned)

    low, high = (round(100 * end) for end in ALPHA_RANGE)
    while low < high:
        middle = (low + high) // 2
        rising = likelihood(middle + 1) >= likelihood(middle)
        low, high = (middle + 1, high) if rising else (low, middle)
    return low / 100


def _profile(D: Floats, law: Likelihood) -> float:
    """The log likelihood at the best scale."""

    def slope(log_scale: float) -> float:
        scaled = D * np.exp(-log_scale)
        return float(np.log(law.weight(scaled) @ scaled / (len(D) * law.p)))

    if law.is_gaussian:
        log_scale = np.log(D.mean() / law.p)
    else:
        low, high = np.log(D[[0, -1]] / law.p) + [-5, 10]
        log_scale = falling_root(slope, max(low, high - 650), high, 1e-4)
    return float(law.log_g(D * np.exp(-log_scale)).sum() - len(D) * law.p / 2 * log_scale)
