"""`read_table`: from a file as it was saved to a `Table`."""

from contextlib import suppress
from dataclasses import replace

from stableqda.errors import InputError
from stableqda.tables.delimited import read_delimited
from stableqda.tables.dialect import SEPARATORS
from stableqda.tables.meaning import to_table
from stableqda.tables.parquet import read_parquet
from stableqda.tables.phrases import named, quoted
from stableqda.tables.source import Source, gunzip, load, to_utf8
from stableqda.tables.table import Reading, Table
from stableqda.tables.workbook import sheet_as_text

DECIMAL_MARKS = {".": "point", ",": "comma"}


def read_table(
    source: Source,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read CSV, TSV, aligned text, XLSX or Parquet, gzipped or not, from a path or bytes.

    Every keyword overrides a guess: `separator` is one character (" " for aligned columns),
    `header` the line of the column names (from 1; 0 or False for none), `decimal` "." or ",",
    and `sheet` a sheet's name. Raises `InputError` if the file is ambiguous or past a limit.
    """
    if decimal is not None and decimal not in DECIMAL_MARKS:
        raise InputError('The decimal mark must be "." or ",".')
    given = {"encoding": encoding, "separator": separator, "header": header}
    given |= {"decimal": decimal, "sheet": sheet}
    overrides = {name: value for name, value in given.items() if value is not None}
    data = load(source)
    if data[:2] == b"\x1f\x8b":
        data = gunzip(data[:])
    if data[:4] == b"\xd0\xcf\x11\xe0":
        raise InputError(
            "The file is an old or password-protected workbook. Save it as XLSX or CSV."
        )
    if data[:4] == b"PAR1" and data.find(b"\0") >= 0:
        grid, reading = read_parquet(data[:], decimal), Reading("Parquet")
    elif data[:4] == b"PK\x03\x04":
        data, sheet, sheets = sheet_as_text(data[:], sheet, decimal or ".")
        grid, _, header = read_delimited(data, "\t", header, decimal)
        reading = Reading("XLSX", header=header, sheet=sheet, sheets=sheets)
    else:
        data, encoding = to_utf8(data, encoding)
        grid, separator, header = read_delimited(data, separator, header, decimal)
        reading = Reading("text", encoding, separator, header)
    del data  # the grid has its own copy
    table = to_table(grid, replace(reading, decimal=grid.decimal.mark or ".", overrides=overrides))
    table.notes.insert(0, _summary(table.reading))
    return table


def read_companion(source: Source, first: Table) -> Table:
    """A second file from the same place: what it leaves open is read as in the first."""
    known = first.reading
    try:
        table = read_table(source)
    except InputError:
        return read_table(source, encoding=known.encoding, decimal=known.decimal)
    if table.reading.separator == known.separator and table.reading.decimal != known.decimal:
        with suppress(InputError):
            alike = read_table(source, decimal=known.decimal)
            if _numbers_in(alike) >= _numbers_in(table):
                return alike
    return table


def _numbers_in(table: Table) -> int:
    return int(table.frame[table.numeric_columns].count().sum())


def _summary(reading: Reading) -> str:
    parts = [f"{reading.encoding} text" if reading.encoding else reading.format]
    if reading.sheet:
        others = [name for name in reading.sheets if name != reading.sheet]
        parts.append(f"sheet {quoted(reading.sheet)}" + (f" (not {named(others)})" * bool(others)))
    if reading.separator:
        parts.append(f"separator {SEPARATORS.get(reading.separator, reading.separator)}")
    if reading.header:
        parts.append(f"header on line {reading.header}")
    if reading.format != "Parquet":
        parts.append(f"decimal {DECIMAL_MARKS[reading.decimal or '.']}")
    return f"Read as {', '.join(parts)}."
