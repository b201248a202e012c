"""Delimited text: settle its layout on the first lines, then let Arrow parse the rest."""

import re

from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.blocks import check_line_count, parse_body
from stableqda.tables.cells import starts_like_comment
from stableqda.tables.dialect import Dialect, guess_dialect
from stableqda.tables.grid import Grid
from stableqda.tables.layout import find_layout
from stableqda.tables.odd_rows import keep_data_rows
from stableqda.tables.source import NOT_A_TABLE, Content

_SAMPLE_LINES = 120
_SAMPLE_BYTES = 2**17
_LONGEST_LINE = 2**20
_HEAD_BYTES = 2**22
_FEWEST_LINES = 12
_LONGEST_PREAMBLE = 1_000


def read_delimited(
    data: Content, separator: str | None, header: int | None, decimal: str | None, verbatim: bool
) -> tuple[Grid, str, int]:
    """The cells of UTF-8 text, with the separator and the header line that were used.

    If `verbatim`, every cell is kept as text, and every line that could be a row is one.
    """
    if b"\r\r\n" in data[:_LONGEST_LINE]:  # Windows line ends that were translated twice
        data = data[:].replace(b"\r\r\n", b"\n")
    raw_head = _first_lines(data, header or 0)
    if len(data) * len(raw_head) > sum(map(len, raw_head)) * limits.MAX_ROWS / 10:
        check_line_count(data, allowance=len(raw_head))  # the exact count comes later
    head = [line.decode().rstrip("\r\n") + "\n" for line in raw_head] or [""]
    _check_is_table("".join(head))
    if _has_rows_in_quotes(head):
        unquoted = re.sub(rb'(?m)^"|"(?=\r?$)|"(")', rb"\1", data[:])
        return read_delimited(unquoted, None, header, decimal, verbatim)
    if hint := re.fullmatch(r'(?i)"?sep=(.)"?[,;\t]*\s*', head[0]):
        separator, head[0] = separator or hint[1], "\n"
    dialect = guess_dialect(head, separator)
    layout = find_layout(list(dialect.records(head)), header)
    start = sum(map(len, raw_head[: layout.first_line - 1]))

    blank = _blank_lines(data, len(layout.names)) if verbatim else None
    used = dialect.separator
    if dialect.aligned:
        lines = (line.decode() for line in data[start:].splitlines())
        text = "\n".join("\x1f".join(row) for _, row in dialect.records(lines))
        data, start, dialect = text.encode(), 0, Dialect("\x1f", "\x1e")
    elif used != " " and f"{used} {dialect.quote}" in "".join(head):
        # Arrow sees a quotation mark only straight after the separator.
        opening = re.escape(used) + f" +(?={dialect.quote})"
        data, start = re.sub(opening.encode(), used.encode(), data[start:]), 0
    body = parse_body(data, start, dialect, layout, decimal, verbatim)
    return keep_data_rows(body, dialect, layout, blank), used, layout.header


def _blank_lines(data: Content, width: int) -> set[int]:
    """The lines that hold no row. In a table of one column, those are the last ones alone."""
    lines = data[:].splitlines()
    first = len(data[:].rstrip().splitlines()) if width == 1 else 0
    return {number for number, line in enumerate(lines[first:], first + 1) if not line.strip(b" ")}


def _first_lines(data: Content, skipped: int) -> list[bytes]:
    """Enough whole lines to judge the layout by, beyond the first `skipped`."""
    is_wide = data[:_SAMPLE_BYTES].count(b"\n") < _FEWEST_LINES
    taken = _HEAD_BYTES if is_wide else _SAMPLE_BYTES + _LONGEST_LINE
    lines = data[:taken].splitlines(keepends=True)
    cut_short = len(data) > taken
    head: list[bytes] = []
    size, wanted = 0, _SAMPLE_LINES + skipped
    for line in lines:
        wanted += not line.strip() or starts_like_comment(line[:12].decode(errors="ignore"))
        if len(head) == min(wanted, _LONGEST_PREAMBLE + skipped):
            break
        if len(line) > _LONGEST_LINE:
            limits.check_columns(max(line.count(mark) for mark in b",;\t| "))
            raise InputError(NOT_A_TABLE)
        if (cut_short and len(head) == len(lines) - 1) or (
            size > _SAMPLE_BYTES and len(head) >= _FEWEST_LINES + skipped
        ):
            break
        head.append(line)
        size += len(line)
    return head


def _has_rows_in_quotes(lines: list[str]) -> bool:
    """As a spreadsheet saves a CSV file that it opened in a single column."""
    rows = [line for line in lines if line.strip()]
    whole_row = r'"(?=.*[,;\t])(?:[^"]|"")*"\n'
    return len(rows) > 1 and all(re.fullmatch(whole_row, row) for row in rows)


def _check_is_table(text: str) -> None:
    if len(re.findall("[\0-\x08]", text)) > len(text) / 50 + 2 or text.startswith("%PDF"):
        raise InputError(NOT_A_TABLE)
    if re.match(r'(?i)\s*(<(!doctype|html|\?xml|table)|\[?\s*\{\s*")', text):
        raise InputError("The file holds HTML, XML or JSON. Save the table as CSV or XLSX.")
