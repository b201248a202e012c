"""The training rows of one class, read block by block with features as rows."""

from collections.abc import Iterator

import numpy as np

from stableqda.arrays import Floats, Ints
from stableqda.blocks import block_slices

ROUNDING = 4 * np.finfo(float).eps


class ClassRows:
    """Rows `index` of X, measured from an anchor inside the class.

    The anchor keeps large offsets from cancelling, and makes a constant column exactly zero.
    """

    def __init__(self, X: Floats, index: Ints) -> None:
        self._X, self._index = X, index
        self.n, self.p = len(index), X.shape[1]
        few = np.sort(X[index[:: max(1, self.n // 5)]], axis=0)
        self.anchor: Floats = few[len(few) // 2].astype(float)
        total, products = np.zeros(self.p), np.zeros((self.p, self.p))
        with np.errstate(over="ignore", invalid="ignore"):
            for block in self.blocks():
                total += block.sum(axis=1)
                products += block @ block.T
            self.offset: Floats = total / self.n
            self.covariance: Floats = products / self.n - self.offset[:, None] * self.offset
            self.constant = self.covariance.diagonal() <= (ROUNDING * self.anchor) ** 2
        if self.constant.any() and np.isfinite(self.covariance).all():
            self.covariance[self.constant] = self.covariance[:, self.constant] = 0

    @property
    def mean(self) -> Floats:
        return self.anchor + self.offset

    def blocks(self, centred: bool = False) -> Iterator[Floats]:
        """Fresh (p, rows) arrays of the rows minus the anchor or, if `centred`, the mean."""
        origin = (self.mean if centred else self.anchor)[:, None]
        for part in block_slices(self.n, self.p):
            if self._X.flags.f_contiguous:
                block = self._X.T.take(self._index[part], axis=1)
            elif self._X.flags.c_contiguous:
                block = self._X.take(self._index[part], axis=0).T
            else:
                block = self._X[self._index[part]].T
            # NumPy is fastest along the longer axis; wide blocks are not worth transposing.
            yield np.subtract(block, origin, order="C" if self.p < 24 else "K")

    def values(self, columns: Ints) -> Floats:
        """All rows minus the anchor, as a fresh (len(columns), n) array."""
        values = np.empty((len(columns), self.n))
        for part, block in zip(block_slices(self.n, self.p), self.blocks(), strict=True):
            values[:, part] = block[columns]
        values[self.constant[columns]] = 0
        return values
