"""A table that has been read, with what was guessed on the way."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from stableqda.core.arrays import Floats
from stableqda.errors import InputError
from stableqda.tables.cells import tidy
from stableqda.tables.limits import MAX_CLASSES
from stableqda.tables.phrases import named, quoted


@dataclass(frozen=True)
class Reading:
    """How a file was read. A guess that its format does not need is None."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None  # the line of the column names, from 1; 0 if there is none
    decimal: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    # The keywords that were given. They alone repeat a reading: a guess binds less than a choice.
    overrides: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has numbers as numbers and text as typed; `notes` says what was guessed or dropped.

    Two readings of a column are kept where both can be wanted: `typed` has the text of numeric
    columns with few values, which may be labels, and `coded` has the numbers that text columns
    such as 007 or TRUE stand for, which may be features.
    """

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    reading: Reading = Reading("frame")
    typed: dict[str, pd.Categorical] = field(default_factory=dict)
    coded: dict[str, Floats] = field(default_factory=dict)

    @property
    def numeric_columns(self) -> list[str]:
        """The columns that can serve as features."""
        return [
            name
            for name, dtype in self.frame.dtypes.items()
            if dtype.kind in "iufb" or name in self.coded
        ]

    def column_name(self, column: str | int) -> str:
        """The name of a column given by its name, in any letter case, or its position from 0."""
        names = self.frame.columns
        if not isinstance(column, Integral):
            wanted = tidy(str(column))
            if wanted in names:
                return wanted
            alike = [name for name in names if name.casefold() == wanted.casefold()]
            if len(alike) == 1:
                return alike[0]
        if str(column).removeprefix("-").isdecimal() and -len(names) <= int(column) < len(names):
            return names[int(column)]
        raise InputError(
            f"There is no column {quoted(str(column))}. Give a position from 0 to "
            f"{len(names) - 1}, or one of {named(list(names), 30)}."
        )

    def numbers(self, column: str | int) -> Floats:
        """A column as float64, with NaN where a value is missing."""
        name = self.column_name(column)
        if name in self.coded:
            return self.coded[name]
        values = self.frame[name]
        if values.dtype.kind not in "iufb":
            raise InputError(
                f"Column {quoted(name)} holds text, so it cannot be a feature. "
                "Choose columns of numbers."
            )
        return values.to_numpy(np.float64)

    def labels(self, column: str | int) -> pd.Categorical:
        """A column as the text that was typed, with NaN where a cell is empty."""
        name = self.column_name(column)
        if name in self.typed:
            return self.typed[name]
        codes, values = pd.factorize(self.frame[name])
        if len(values) > MAX_CLASSES:
            raise InputError(
                f"Column {quoted(name)} has {len(values):,} different values, more than the limit "
                f"of {MAX_CLASSES} classes. Choose the column that holds each row's class."
            )
        return pd.Categorical.from_codes(codes, [str(value) for value in values])
