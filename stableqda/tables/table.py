"""A table that has been read, with what was guessed on the way."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from stableqda.core.arrays import Floats, Ints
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

    @property
    def guessed_encoding(self) -> bool:
        """Whether the text is in a legacy encoding that the user has not confirmed."""
        is_legacy = not (self.encoding or "UTF").upper().startswith("UTF")
        return is_legacy and "encoding" not in self.overrides


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has numbers as numbers and text as typed; `notes` says what was guessed or dropped.

    Two readings of a column are kept where both can be wanted: `typed` has the text of numeric
    columns with few values, which may be labels, and `coded` has the numbers that text columns
    such as 007 or TRUE stand for, which may be features. `partly` has the numbers in text columns
    that hold some, and `strays` the words among a column's numbers, by line.
    """

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    reading: Reading = Reading("frame")
    typed: dict[str, pd.Categorical] = field(default_factory=dict)
    coded: dict[str, Floats] = field(default_factory=dict)
    partly: dict[str, Floats] = field(default_factory=dict)
    strays: dict[str, dict[int, str]] = field(default_factory=dict)
    nominal: frozenset[str] = frozenset()  # the columns that the file declares to be categories
    file_lines: Ints | None = None
    cells: pd.DataFrame | None = None  # the text of every cell, in a file that is to be scored

    @property
    def lines(self) -> Ints:
        """Each row's line in the file, from 1."""
        return np.arange(1, len(self.frame) + 1) if self.file_lines is None else self.file_lines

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

    def numbers(self, column: str | int, strict: bool = True) -> Floats:
        """A column as float64, with NaN where a value is missing or is a word.

        A column of words alone is refused, if `strict`.
        """
        name = self.column_name(column)
        if name in self.coded:
            return self.coded[name]
        if name in self.partly:
            return self.partly[name]
        values = self.frame[name]
        if values.dtype.kind not in "iufb":
            if not strict:
                return pd.to_numeric(values, errors="coerce").to_numpy(np.float64, na_value=np.nan)
            raise InputError(
                f"Column {quoted(name)} holds text, so it cannot be a feature. "
                "Choose columns of numbers."
            )
        return values.to_numpy(np.float64)

    def text(self, column: str | int) -> pd.Series:
        """A column as it was typed, with "" for an empty cell, however many values it has.

        Only a file to be scored keeps the spelling of measurements, such as the zero of 7.10.
        """
        name = self.column_name(column)
        if self.cells is not None:
            return self.cells[name]
        values = pd.Series(self.typed.get(name, self.frame[name].array))
        if values.dtype.kind == "f":
            text = values.map("{:.15g}".format).where(values.notna(), "")
        else:
            text = values.astype("string[pyarrow]").fillna("")
        if name in self.strays:
            rows = np.flatnonzero(np.isin(self.lines, list(self.strays[name])))
            text.iloc[rows] = [self.strays[name][line] for line in self.lines[rows]]
        return text.astype("string[pyarrow]").rename(name)

    def as_typed(self) -> pd.DataFrame:
        """Every column as `text` gives it."""
        return pd.DataFrame({name: self.text(name) for name in self.frame})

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
