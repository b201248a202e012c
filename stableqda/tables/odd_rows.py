"""Rows below the header that are not plain data: empty, repeated, ragged, comments and totals."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stableqda.arrays import Bools, Ints
from stableqda.errors import InputError
from stableqda.tables.cells import BLANKS, is_number, is_word
from stableqda.tables.dialect import Dialect, Row
from stableqda.tables.grid import Grid
from stableqda.tables.layout import COMMENT, Layout, filled, is_comment, is_rule
from stableqda.tables.phrases import counted, on_lines, quoted

_TOTALS = r"(?:grand |sub-?)?totals?|totale|totaal|totaux|gesamt|summe|somme|suma|sum"
_STATISTICS = r"mean|average|avg|median|min|max|count|std|sd|stdev|moyenne|mittelwert"
_SUMMARY = re.compile(rf"(?i)(?:{_TOTALS}|{_STATISTICS})\W*(?:\(.*\))?")
_FOOTER_ROWS = 12
_EMPTY = "empty row"
_TEXT = "title or note"


def keep_data_rows(
    table: pa.Table, lines: Ints, ragged: dict[int, str], dialect: Dialect, layout: Layout
) -> Grid:
    """`lines` places each row of the table in the file; `ragged` has the other records by line."""
    dropped: dict[str, dict[int, Row]] = defaultdict(dict)
    keep = ~_empty_rows(table)
    empty = lines[~keep].tolist()
    last_rows = np.flatnonzero(keep)[-_FOOTER_ROWS:]
    suspects = np.union1d(np.flatnonzero(_suspects(table, layout) & keep), last_rows)
    rows = dict(zip(lines[suspects].tolist(), _rows_at(table, suspects), strict=True))
    for line, text in ragged.items():
        rows[line] = next((row for _, row in dialect.records([text])), [])

    in_footer = True
    mended: dict[int, Row] = {}
    short = []
    for line in sorted(rows, reverse=True):
        row = rows[line]
        kind = _kind(row, line, layout) or (_footer_kind(row, table, layout) if in_footer else None)
        if kind == _EMPTY:
            empty.append(line)
        elif kind:
            dropped[kind][line] = row
        else:
            in_footer = False
            if line in ragged:
                mended[line] = row
    for line in sorted(mended):
        if len(mended[line]) < len(layout.names) and any(layout.names[len(mended[line]) :] or [1]):
            short.append(line)
        mended[line] = _mend(mended[line], line, dialect, layout)

    notes = list(layout.notes)
    if empty:
        notes.append(f"Skipped {counted(len(empty), _EMPTY)}: {on_lines(sorted(empty))}.")
    for kind, found in dropped.items():
        example = quoted(" ".join(found[min(found)]))
        notes.append(f"Skipped {on_lines(sorted(found))} as a {kind}: {example}.")
    if short:
        notes.append(f"The last cells are absent on {on_lines(short)}, and count as missing.")

    keep &= ~np.isin(lines, empty + [line for found in dropped.values() for line in found])
    columns = table.columns
    if mended:
        added = [
            pa.array([c or None for c in cells], pa.string())
            for cells in zip(*mended.values(), strict=True)
        ]
        columns = [
            pa.chunked_array([*old.chunks, new]) for old, new in zip(columns, added, strict=True)
        ]
        lines, keep = np.append(lines, list(mended)), np.append(keep, [True] * len(mended))
    order = np.flatnonzero(keep)
    order = order[np.argsort(lines[order], kind="stable")]
    if not mended and keep[: len(order)].all():
        return Grid(layout.names, [c[: len(order)] for c in columns], lines[order], notes)
    return Grid(layout.names, columns, lines[order], notes, order)


def _rows_at(table: pa.Table, positions: Ints) -> list[Row]:
    if not len(positions):
        return []
    first = int(positions[0])  # slicing first spares Arrow from joining every block
    columns = table.slice(first, positions[-1] + 1 - first).take(positions - first).columns
    cells = [[(cell or "").strip(BLANKS) for cell in column.to_pylist()] for column in columns]
    return [list(row) for row in zip(*cells, strict=True)]


def _empty_rows(table: pa.Table) -> Bools:
    empty = np.full(table.num_rows, all(column.null_count for column in table.columns))
    for column in table.columns:
        if not empty.any():
            break
        empty &= column.is_null().to_numpy()
    return empty


def _matches(column: pa.ChunkedArray, pattern: str) -> Bools:
    return pc.match_substring_regex(column, pattern).fill_null(False).to_numpy()


def _suspects(table: pa.Table, layout: Layout) -> Bools:
    """A cheap superset of the odd rows, so that only a few are looked at one by one."""
    suspects = np.ones(table.num_rows, bool)
    for j in layout.numeric[:3]:
        if not suspects.any():
            break
        column = table.column(j)
        like_header = pc.equal(column, layout.names[j]).fill_null(False).to_numpy()
        suspects &= ~_matches(column, r"^[^\pL]*[0-9]") | like_header
    return suspects | _matches(table.column(0), f"^ *(?:{COMMENT}|(?i:sub-?total))")


def _words(row: Row) -> Row:
    return [cell.casefold() for cell in row if cell]


def _kind(row: Row, line: int, layout: Layout) -> str | None:
    """What a row is, if it is not data."""
    if not any(row):
        return _EMPTY
    words = _words(row)
    for heading in map(_words, layout.headings):
        if words == heading:
            return "repeated heading"
        if len(words) > 1 and sorted(words) == sorted(heading) and not any(map(is_number, row)):
            raise InputError(
                f"Line {line} repeats the header with the columns in another order. "
                "Put both parts of the table in the same order."
            )
    if layout.has_comments and is_comment(row):
        return "comment"
    if is_rule(row):
        return "ruled line"
    if re.match("(?i)sub-?total", row[0]) and 0 in layout.numeric:
        return "summary row"
    alone = filled(row) == 1 and is_word(row[0])
    width = len(layout.names)
    if alone and (len(row) < width or width > 2 or 0 in layout.numeric):
        return _TEXT
    return None


def _footer_kind(row: Row, table: pa.Table, layout: Layout) -> str | None:
    """What a row with no data below it is, if it is not data."""
    first = next(j for j, cell in enumerate(row) if cell)
    for j, cell in enumerate(row[: table.num_columns]):
        # "Average" can also be a class, but then other rows have it.
        if _SUMMARY.fullmatch(cell) and (j == first or j not in layout.numeric):
            if (pc.sum(pc.match_substring(table.column(j), cell)).as_py() or 0) <= 1:
                return "summary row"
    cells = [row[j] for j in layout.numeric if j < len(row)]
    sparse = filled(row) <= len(layout.names) / 2 or len(row) < len(layout.names)
    if sparse and is_word(row[first]):
        if first in layout.numeric or row[first].endswith(":"):
            return _TEXT
        if any(map(is_word, cells)) and not any(map(is_number, cells)):
            return _TEXT
    return None


def _mend(row: Row, line: int, dialect: Dialect, layout: Layout) -> Row:
    """A ragged row at the table's width, if there is only one way to get there."""
    width = len(layout.names)
    if len(row) > width and dialect.separator in "\t " and filled(row) == width:
        return [cell for cell in row if cell]  # doubled tabs that line the columns up
    shifted = len(row) < width and any(is_word(row[j]) for j in layout.numeric if j < len(row))
    if any(row[width:]) or shifted:
        fix = (
            "Add the missing separator, or remove the line."
            if shifted
            else "Put quotes around a value that contains the separator, or remove the extra cell."
        )
        raise InputError(
            f"Line {line} has {counted(len(row), 'cell')} where the table has {width}: "
            f"{quoted(' | '.join(row), 100)}. {fix}"
        )
    return row[:width] + [""] * (width - len(row))
