"""The training rows of one class, read block by block with features as rows."""

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blocks import for_each_block, sum_over_blocks

ROUNDING = 4 * np.finfo(float).eps


def lift(rows: Floats, origin: Floats) -> Floats:
    """(n, p) rows as (1 + p, n): a row of ones over the offsets from the origin, in float64."""
    # NumPy is fastest along the longer axis, but wide rows are not worth transposing.
    wide = len(origin) >= 24 and rows.strides[0] > rows.strides[1]
    block = np.empty((len(origin) + 1, len(rows)), order="F" if wide else "C")
    block[0] = 1
    np.subtract(rows.T, origin[:, None], out=block[1:])
    return block


class ClassRows:
    """Rows `index` of X, measured from an anchor inside the class.

    The anchor keeps large offsets from cancelling, and makes a constant column exactly zero.
    `weights` are those of these rows, and `size` is their sum.
    """

    def __init__(self, X: Floats, index: Ints, weights: Floats | None = None) -> None:
        self._X, self._index, self.weights = X, index, weights
        self.size = len(index) if weights is None else float(weights.sum())
        self.n, self.p = len(index), X.shape[1]
        few = np.sort(X[index[:: max(1, self.n // 5)]], axis=0)
        self.anchor: Floats = few[len(few) // 2].astype(float)
        # NaN and overflow show in the result, where the caller names the column.
        with np.errstate(over="ignore", invalid="ignore"):
            moments = sum_over_blocks(self._products, self.n, self.p) / self.size
            self.offset: Floats = moments[0, 1:]
            self.covariance: Floats = moments[1:, 1:] - self.offset[:, None] * self.offset
            self.constant = self.covariance.diagonal() <= (ROUNDING * self.anchor) ** 2
        if self.constant.any() and np.isfinite(self.covariance).all():
            self.covariance[self.constant] = self.covariance[:, self.constant] = 0

    @property
    def mean(self) -> Floats:
        return self.anchor + self.offset

    def fourth_moment(self, scales: Floats) -> float:
        """The mean of (sum_j scales_j (x_j - mean_j)^2)^2."""

        def block_sum(part: slice) -> float:
            offsets = lift(self._rows(part), self.mean)[1:]
            norms = scales @ np.square(offsets, out=offsets)
            return float(norms @ (norms if self.weights is None else norms * self.weights[part]))

        return sum_over_blocks(block_sum, self.n, self.p) / self.size

    def values(self, columns: Ints) -> Floats:
        """All rows minus the anchor, as a fresh (len(columns), n) array."""
        values = np.empty((len(columns), self.n))

        def fill(part: slice) -> None:
            values[:, part] = lift(self._rows(part), self.anchor)[columns + 1]

        for_each_block(fill, self.n, self.p)
        values[self.constant[columns]] = 0
        return values

    def _products(self, part: slice) -> Floats:
        block = lift(self._rows(part), self.anchor)
        if self.weights is not None:
            block *= np.sqrt(self.weights[part])
        return block @ block.T

    def _rows(self, part: slice) -> Floats:
        # `take` is the fastest, but would copy all of a table that is not contiguous.
        if self._X.flags.c_contiguous:
            return self._X.take(self._index[part], axis=0)
        if self._X.flags.f_contiguous:
            return self._X.T.take(self._index[part], axis=1).T
        return self._X[self._index[part]]
