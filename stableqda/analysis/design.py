"""A table with categories and gaps as plain numbers, for methods that take nothing else."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.labelled import LabelledRows


@dataclass(frozen=True, eq=False)
class Design:
    """Each term is a measurement, or the indicator of one category of a column.

    `columns` has each term's column, `categories` its category (NaN for a measurement), and
    `fills` what it is in a gap: the median, or the category's share.
    """

    columns: Ints
    categories: Floats
    fills: Floats

    @classmethod
    def fit(cls, rows: LabelledRows, drop_first: bool = False) -> Self:
        """With `drop_first`, a column's first category is the reference, and has no term."""
        terms = [
            (j, category)
            for j in range(rows.X.shape[1])
            for category in (range(drop_first, len(rows.levels[j])) if j in rows.levels else [-1])
        ]
        columns, categories = np.array(terms, dtype=np.intp).reshape(-1, 2).T
        fills = np.zeros(len(terms))
        for term, (j, category) in enumerate(terms):
            values = rows.X[~np.isnan(rows.X[:, j]), j]
            if values.size:
                fills[term] = np.median(values) if category < 0 else np.mean(values == category)
        return cls(columns, np.where(categories < 0, np.nan, categories), fills)

    @property
    def is_indicator(self) -> np.ndarray:
        return ~np.isnan(self.categories)

    def __call__(self, X: Floats) -> Floats:
        """(n, terms), a new array."""
        terms, flags = np.asarray(X[:, self.columns], float), self.is_indicator
        gaps = np.isnan(terms)
        terms[:, flags] = terms[:, flags] == self.categories[flags]
        np.copyto(terms, self.fills, where=gaps)
        return terms

    def names(self, rows: LabelledRows) -> list[str]:
        names = rows.column_names
        return [
            names[j] if np.isnan(category) else f"{names[j]} = {rows.levels[j][int(category)]}"
            for j, category in zip(self.columns.tolist(), self.categories, strict=True)
        ]


def typical_row(rows: LabelledRows) -> Floats:
    """Each measurement's median and each column's commonest category; NaN if it is empty."""
    typical = np.full(rows.X.shape[1], np.nan)
    for j, column in enumerate(rows.X.T):
        values = column[~np.isnan(column)]
        if values.size:
            is_category = j in rows.levels
            typical[j] = (
                np.bincount(values.astype(int)).argmax() if is_category else np.median(values)
            )
    return typical
