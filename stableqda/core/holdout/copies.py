"""Find copies of rows that chance cannot explain, so that they can be kept in one fold.

Rows of coarse columns coincide by chance, and will do so in new data too: those are left alone.
A repeated row is put down to chance if its values are common enough to meet again, or if other
rows miss it by a single column, which allows for columns that depend on each other.
"""

import numpy as np
from numpy.typing import NDArray

from stableqda.core.arrays import Bools, Floats, Ints

Hashes = NDArray[np.uint64]

_FIRST_COLUMNS = 4  # of measurements, a few columns show that every row is different
_CHANCE = 0.01  # a row that is expected to recur less often than this was copied
_UNSHARED = 0.1  # stands for the count of a value that no other row has
_TELLING_SHARE = 0.04  # of the distinct rows: so many unexplained copies are no accident


def copy_groups(X: Floats, codes: Ints) -> Ints | None:
    """A group for each row, shared by its copies; None if chance explains the rows that coincide.

    `X` may hold NaN, and categories as numbers. `codes` are the classes.
    """
    beginnings = np.sort(_row_hashes(X[:, :_FIRST_COLUMNS]))  # `np.unique` is far slower
    if (beginnings[1:] != beginnings[:-1]).all():
        return None
    _, first, groups, sizes = np.unique(
        _row_hashes(X), return_index=True, return_inverse=True, return_counts=True
    )
    repeated = sizes > 1
    if not repeated.any():
        return None
    expected = _recurrences(X[first], codes[first], repeated, np.bincount(codes))
    unlikely = expected < np.where(sizes[repeated] > 3, 10 * _CHANCE, _CHANCE)
    many = unlikely.sum() >= max(3, _TELLING_SHARE * len(first))
    # However few they are, copies count if no row of the whole table should have had one.
    certain = (expected * len(first) < _CHANCE).mean() >= 0.5
    if not (many or certain):
        return None
    return np.unique(first[groups], return_inverse=True)[1]


def _cell_hashes(column: Floats, position: int) -> Hashes:
    """SplitMix64 of each value, different for each column. All gaps are alike, as are 0 and -0."""
    bits = np.where(np.isnan(column), np.nan, column + 0.0).astype(np.float64).view(np.uint64)
    bits += np.uint64((position + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))


def _row_hashes(X: Floats) -> Hashes:
    """A sum over the cells, so that one column can be taken out again."""
    hashes = np.zeros(len(X), np.uint64)
    for position, column in enumerate(X.T):
        hashes += _cell_hashes(column, position)
    return hashes


def _recurrences(distinct: Floats, codes: Ints, repeated: Bools, class_sizes: Ints) -> Floats:
    """For each of the distinct rows that is repeated, how many repeats chance would give it."""
    hashes, classes = _row_hashes(distinct), codes.astype(np.uint64)
    in_class = np.bincount(codes)[codes[repeated]]
    if_independent = class_sizes[codes[repeated]].astype(float)
    from_near_misses = np.zeros(repeated.sum())
    for position, column in enumerate(distinct.T):
        cells = _cell_hashes(column, position)
        alike = _occurrences(cells + classes, repeated)
        if_independent *= np.maximum(alike - 1, _UNSHARED) / in_class
        from_near_misses += (_occurrences(hashes - cells, repeated) - 1) * alike / in_class
    return np.maximum(if_independent, from_near_misses)


def _occurrences(values: Hashes, wanted: Bools) -> Ints:
    ordered, sought = np.sort(values), values[wanted]
    return ordered.searchsorted(sought, "right") - ordered.searchsorted(sought, "left")
