"""`read_table`: from a file as it was saved to a `Table`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from stableqda.errors import InputError
from stableqda.tables.delimited import read_delimited
from stableqda.tables.dialect import SEPARATORS
from stableqda.tables.encodings import UnknownEncoding, guess_encoding, guess_note, to_utf8
from stableqda.tables.grid import Grid
from stableqda.tables.meaning import to_table
from stableqda.tables.parquet import read_parquet
from stableqda.tables.phrases import named, quoted
from stableqda.tables.source import ZIP, Content, Source, load, unpack
from stableqda.tables.statistical import SIGNATURES, read_statistical
from stableqda.tables.table import Reading, Table
from stableqda.tables.workbook import XLS, as_stored, sheet_as_text

DECIMAL_MARKS = {".": "point", ",": "comma"}


def read_table(
    source: Source,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    gaps: Sequence[str] | None = None,
) -> Table:
    """Read text, a workbook, Parquet, Stata or SPSS, zipped or not, from a path or bytes.

    Every keyword overrides a guess: `separator` is one character (" " for aligned columns),
    `header` the line of the column names (from 1; 0 or False for none), `decimal` "." or ",",
    `sheet` a sheet's name, and `gaps` further marks for a missing value.
    Raises `InputError` if the file is ambiguous or past a limit.
    """
    if decimal is not None and decimal not in DECIMAL_MARKS:
        raise InputError('The decimal mark must be "." or ",".')
    marks = [gaps] if isinstance(gaps, str) else [str(mark) for mark in gaps or ()]
    given = {"encoding": encoding, "separator": separator, "header": header}
    options = given | {"decimal": decimal, "sheet": sheet, "gaps": marks or None}
    return _read(unpack(load(source)), options, verbatim=False)


def read_companion(source: Source, first: Table | Reading, **options: Any) -> Table:
    """A second file, to be scored: it keeps every row, and every cell as it was typed.

    What it leaves open is read as in the first. `options` are those of `read_table`.
    """
    known = first.reading if isinstance(first, Table) else first
    data = unpack(load(source))
    given = {name: value for name, value in options.items() if value is not None}

    def read(**settled: Any) -> Table:
        return _read(data, {"gaps": known.overrides.get("gaps")} | settled | given, verbatim=True)

    # A few new rows say less about a legacy encoding than the first file did.
    is_legacy = not guess_encoding(data).startswith("UTF")
    was_legacy = known.guessed_encoding or "encoding" in known.overrides
    encoding = known.encoding if is_legacy and was_legacy else None
    try:
        table = read(encoding=encoding)
    except UnknownEncoding:
        return read(encoding=None if encoding else known.encoding)
    except InputError:
        return read(encoding=encoding, decimal=known.decimal)
    if table.reading.separator == known.separator and table.reading.decimal != known.decimal:
        with suppress(InputError):
            alike = read(encoding=encoding, decimal=known.decimal)
            if _numbers_in(alike) >= _numbers_in(table):
                return alike
    return table


def _read(data: Content, options: dict[str, Any], verbatim: bool) -> Table:
    overrides = {name: value for name, value in options.items() if value is not None}
    grid, reading = _read_cells(data, overrides, verbatim)
    del data  # the grid has its own copy
    reading = replace(reading, decimal=grid.decimal.mark or ".", overrides=overrides)
    table = to_table(grid, reading, verbatim)
    table.notes.insert(0, _summary(reading))
    if table.cells is not None and reading.sheet:
        return replace(table, cells=table.cells.apply(as_stored))
    return table


def _read_cells(data: Content, given: dict[str, Any], verbatim: bool) -> tuple[Grid, Reading]:
    """The format is told from the first bytes, since a file's name can be anything."""
    decimal = given.get("decimal")
    if data[:4] == b"PAR1" and data.find(b"\0") >= 0:
        return read_parquet(data[:], decimal), Reading("Parquet")
    for program, signature in SIGNATURES.items():
        if signature.match(data[:16]):
            return read_statistical(data[:], program, decimal), Reading(program)
    if data[:4] in (ZIP, XLS):
        sheet = sheet_as_text(data[:], given.get("sheet"), decimal or ".")
        grid, _, header = read_delimited(sheet.text, "\t", given.get("header"), decimal, verbatim)
        return grid, Reading(sheet.format, header=header, sheet=sheet.name, sheets=sheet.names)
    return _read_text(data, given, verbatim)


def _read_text(data: Content, given: dict[str, Any], verbatim: bool) -> tuple[Grid, Reading]:
    encoding = given.get("encoding") or guess_encoding(data)
    reading = Reading("text", encoding, overrides=given)
    text = to_utf8(data, encoding)
    try:
        grid, separator, header = read_delimited(
            text, given.get("separator"), given.get("header"), given.get("decimal"), verbatim
        )
    except InputError as error:
        if reading.guessed_encoding:
            raise InputError(f"{error} It is not in UTF, and was read as {encoding}.") from error
        raise
    if reading.guessed_encoding:
        grid.notes.insert(0, guess_note(data, encoding))
    return grid, replace(reading, separator=separator, header=header)


def _numbers_in(table: Table) -> int:
    return int(table.frame[table.numeric_columns].count().sum())


def _summary(reading: Reading) -> str:
    parts = [f"{reading.encoding} text" if reading.encoding else reading.format]
    if reading.sheet:
        others = [name for name in reading.sheets if name != reading.sheet]
        rest = f" (not {named(others)})" if others else ""
        parts.append(f"sheet {quoted(reading.sheet)}{rest}")
    if reading.separator:
        parts.append(f"separator {SEPARATORS.get(reading.separator, reading.separator)}")
    if reading.header:
        parts.append(f"header on line {reading.header}")
    if reading.header is not None:
        parts.append(f"decimal {DECIMAL_MARKS[reading.decimal or '.']}")
    return f"Read as {', '.join(parts)}."
