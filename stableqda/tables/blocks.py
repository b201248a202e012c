"""Parsing the body of a delimited text with Arrow, in blocks and on several threads.

The first block is parsed as text. Columns that prove to be plain measurements there are parsed
straight to floats in the others, and only a block where that fails is parsed again as text.
One call to Arrow for all of it, as text, takes half as much time and memory again.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from stableqda.core.arrays import Ints
from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.decimal_mark import DecimalMark, column_mark, guess_decimal_mark
from stableqda.tables.dialect import Dialect, unclosed_quote
from stableqda.tables.layout import FileLayout
from stableqda.tables.numerals import COMMON_MISSING, is_measurement, join_parts
from stableqda.tables.source import NOT_A_TABLE, Content

_FIRST_BLOCK_BYTES = 2**18
_BLOCK_BYTES = 2**22
_PIECE_BYTES = 2**19
_BYTES_A_COLUMN = 2**11  # a few hundred rows, even of a wide table
_LINES_IN_A_CELL = 200


@dataclass
class Body:
    columns: list[pa.ChunkedArray]  # of the records that have the table's width
    lines: Ints  # where each of those starts
    ragged: dict[int, str]  # the other records, by line
    decimal: DecimalMark


@dataclass
class _Block:
    columns: list[pa.Array]
    ragged: dict[int, str]  # by position among the block's records
    spans: Ints  # how many lines each record takes
    runaway: int | None  # the first record whose quotation mark swallowed other rows


def parse_body(
    data: Content,
    start: int,
    dialect: Dialect,
    layout: FileLayout,
    decimal: str | None,
    as_text: bool,
) -> Body:
    """The records from byte `start` on. `decimal` is the user's decimal mark, if any."""
    width = len(layout.names)
    first_span, *spans = _spans(data, start, dialect.quote.encode(), width * _BYTES_A_COLUMN)
    text = [pa.string()] * width
    first = _parse_block(data, first_span, dialect, text, ".")
    settled = guess_decimal_mark(first.columns, dialect.separator, decimal)
    blocks = [first]
    if spans:
        mark = None if as_text else settled.mark
        types = [
            pa.float64()
            if mark and is_measurement(cells, mark) and not column_mark(cells, settled)[1]
            else pa.string()
            for cells in first.columns
        ]

        def parse(span: tuple[int, int]) -> _Block:
            try:
                return _parse_block(data, span, dialect, types, mark or ".")
            except InputError:
                return _parse_block(data, span, dialect, text, ".")

        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            blocks += pool.map(parse, spans)

    line, lines = layout.first_line, []
    ragged: dict[int, str] = {}
    for block in blocks:
        starts = line + np.cumsum(block.spans) - block.spans
        if block.runaway is not None:
            raise unclosed_quote(starts[block.runaway])
        ragged |= {int(starts[position]): record for position, record in block.ragged.items()}
        lines.append(np.delete(starts, list(block.ragged)))
        line += block.spans.sum()
    parts = zip(*(block.columns for block in blocks), strict=True)
    columns = [join_parts(list(column), settled.mark) for column in parts]
    return Body(columns, np.concatenate(lines), ragged, settled)


def _spans(data: Content, start: int, quote: bytes, least: int) -> Iterator[tuple[int, int]]:
    """Byte ranges that end at a line end outside quotes."""

    def line_end(position: int) -> int:
        return data.find(b"\n", position) + 1 or len(data)

    size = _FIRST_BLOCK_BYTES
    while start < len(data):
        end = line_end(start + max(size, least))
        if data.find(quote, start, end) >= 0:
            quotes, further = _count(data, quote, start, end), end
            for _ in range(_LINES_IN_A_CELL):  # if no line evens it out, it is an inch mark
                if quotes % 2 == 0:
                    end = further
                    break
                quotes += data[further : (further := line_end(further))].count(quote)
        yield start, end
        start, size = end, _BLOCK_BYTES


def _count(data: Content, character: bytes, start: int, end: int) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8)[start:end] == character[0]))


def check_line_count(data: Content, allowance: int) -> None:
    """Refuse too many rows before any is parsed. `allowance` is for lines above the table."""
    for line_end in (b"\n", b"\r"):
        n_lines = -allowance
        for start in range(0, len(data), _BLOCK_BYTES):
            n_lines += _count(data, line_end, start, start + _BLOCK_BYTES)
            limits.check_rows(n_lines)


def _parse_block(
    data: Content, span: tuple[int, int], dialect: Dialect, types: list[pa.DataType], decimal: str
) -> _Block:
    start, end = span
    ragged: dict[int, str] = {}

    def set_aside(row: csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    names = [str(j) for j in range(len(types))]
    # Pieces that fit the cache parse faster, but a runaway quote needs the block in one piece.
    piece = end - start + 1
    if pa.float64() in types:
        piece = max(_PIECE_BYTES, len(types) * _BYTES_A_COLUMN)
    has_quotes = data.find(dialect.quote.encode(), start, end) >= 0
    try:
        table = csv.read_csv(
            pa.py_buffer(data)[start:end],
            # Only a single thread knows the position of a ragged record.
            csv.ReadOptions(column_names=names, use_threads=False, block_size=piece),
            csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=has_quotes and dialect.quote,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=True)),
                null_values=COMMON_MISSING,  # of floats alone
                decimal_point=decimal,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid as error:
        raise InputError(NOT_A_TABLE) from error
    columns = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
    block = _Block(columns, ragged, np.ones(table.num_rows + len(ragged), np.intp), None)
    if has_quotes and _count(data, b"\n", start, end - 1) >= len(block.spans):
        _follow_line_breaks(block, dialect.separator)
    return block


def _follow_line_breaks(block: _Block, separator: str) -> None:
    """Count the line breaks inside cells, and look for whole rows there."""
    width = len(block.columns)
    regular = np.delete(np.arange(len(block.spans)), list(block.ragged))
    runaways = []
    for position, record in block.ragged.items():
        block.spans[position] += record.count("\n")
        if "\n" in record and record.count(separator) >= width:
            runaways.append(position)
    for cells in block.columns:
        if cells.type == pa.string():
            breaks = pc.count_substring(cells, "\n").to_numpy()
            block.spans[regular] += breaks
            for row in np.flatnonzero(breaks):
                later = (line.split(separator) for line in cells[row].as_py().split("\n")[1:])
                if any(
                    len(c) == width > 1 and any(x[-1:].isdigit() for x in c[:-1]) for c in later
                ):
                    runaways.append(regular[row])
    block.runaway = min(runaways, default=None)
