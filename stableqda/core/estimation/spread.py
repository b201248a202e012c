"""Robust centre and spread of each column."""

import numpy as np

from stableqda.core.arrays import Floats

NORMAL_MAD = 0.6744897501960817


def row_medians(values: Floats) -> Floats:
    """np.median along the last axis, by a sort, which is several times faster."""
    ordered, n = np.sort(values, axis=-1), values.shape[-1]
    return (ordered[..., (n - 1) // 2] + ordered[..., n // 2]) / 2


def median_and_spread(values: Floats) -> tuple[Floats, Floats]:
    """Median and MAD of each row of (p, n) values, the MAD scaled to a normal's deviation.

    Where over half of the values tie, the MAD is 0. There the median of the other deviations,
    times the root of their share, stands in: a standard deviation that one outlier cannot move.
    """
    median = row_medians(values)
    deviations = abs(values - median[:, None])
    spread = row_medians(deviations) / NORMAL_MAD
    for tied in np.flatnonzero(spread == 0):
        others = deviations[tied][deviations[tied] > 0]
        if others.size:
            spread[tied] = row_medians(others) * np.sqrt(others.size / values.shape[1])
    return median, spread
