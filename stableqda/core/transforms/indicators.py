"""Categories as columns of 0 and 1, which the ellipsoids then treat as numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.categorical import level_positions
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo

MOST_INDICATORS = 50  # of one column; its rarer levels share the baseline
BASELINE, UNSEEN = -1, -2


@dataclass(frozen=True, eq=False)
class Indicators:
    """Each of the `columns`, out of p, gives way to one indicator for each level but the first.

    `slots` hold, for each level of each such column, its indicator, or BASELINE or UNSEEN.
    """

    columns: Ints
    slots: tuple[Ints, ...]
    p: int

    @classmethod
    def fit(cls, rows: LabelledRows) -> Self:
        slots = []
        for column in rows.categorical.tolist():
            n_levels = len(rows.levels[column])
            positions = level_positions(rows.X[:, column], n_levels)
            counts = np.bincount(positions, rows.weights, n_levels + 1)[:-1]
            marked = np.flatnonzero(counts)[1:]
            if len(marked) > MOST_INDICATORS:
                commonest = np.sort(np.argsort(-counts, kind="stable")[:MOST_INDICATORS])
                marked = commonest[counts[commonest] > 1]
            slot = np.where(counts > 0, BASELINE, UNSEEN)
            slot[marked] = np.arange(len(marked))
            slots.append(slot)
        return cls(rows.categorical, tuple(slots), rows.X.shape[1])

    @memo
    def sources(self) -> Ints:
        """For each new column, the position of the one that it came from."""
        widths = np.ones(self.p, dtype=np.intp)
        widths[self.columns] = [max(1, slot.max(initial=0) + 1) for slot in self.slots]
        return np.repeat(np.arange(self.p), widths)

    def __call__(self, X: Floats) -> Floats:
        Z = np.asarray(X, dtype=float)[:, self.sources()]
        for column, slot in zip(self.columns, self.slots, strict=True):
            own = np.flatnonzero(self.sources() == column)
            chosen = np.append(slot, UNSEEN)[level_positions(X[:, column], len(slot)), None]
            Z[:, own] = np.where(chosen == UNSEEN, np.nan, chosen == np.arange(len(own)))
        return Z

    def inverse(self, Z: Floats) -> Floats:
        """Each row gets the level whose indicators it is nearest to."""
        X = Z[:, self.sources().searchsorted(np.arange(self.p))]
        for column, slot in zip(self.columns, self.slots, strict=True):
            own = Z[:, self.sources() == column]
            levels = np.r_[np.flatnonzero(slot == BASELINE)[:1], np.flatnonzero(slot >= 0)]
            nearness = np.column_stack([np.full(len(Z), 0.5), own])[:, : len(levels)]
            X[:, column] = levels[nearness.argmax(axis=1)] if levels.size else np.nan
        return X

    def log_slope(self, X: Floats) -> Floats:
        return np.zeros(len(X))
