"""Delimited text: settle its layout on the first lines, then let Arrow parse the rest."""

import io
import re
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from stableqda.arrays import Ints
from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.dialect import Dialect, guess_dialect, unclosed_quote
from stableqda.tables.grid import Grid
from stableqda.tables.layout import Layout, find_layout
from stableqda.tables.odd_rows import keep_data_rows
from stableqda.tables.source import NOT_A_TABLE

_SAMPLE_LINES = 120
_SAMPLE_BYTES = 2**19
_BLOCK_BYTES = 2**22


def read_delimited(data: bytes, separator: str | None, header: int | None) -> tuple[Grid, str, int]:
    """The cells of UTF-8 text, with the separator and the header line that were used."""
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n")  # Windows line ends that were translated twice
        if data.count(b"\r") != data.count(b"\r\n"):
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    n_lines = data.count(b"\n") + (not data.endswith(b"\n"))
    limits.check_rows(n_lines - _SAMPLE_LINES)  # the exact count follows once titles are known
    head = _first_lines(data, _SAMPLE_LINES + (header or 0))
    if hint := re.fullmatch(r'(?i)"?sep=(.)"?[,;\t]*\s*', head[0]):
        separator, head[0] = separator or hint[1], "\n"
    dialect = guess_dialect(head, separator)
    layout = find_layout(list(dialect.records(head)), header)
    offset = sum(map(len, islice(io.BytesIO(data), layout.first_line - 1)))

    used = dialect.separator
    if dialect.aligned:
        lines = (line.decode() for line in islice(io.BytesIO(data), layout.first_line - 1, None))
        cells = ("\x1f".join(row) for _, row in dialect.records(lines))
        data, offset, dialect = "\n".join(cells).encode(), 0, Dialect("\x1f", "\x1e")
    elif used != " " and f"{used} {dialect.quote}" in "".join(head):
        # Arrow sees a quotation mark only straight after the separator.
        opening = re.escape(used) + f" +(?={dialect.quote})"
        data, offset = re.sub(opening.encode(), used.encode(), data[offset:]), 0
    table, ragged = _parse(pa.py_buffer(data)[offset:], dialect, len(layout.names))
    numbers, uneven = _line_numbers(table, ragged, dialect, layout, n_lines)
    return keep_data_rows(table, numbers, uneven, dialect, layout), used, layout.header


def _first_lines(data: bytes, most: int) -> list[str]:
    stream = io.BytesIO(data)
    lines: list[str] = []
    while len(lines) < most and stream.tell() < _SAMPLE_BYTES:
        line = stream.readline(_SAMPLE_BYTES)
        if not line:
            break
        if len(line) == _SAMPLE_BYTES:
            limits.check_columns(max(line.count(mark) for mark in b",;\t| "))
            raise InputError(f"Line {len(lines) + 1} is too long for a table. {NOT_A_TABLE}")
        lines.append(line.decode())
    text = "".join(lines)
    if len(re.findall("[\0-\x08]", text)) > len(text) / 50 or text.startswith("%PDF"):
        raise InputError(NOT_A_TABLE)
    if re.match(r'(?i)\s*(<(!doctype|html|\?xml|table)|\[?\s*\{\s*")', text):
        raise InputError("The file holds HTML, XML or JSON. Save the table as CSV or XLSX.")
    return lines or [""]


def _parse(body: pa.Buffer, dialect: Dialect, width: int) -> tuple[pa.Table, dict[int, str]]:
    """The records that have `width` cells, and the text of the others by position."""
    ragged: dict[int, str] = {}

    def set_aside(row: csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    names = [str(j) for j in range(width)]
    try:
        table = csv.read_csv(
            body,
            # Only a single thread knows the position of a ragged record.
            csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid as error:
        lines = enumerate(io.BytesIO(body), 1)
        odd = next((n for n, line in lines if line.count(dialect.quote.encode()) % 2), None)
        if odd is None:
            raise InputError(NOT_A_TABLE) from error
        raise InputError(
            f"Row {odd} of the data opens a quotation mark that is never closed. Remove the mark."
        ) from error
    return table, ragged


def _line_numbers(
    table: pa.Table, ragged: dict[int, str], dialect: Dialect, layout: Layout, n_lines: int
) -> tuple[Ints, dict[int, str]]:
    """The line on which each row of the table starts, and the ragged records by line."""
    n_records = table.num_rows + len(ragged)
    regular = np.delete(np.arange(n_records), list(ragged))
    breaks = np.zeros(n_records, np.intp)
    swallowed = []
    if layout.first_line - 1 + n_records < n_lines:  # some cells have line breaks inside
        # A whole row inside a cell was not meant to be there.
        row_inside = (
            f"\n([^\n]*\\x{ord(dialect.separator):02x}){{{min(table.num_columns - 1, 20)}}}"
        )
        for column in table.columns:
            inside = pc.count_substring(column, "\n").fill_null(0).to_numpy()
            breaks[regular] += inside
            broken = np.flatnonzero(inside)
            if len(broken) and table.num_columns > 1:
                cells = column.take(broken)
                suspect = pc.and_(
                    pc.match_substring_regex(cells, row_inside),
                    pc.match_substring_regex(cells, "\n[^\n]*[0-9]"),
                )
                swallowed += regular[broken[suspect.to_numpy()]].tolist()
        for position, text in ragged.items():
            breaks[position] = text.count("\n")
            if breaks[position] and text.count(dialect.separator) >= table.num_columns:
                swallowed.append(position)
    lines = layout.first_line + np.arange(n_records) + np.cumsum(breaks) - breaks
    if swallowed:
        raise unclosed_quote(lines[min(swallowed)])
    return lines[regular], {int(lines[position]): text for position, text in ragged.items()}
