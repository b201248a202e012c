"""Robust centre and spread of each column, with rows that may have weights."""

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.blocks import task_map

NORMAL_MAD = 0.6744897501960817
FEWEST_TO_TIE = 10  # rows
MOST_COPIES = 20_000
LONG_COLUMN = 50_000  # rows; such columns are taken one at a time, and shared among the cores


def row_medians(values: Floats, weights: Floats | None = None) -> Floats:
    """np.median along the last axis, with one partition, which is several times faster."""
    if weights is not None:
        return _weighted_medians(values, weights)
    half, odd = divmod(values.shape[-1], 2)
    parted = np.partition(values, half, axis=-1)
    upper = parted[..., half]
    return ((upper if odd else parted[..., :half].max(axis=-1)) + upper) / 2


def median_and_spread(values: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """Median and MAD of each row of (p, n) values, the MAD scaled to a normal's deviation.

    Where over half of the values tie, the MAD is 0. There the median of the other deviations,
    times the root of their share, stands in: a standard deviation that one outlier cannot move.
    """
    if len(values) > 1 and values.shape[1] > LONG_COLUMN:
        each = task_map.get()(lambda own: median_and_spread(own[None], weights), list(values))
        medians, spreads = zip(*each, strict=True)
        return np.concatenate(medians), np.concatenate(spreads)
    median = row_medians(values, weights)
    deviations = abs(values - median[:, None])
    spread = row_medians(deviations, weights) / NORMAL_MAD
    for tied in np.flatnonzero(spread == 0):
        apart = deviations[tied] > 0
        if apart.any():
            typical = row_medians(deviations[tied][apart], weights_of(apart, weights))
            spread[tied] = typical * np.sqrt(np.average(apart, weights=weights))
    return median, spread


def mostly_tied(offsets: Floats, weights: Floats | None) -> Bools:
    """Whether over half of each row of (p, n) values, but not all, are at their median of 0."""
    apart = offsets != 0
    shares = (
        apart.sum(axis=1) / apart.shape[1] if weights is None else apart @ weights / weights.sum()
    )
    return (shares > 0) & (shares < 0.5) & (apart.shape[1] >= FEWEST_TO_TIE)


def weights_of(rows: Ints | Bools | slice, weights: Floats | None) -> Floats | None:
    return None if weights is None else weights[rows]


def as_copies(weights: Floats | None) -> Ints | slice:
    """Rows repeated in proportion to their weights, for methods that only count rows."""
    if weights is None:
        return slice(None)
    ends = weights.cumsum()
    count = max(len(weights), min(round(ends[-1]), MOST_COPIES))
    return ends.searchsorted((np.arange(count) + 0.5) * (ends[-1] / count))


def _weighted_medians(values: Floats, weights: Floats) -> Floats:
    order = np.argsort(values, axis=-1)
    below = weights[order].cumsum(axis=-1) / weights.sum()
    # Where exactly half of the weight lies below, the two middle values are averaged.
    middle = np.stack([(below < 0.5 + slack).sum(axis=-1) for slack in (-1e-12, 1e-12)], axis=-1)
    return np.take_along_axis(values, np.take_along_axis(order, middle, -1), -1).mean(axis=-1)
