"""A table's cells before they have a meaning: what every file format is brought to."""

from dataclasses import dataclass

import pyarrow as pa

from stableqda.core.arrays import Ints
from stableqda.tables.decimal_mark import DecimalMark


@dataclass
class Grid:
    names: list[str]
    columns: list[pa.ChunkedArray]  # text, or numbers where nothing else can be meant
    lines: Ints  # each row's place in the file, from 1
    decimal: DecimalMark
    notes: list[str]
    rows: Ints | None = None  # the entries of `columns` that are data, in order; None for all
    nominal: frozenset[str] = frozenset()  # the columns that the file declares to be categories

    def release(self, position: int) -> pa.ChunkedArray:
        """Hand over one column's data rows, so that its text is freed once it is converted."""
        column, self.columns[position] = self.columns[position], None
        return column if self.rows is None else column.take(self.rows)
