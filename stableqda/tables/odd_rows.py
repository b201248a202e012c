"""Rows below the header that are not plain data: empty, repeated, ragged, comments and totals."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stableqda.core.arrays import Bools, Ints
from stableqda.errors import InputError
from stableqda.tables.blocks import Body
from stableqda.tables.cells import (
    BLANKS,
    COMMENT,
    PLAIN,
    is_comment,
    is_number,
    is_word,
    starts_like_comment,
)
from stableqda.tables.dialect import Dialect, Row
from stableqda.tables.grid import Grid
from stableqda.tables.layout import FileLayout, filled, is_rule
from stableqda.tables.numerals import join_parts
from stableqda.tables.phrases import counted, on_lines, quoted

_TOTALS = r"(?:grand |sub-?)?totals?|totale|totaal|totaux|gesamt|summe|somme|suma|sum"
_STATISTICS = (
    r"mean|average|avg|median|min(?:imum)?|max(?:imum)?|count|variance|moyenne|mittelwert"
    r"|sd|std|st(?:d|andard)?\W*dev(?:iation)?"
)
_SUMMARY = re.compile(rf"(?i)(?:{_TOTALS}|{_STATISTICS})\W*(?:\(.*\))?")
_FOOTER_ROWS = 12
Columns = list[pa.ChunkedArray]

_EMPTY = "empty row"
_TEXT = "title or note"
_REPEATED = "repeated heading"
_RULE = "ruled line"


def keep_data_rows(
    body: Body, dialect: Dialect, layout: FileLayout, blank: set[int] | None
) -> Grid:
    """The grid of the rows that are data.

    In a file to be scored, `blank` names the lines with nothing on them. Any other line that
    could be a row is one there, however little it holds.
    """
    columns, lines, ragged = body.columns, body.lines, body.ragged
    dropped: dict[str, dict[int, Row]] = defaultdict(dict)
    keep = ~(_empty_rows(columns) if blank is None else np.isin(lines, list(blank)))
    empty = lines[~keep].tolist()
    suspects = np.flatnonzero(_suspects(columns, layout) & keep)
    last_rows = np.flatnonzero(keep)[-_FOOTER_ROWS:]
    if _may_end_in_footer(columns, last_rows):
        suspects = np.union1d(suspects, last_rows)
    rows = dict(zip(lines[suspects].tolist(), _rows_at(columns, suspects), strict=True))
    for line, text in ragged.items():
        rows[line] = next((row for _, row in dialect.records([text])), [])

    in_footer = True
    mended: dict[int, Row] = {}
    short = []
    for line in sorted(rows, reverse=True):
        row = rows[line]
        kind = _kind(row, line, layout) or (
            _footer_kind(row, columns, layout) if in_footer else None
        )
        if blank is not None and line not in blank and _could_be_row(row, kind, layout):
            kind = None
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

    if len(dropped.get(_TEXT, ())) > max(_FOOTER_ROWS, len(lines)):
        raise InputError(
            f"Most lines, from line {min(dropped[_TEXT])} on, do not fit the columns of the first "
            "ones. Keep one table in the file, or choose the separator and the header line."
        )

    notes = list(layout.notes)
    if empty:
        notes.append(f"Skipped {counted(len(empty), _EMPTY)}: {on_lines(sorted(empty))}.")
    for kind, found in dropped.items():
        example = quoted(" ".join(found[min(found)]))
        notes.append(f"Skipped {on_lines(sorted(found))} as a {kind}: {example}.")
    if short:
        notes.append(f"The last cells are absent on {on_lines(short)}, and count as missing.")

    keep &= ~np.isin(lines, empty + [line for found in dropped.values() for line in found])
    if mended:
        added = (pa.array(cells) for cells in zip(*mended.values(), strict=True))
        columns = [
            join_parts([*old.chunks, new], body.decimal.mark)
            for old, new in zip(columns, added, strict=True)
        ]
        lines, keep = np.append(lines, list(mended)), np.append(keep, [True] * len(mended))
    order = np.flatnonzero(keep)
    if mended or not keep[: len(order)].all():
        order = order[np.argsort(lines[order], kind="stable")]
        return Grid(layout.names, columns, lines[order], body.decimal, notes, order, layout.nominal)
    if len(order) < len(keep):
        columns = [column[: len(order)] for column in columns]
    lines = lines[: len(order)]
    return Grid(layout.names, columns, lines, body.decimal, notes, nominal=layout.nominal)


def _could_be_row(row: Row, kind: str | None, layout: FileLayout) -> bool:
    """It has a cell for each column, or is an identifier with nothing after it."""
    if len(row) == len(layout.names):
        return kind not in (_REPEATED, _RULE)
    return kind == _TEXT and len(row) == 1 and " " not in row[0] and 0 not in layout.numeric


def _rows_at(columns: Columns, positions: Ints) -> list[Row]:
    if not len(positions):
        return []
    # Slicing first spares Arrow from joining every block.
    first, end = int(positions[0]), int(positions[-1]) + 1
    wanted = pa.array(positions - first)
    cells = [column[first:end].take(wanted).to_pylist() for column in columns]
    return [
        ["" if cell is None else str(cell).strip(BLANKS) for cell in row]
        for row in zip(*cells, strict=True)
    ]


def _may_end_in_footer(columns: Columns, last_rows: Ints) -> bool:
    """Only text can make a row a footer, and most columns of a large table have none."""
    texts = [column for column in columns if column.type == pa.string()]
    return any(any(map(is_word, row)) for row in _rows_at(texts, last_rows[-1:])) or not texts


def _is_empty(column: pa.ChunkedArray) -> Bools:
    return (pc.equal(column, "") if column.type == pa.string() else column.is_null()).to_numpy()


def _empty_rows(columns: Columns) -> Bools:
    empty = _is_empty(columns[0])
    for column in columns[1:]:
        if not empty.any():
            break
        empty = empty & _is_empty(column)
    return empty


def _suspects(columns: Columns, layout: FileLayout) -> Bools:
    """A cheap superset of the odd rows, so that only a few are looked at one by one."""
    suspects = np.ones(len(columns[0]), bool)
    for j in layout.numeric[:3]:
        if not suspects.any():
            break
        if columns[j].type == pa.string():
            numeric = pc.match_substring_regex(columns[j], "^[^A-Za-z]*[0-9][^A-Za-z]*$")
            suspects &= ~numeric.to_numpy() | pc.equal(columns[j], layout.names[j]).to_numpy()
        else:
            named = float(layout.names[j]) if re.fullmatch(PLAIN, layout.names[j]) else np.nan
            suspects &= pc.equal(columns[j], named).fill_null(True).to_numpy()
    if columns[0].type == pa.string():
        opening = f"^ *(?:{COMMENT}|(?i:sub-?total))"
        suspects |= pc.match_substring_regex(columns[0], opening).to_numpy()
    return suspects


def _words(row: Row) -> Row:
    return [cell.casefold() for cell in row if cell]


def _kind(row: Row, line: int, layout: FileLayout) -> str | None:
    """What a row is, if it is not data."""
    if not any(row):
        return _EMPTY
    words = _words(row)
    echoes = sum(
        is_word(cell) for cell, name in zip(row, layout.names, strict=False) if cell == name
    )
    if echoes > max(1, len(layout.names) / 2) or _repeats_numbered_header(row, layout):
        return _REPEATED
    for heading in map(_words, layout.headings):
        if words == heading:
            return _REPEATED
        if len(words) > 1 and sorted(words) == sorted(heading) and not any(map(is_number, row)):
            raise InputError(
                f"Line {line} repeats the header with the columns in another order. "
                "Put both parts of the table in the same order."
            )
    no_tag = 0 in layout.numeric or len(row) != len(layout.names)
    is_tag = not no_tag and re.match(r"#\S", row[0]) and filled(row) > 1
    if (is_comment(row) and not is_tag) or (no_tag and starts_like_comment(row[0])):
        return "comment"
    if is_rule(row):
        return _RULE
    if re.match("(?i)sub-?total", row[0]) and 0 in layout.numeric:
        return "summary row"
    first = next(j for j, cell in enumerate(row) if cell)
    in_margin = first == 0 and (len(row) < len(layout.names) or len(layout.names) > 2)
    if filled(row) == 1 and is_word(row[first]) and (in_margin or first in layout.numeric):
        return _TEXT
    return None


def _repeats_numbered_header(row: Row, layout: FileLayout) -> bool:
    return bool(layout.header) and [cell.removesuffix(".0") for cell in row] == layout.names


def _footer_kind(row: Row, columns: Columns, layout: FileLayout) -> str | None:
    """What a row with no data below it is, if it is not data."""
    first = next(j for j, cell in enumerate(row) if cell)
    for j, (cell, column) in enumerate(zip(row, columns, strict=False)):
        if _SUMMARY.fullmatch(cell) and (j == first or j not in layout.numeric):
            # "Average" can also be a class, but then other rows have it.
            uses = column.type == pa.string() and pc.sum(pc.match_substring(column, cell)).as_py()
            if (uses or 0) <= 1 and not _is_named_like_summary(cell, row, columns, layout):
                return "summary row"
    cells = [row[j] for j in layout.numeric if j < len(row)]
    sparse = filled(row) <= len(layout.names) / 2 or len(row) < len(layout.names)
    if sparse and is_word(row[first]):
        if first in layout.numeric or row[first].endswith(":"):
            return _TEXT
        if any(map(is_word, cells)) and not any(map(is_number, cells)):
            return _TEXT
    return None


def _is_named_like_summary(word: str, row: Row, columns: Columns, layout: FileLayout) -> bool:
    """Whether the row is that of someone called Max or Min, whose values are no extremes."""
    extreme = {"max": np.nanmax, "min": np.nanmin}.get(word.lower())
    if not extreme or filled(row) < len(columns):
        return False
    misses = []
    for j in layout.numeric[:5]:
        values = pd.to_numeric(columns[j].to_numpy(), errors="coerce")[:-_FOOTER_ROWS]
        if re.fullmatch(PLAIN, row[j]) and not np.isnan(values).all():
            shortfall = extreme([extreme(values), float(row[j])]) - float(row[j])
            misses.append(abs(shortfall) > 0.05 * np.nanstd(values))
    return any(misses)


def _mend(row: Row, line: int, dialect: Dialect, layout: FileLayout) -> Row:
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
