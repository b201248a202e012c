"""Labelled rows: the one form in which a table reaches the models, whatever it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.memo import memo
from stableqda.core.validation import Names, as_table, checked_weights, encode_groups, encode_labels

Levels = Mapping[int, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """Rows of features, each with its class. `of` makes them from raw labels.

    Attributes
    ----------
    X : (n, p). NaN is a gap; a categorical column holds positions in its `levels`.
    codes : (n,) positions in `classes`.
    classes : (K,) the labels. After `subset`, a class may have no rows.
    columns : the columns' names, if they have any.
    levels : for the position of each categorical column, the names of its categories.
    groups : (n,) integers; rows that share one are held out together.
    weights : (n,); a row of weight 2 counts as two rows.
    """

    X: Floats
    codes: Ints
    classes: NDArray
    columns: tuple[str, ...] | None = None
    levels: Levels = field(default_factory=dict)
    groups: Ints | None = None
    weights: Floats | None = None

    @classmethod
    def of(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        columns: Names = None,
        levels: Mapping[int, Sequence[str]] | None = None,
        groups: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Self:
        """From a table of numbers and a label for each row. The classes come out sorted."""
        table = as_table(X)
        classes, codes = encode_labels(y, len(table))
        names = getattr(X, "columns", None) if columns is None else columns
        return cls(
            table,
            codes,
            classes,
            None if names is None else tuple(map(str, names)),
            {column: tuple(each) for column, each in (levels or {}).items()},
            None if groups is None else encode_groups(groups, len(table)),
            None if weights is None else checked_weights(weights, len(table)),
        )

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def labels(self) -> NDArray:
        return self.classes[self.codes]

    @property
    def column_names(self) -> tuple[str, ...]:
        """`columns`, or x1, x2, ... where there are none."""
        return self.columns or tuple(f"x{j + 1}" for j in range(self.X.shape[1]))

    @property
    @memo
    def counts(self) -> Ints:
        """(K,) rows in each class, whatever their weights."""
        return np.bincount(self.codes, minlength=len(self.classes))

    @property
    @memo
    def sizes(self) -> Floats:
        """(K,) the total weight of each class."""
        if self.weights is None:
            return self.counts.astype(float)
        return np.bincount(self.codes, self.weights, len(self.classes)).astype(float)

    @property
    def shares(self) -> Floats:
        return self.sizes / self.sizes.sum()

    @property
    def categorical(self) -> Ints:
        """The positions of the categorical columns."""
        return np.array(sorted(self.levels), dtype=np.intp)

    @property
    def numeric(self) -> Ints:
        """The positions of the other columns."""
        return np.delete(np.arange(self.X.shape[1]), self.categorical)

    @property
    @memo
    def has_gaps(self) -> bool:
        return bool(self.X.size and np.isnan(self.X.min()))

    @memo
    def class_rows(self) -> list[Ints]:
        """The positions of each class's rows, in order."""
        # On small integers a stable sort is a radix sort.
        small = self.codes.astype(np.min_scalar_type(len(self.classes)))
        order, ends = np.argsort(small, kind="stable"), self.counts.cumsum().tolist()
        return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def subset(self, rows: Ints | Bools | slice) -> Self:
        """These rows, with the same classes and levels, so that codes keep their meaning."""
        return replace(
            self,
            X=self.X[rows],
            codes=self.codes[rows],
            groups=None if self.groups is None else self.groups[rows],
            weights=None if self.weights is None else self.weights[rows],
        )

    def select(self, columns: Ints | Sequence[int]) -> Self:
        """The columns at these positions, in this order."""
        chosen = [int(column) for column in columns]
        return replace(
            self,
            X=self.X[:, chosen],
            columns=None if self.columns is None else tuple(self.columns[j] for j in chosen),
            levels={new: self.levels[old] for new, old in enumerate(chosen) if old in self.levels},
        )

    def without_empty_classes(self) -> Self:
        """The classes that have rows, renumbered in their order."""
        present = self.counts > 0
        if present.all():
            return self
        return replace(
            self, codes=(present.cumsum() - 1)[self.codes], classes=self.classes[present]
        )

    def weights_for(self, shares: Floats) -> Floats:
        """(n,) row weights with a mean of 1, under which the classes have these shares."""
        by_class = shares * len(self) / np.where(self.sizes > 0, self.sizes, 1)
        return by_class[self.codes] * (1 if self.weights is None else self.weights)
