"""Make equal rows of a fold into one weighted row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stableqda.core.holdout.folds import Split, within
from stableqda.core.labelled import LabelledRows


def merged(rows: LabelledRows, splits: Sequence[Split]) -> tuple[LabelledRows, list[Split]]:
    """The distinct rows of each fold, weighted, in an order that their values alone decide.

    Seeded draws from them are then the same whether a row came twice or with a weight of 2.
    """
    roles = np.zeros((len(rows), len(splits)))
    for role, (train, held) in zip(roles.T, splits, strict=True):
        role[train] = 1
        role[held] += 2
    table = np.column_stack([rows.X + 0.0, rows.codes, roles]).astype(float, order="C")
    table[np.isnan(table)] = np.inf
    # With these bits flipped, floats sort as their bytes do, and a row sorts as one string.
    bits = table.view(np.int64)
    bits ^= (bits >> 63) | np.iinfo(np.int64).min
    keys = bits.astype(">i8").view(f"V{8 * table.shape[1]}")[:, 0]
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    weights = np.bincount(which, rows.weights).astype(float)
    return replace(rows.subset(first), weights=weights), within(splits, first)
