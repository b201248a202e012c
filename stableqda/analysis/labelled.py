"""Labelled rows that may have gaps, as the diagnosis and the comparison share them."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.memo import memo
from stableqda.core.metrics.tails import remoteness
from stableqda.core.validation import Names, as_table, check_finite, encode_labels
from stableqda.errors import InputError
from stableqda.tables.phrases import named


class Labelled:
    """NaN in X is a missing value, to be filled from whichever rows a model is trained on.

    The classes are sorted, or in the order of a Categorical's categories.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, features: Names = None) -> None:
        self.X = np.asarray(as_table(X), dtype=float)
        names = getattr(X, "columns", None) if features is None else features
        numbered = (f"x{j + 1}" for j in range(self.X.shape[1]))
        self.features = [str(name) for name in (numbered if names is None else names)]
        if isinstance(y, pd.Categorical) and not y.isna().any():
            kept, self.codes = encode_labels(y.codes, len(self.X))
            self.classes = y.categories.to_numpy()[kept]
        else:
            self.classes, self.codes = encode_labels(y, len(self.X))
        self.counts = np.bincount(self.codes)
        if len(self.classes) < 2:
            raise InputError(
                f"All rows are of one class, '{self.classes[0]}'. Choose another label column."
            )
        if np.isinf(self.X).any():
            check_finite(np.where(np.isnan(self.X), 0, self.X), self.features)
        self.has_gaps = bool(np.isnan(self.X).any())

    def position(self, label: object) -> int:
        """Of a class, by its label. With None, of the rarest."""
        if label is None:
            return len(self.counts) - 1 - int(self.counts[::-1].argmin())
        texts = [str(each) for each in self.classes]
        if str(label) not in texts:
            raise InputError(f"There is no class '{label}'. The classes are: {named(texts, 30)}.")
        return texts.index(str(label))

    def named(self, chosen: Bools) -> str:
        return named([str(label) for label in self.classes[chosen]])

    def filled(self) -> Floats:
        """X with each gap at its column's median: for describing the rows, never for scoring."""
        return fill_gaps(self.X.copy(), column_medians(self.X)) if self.has_gaps else self.X

    @memo
    def remoteness(self) -> Floats:
        return remoteness(self.filled(), self.codes)

    def class_rows(self) -> list[Ints]:
        return [np.flatnonzero(self.codes == k) for k in range(len(self.classes))]


def column_medians(X: Floats) -> Floats:
    """Of the values that are present; 0 for a column with none, which is then constant."""
    present = (column[~np.isnan(column)] for column in X.T)
    return np.array([np.median(values) if values.size else 0.0 for values in present])


def fill_gaps(X: Floats, medians: Floats) -> Floats:
    """In place."""
    np.copyto(X, medians, where=np.isnan(X))
    return X
