"""McCulloch's (1986) estimate of the tail index from five quantiles."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Bools, Floats, Ints

FEWEST_ROWS = 20  # to have a row beyond each of the 5% and 95% quantiles
MOST_TIED = 0.2  # of the rows, at any one of the quantiles
FLOOR = 0.6  # McCulloch's table ends here: heavier tails read the same
LEVELS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])

# McCulloch's Table III: the index by (q95 - q05) / (q75 - q25), down, and by skew, across.
_WIDTHS = [2.439, 2.5, 2.6, 2.7, 2.8, 3, 3.2, 3.5, 4, 5, 6, 8, 10, 15, 25]
_SKEWS = [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1]
_INDICES = [
    [2.000, 2.000, 2.000, 2.000, 2.000, 2.000, 2.000],
    [1.916, 1.924, 1.924, 1.924, 1.924, 1.924, 1.924],
    [1.808, 1.813, 1.829, 1.829, 1.829, 1.829, 1.829],
    [1.729, 1.730, 1.737, 1.745, 1.745, 1.745, 1.745],
    [1.664, 1.663, 1.663, 1.668, 1.676, 1.676, 1.676],
    [1.563, 1.560, 1.553, 1.548, 1.547, 1.547, 1.547],
    [1.484, 1.480, 1.471, 1.460, 1.448, 1.438, 1.438],
    [1.391, 1.386, 1.378, 1.364, 1.337, 1.318, 1.318],
    [1.279, 1.273, 1.266, 1.250, 1.210, 1.184, 1.150],
    [1.128, 1.121, 1.114, 1.101, 1.067, 1.027, 0.973],
    [1.029, 1.021, 1.014, 1.004, 0.974, 0.935, 0.874],
    [0.896, 0.892, 0.884, 0.883, 0.855, 0.823, 0.769],
    [0.818, 0.812, 0.806, 0.801, 0.780, 0.756, 0.691],
    [0.698, 0.695, 0.692, 0.689, 0.676, 0.656, 0.597],
    [0.593, 0.590, 0.588, 0.586, 0.579, 0.563, 0.513],
]


def tail_index(X: ArrayLike) -> Floats:
    """The index of each column of one class's rows, up to 2. See `at_floor` for the lowest.

    It is NaN, not estimable, with under 20 rows or where ties make a quantile meaningless.
    """
    ordered = _ordered_columns(X)
    n = ordered.shape[1]
    if n < FEWEST_ROWS:
        return np.full(len(ordered), np.nan)
    index = _from_quantiles(_quantiles(ordered, LEVELS))
    for j, column in enumerate(ordered):
        at = column[(LEVELS * n).astype(int)]
        if (column.searchsorted(at, "right") - column.searchsorted(at)).max() > MOST_TIED * n:
            index[j] = np.nan
    return index


def at_floor(index: ArrayLike) -> Bools:
    """Whether an index is at the end of the table, where all that is known is "0.6 or less"."""
    return np.asarray(index) <= FLOOR


def tail_index_interval(X: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
    """A bootstrap percentile interval for each column, NaN where `tail_index` is.

    An interval that reaches the end of the table is open below: it starts at 0.
    """
    ordered = _ordered_columns(X)
    unknown = np.isnan(tail_index(ordered.T))
    low, high = np.full((2, len(ordered)), np.nan)
    if not unknown.all():
        # A resample's quantiles sit at Dirichlet-spaced levels, so no row need be redrawn.
        gaps = np.diff(np.r_[0, LEVELS, 1]) * (ordered.shape[1] + 1)
        levels = np.random.default_rng(0).dirichlet(gaps, 1000).cumsum(axis=1)[:, :5]
        indices = _from_quantiles(_quantiles(ordered, levels))[~unknown]
        low[~unknown], high[~unknown] = np.quantile(indices, [0.5 - level / 2, 0.5 + level / 2], 1)
    return np.where(at_floor(low), 0, low), np.maximum(high, FLOOR)


def _ordered_columns(X: ArrayLike) -> Floats:
    """(p, n) with each row in order. Columns that are sorted already are not even copied."""
    values = np.atleast_2d(np.asarray(X, dtype=float).T)
    if (values[:, :-1] <= values[:, 1:]).all():
        return values
    ordered = np.array(values, order="C")
    ordered.sort(axis=1)
    return ordered


def _quantiles(ordered: Floats, levels: Floats) -> Floats:
    """Row i of n stands at level (i + 1/2) / n, McCulloch's continuity correction."""
    last = ordered.shape[1] - 1
    position = np.clip(levels * (last + 1) - 0.5, 0, last)
    below = np.minimum(position.astype(int), last - 1)
    return ordered[:, below] + (position - below) * (ordered[:, below + 1] - ordered[:, below])


def _from_quantiles(quantiles: Floats) -> Floats:
    q05, q25, q50, q75, q95 = np.moveaxis(quantiles, -1, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        width = np.nan_to_num((q95 - q05) / (q75 - q25))
        skew = np.nan_to_num(abs(q95 + q05 - 2 * q50) / (q95 - q05))
    (row, down), (column, across) = _cell(width, _WIDTHS), _cell(skew, _SKEWS)
    table = np.array(_INDICES)
    upper = (1 - across) * table[row, column] + across * table[row, column + 1]
    lower = (1 - across) * table[row + 1, column] + across * table[row + 1, column + 1]
    return np.minimum((1 - down) * upper + down * lower, 2)


def _cell(values: Floats, edges: Sequence[float]) -> tuple[Ints, Floats]:
    """The interval of the table that each value is in, and how far along it."""
    position = np.interp(values, edges, np.arange(len(edges)))
    cell = np.minimum(position.astype(int), len(edges) - 2)
    return cell, position - cell
