"""Tail recall: how a classifier does on the rows farthest from their own class's centre."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.blocks import for_each_block
from stableqda.core.estimation.class_rows import ROUNDING
from stableqda.core.estimation.estimators import spatial_median, squared_distances, tyler
from stableqda.core.estimation.spread import median_and_spread, row_medians
from stableqda.core.spec import check_range

MOST_LINKED_COLUMNS = 500


def remoteness(X: Floats, codes: Ints) -> Floats:
    """Each row's robust squared Mahalanobis distance from its own class, whatever the units.

    A gap counts as the class's median. In a very wide table, correlations are left out.
    """
    distances = np.zeros(len(X))
    for code in np.flatnonzero(np.bincount(codes)):
        index = np.flatnonzero(codes == code)
        values = _standardized(_by_column(X, index))
        if len(values) > MOST_LINKED_COLUMNS:
            distances[index] = np.einsum("ij,ij->j", values, values)
        elif len(values):
            values -= spatial_median(values)[0][:, None]
            distances[index] = squared_distances(values, tyler(values))
    return distances


def _by_column(X: Floats, index: Ints) -> Floats:
    """Those rows as a fresh (p, n) array."""
    values = np.empty((X.shape[1], len(index)))
    for_each_block(lambda part: np.copyto(values[:, part], X[index[part]].T), *values.shape[::-1])
    return values


def _standardized(values: Floats) -> Floats:
    """The (p, n) values of the columns that vary, less their medians and over their spreads."""
    for column in np.flatnonzero(np.isnan(values.sum(axis=1))):
        gaps = np.isnan(values[column])
        values[column, gaps] = 0 if gaps.all() else row_medians(values[column, ~gaps])
    median, spread = median_and_spread(values)
    varies = spread > ROUNDING * abs(median)
    values = values if varies.all() else values[varies]
    values -= median[varies, None]
    values /= spread[varies, None]
    return values


def tail_rows(X: Floats, codes: Ints, tail: float = 0.1) -> Bools:
    """The most remote share `tail` of each class, rounded up. No model has a say in it."""
    check_range("tail", tail, 1e-9, 1)
    return distance_bands(remoteness(X, codes), codes, (1.0, tail)) == 1


def distance_bands(distances: Floats, codes: Ints, shares: Sequence[float]) -> Ints:
    """Each row's band. Band b starts where `shares[b]` of the class, rounded up, lie beyond."""
    bands = np.zeros(len(codes), dtype=np.intp)
    for code in np.flatnonzero(np.bincount(codes)):
        index = np.flatnonzero(codes == code)
        outward = index[np.argsort(distances[index])]
        for band, share in enumerate(shares):
            bands[outward[-ceil(share * len(index) * (1 - 1e-12)) :]] = band
    return bands


def recall_counts(codes: Ints, predicted: Ints, rows: Bools, n_classes: int) -> tuple[Ints, Ints]:
    """For each class, how many of `rows` are classified correctly, and how many there are."""
    correct = np.bincount(codes[rows & (predicted == codes)], minlength=n_classes)
    return correct, np.bincount(codes[rows], minlength=n_classes)
