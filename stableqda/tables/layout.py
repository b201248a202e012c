"""Where the header and the data are, judged from a file's first records."""

import re
from dataclasses import dataclass
from itertools import pairwise

from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.cells import is_comment, is_number, is_word, tidy, usual_width
from stableqda.tables.declarations import orange_declarations, refuse_sparse_arff, weka_declarations
from stableqda.tables.dialect import Row
from stableqda.tables.names import LABEL_NAME, ROW_NAMES
from stableqda.tables.phrases import on_lines, quoted

NO_ROWS = "The file has no rows of data. Check that the export finished, and save it again."


@dataclass(frozen=True)
class FileLayout:
    names: Row  # one for each cell of a row; empty where the file gives none
    header: int  # its line, or 0
    first_line: int  # of the data
    numeric: list[int]  # columns that start out as numbers, the fullest first
    headings: list[Row]  # the header and the lines around it, which may come again
    notes: list[str]
    nominal: frozenset[str]  # the columns that the file declares to be categories


def is_rule(row: Row) -> bool:
    """A line of dashes, as under the header of a printed table."""
    return re.fullmatch(r"[-=_+:|]*[-=_]{3}[-=_+:|]*", "".join(row)) is not None and any(
        len(cell) > 2 for cell in row
    )


def filled(row: Row) -> int:
    return len(row) - row.count("")


class _Shape:
    """What the ordinary rows of a sample look like."""

    def __init__(self, rows: list[Row]) -> None:
        plain = [row for row in rows if not is_comment(row)] or rows
        body = [row for row in plain if len(row) > 1 and any(map(is_number, row))] or plain
        self.width = usual_width(body)
        body = [row for row in body if len(row) == self.width]
        self.body = body[1:] or body
        some = self.body[-max(5, 600 // self.width) :]
        self.columns = list(zip(*self.body, strict=True))
        self.used = sum(map(any, self.columns))
        counts = {}
        for j, column in enumerate(zip(*some, strict=True)):
            numbers = sum(map(is_number, column))
            if numbers == len(column) or numbers > sum(map(is_word, column)):
                counts[j] = numbers
        self.numeric = sorted(counts, key=lambda j: (-counts[j], j == 0))
        self.categories = [
            j
            for j, column in enumerate(self.columns)
            if j not in counts and any(column) and len(set(column)) <= max(1, len(column) / 2)
        ]

    def _tally(self, row: Row) -> tuple[int, int]:
        cells = [row[j] for j in self.numeric[:50] if j < len(row)]
        return sum(map(is_number, cells)), sum(map(is_word, cells))

    def _has_known_category(self, row: Row) -> bool:
        return len(row) == self.width and any(
            row[j] and self.columns[j].count(row[j]) > (row in self.body) for j in self.categories
        )

    def is_data(self, row: Row) -> bool:
        if is_comment(row) or is_rule(row):
            return False
        numbers, words = self._tally(row)
        if self._has_known_category(row) and (numbers or words <= 1):
            return True
        return numbers > words and filled(row) > self.used / 2

    def is_heading(self, row: Row) -> bool:
        """Has words where the data has numbers, across most of the table's width."""
        numbers, words = self._tally(row)
        wide = filled(row) >= self.used / 2 and filled(row) >= min(2, self.used)
        if len(row) == self.width - 1:  # its names may belong one column further right
            words = max(words, self._tally(["", *row])[1])
        return wide and words >= max(numbers, 1) and not self.is_data(row) and not is_rule(row)

    def names_its_numbers(self, row: Row) -> bool:
        """Whether a first row has, above every column of numbers, a name that is nowhere else."""
        return len(row) == self.width and all(
            row[j].isalpha() and is_word(row[j]) and row[j] not in self.columns[j]
            for j in self.numeric
        )

    def names_by_number(self, row: Row) -> bool:
        """Whether a first row of numbers, such as years or wavelengths, names the columns."""
        if len(row) != self.width or self._has_known_category(row) or len(self.body) < 3:
            return False
        cells = [row[j] for j in sorted(self.numeric)]
        values = [float(c.replace(",", ".")) for c in cells if re.fullmatch(r"\d+([.,]\d+)?", c)]
        steps = {round(b - a, 6) for a, b in pairwise(values)}
        ordered = bool(steps) and (min(steps) > 0 or max(steps) < 0)
        even = steps == {1} or (ordered and len(steps) == 1 and len(values) > 2)
        worded = any(map(is_word, cells))
        if self.categories:
            labelled = any(LABEL_NAME.fullmatch(row[j]) for j in self.categories)
            return labelled or worded or even or (ordered and len(values) > 3)
        if worded:
            return even or any(map(LABEL_NAME.fullmatch, cells))
        # 1, 2, 3 is a likely row of counts, but not of measurements or of many columns.
        measured = any("." in cell or "," in cell for cell in self.body[0])
        first = int(row[0] == "1" and (measured or len(row) > 5))
        counts_up = [cell for cell in row if cell] == [str(first + j) for j in range(filled(row))]
        return counts_up and filled(row) > 2 and row not in self.body


def find_layout(records: list[tuple[int, Row]], header: int | None) -> FileLayout:
    """`header` is the line of the column names, 0 for none, or None to guess."""
    every_line = [line for line, _ in records]
    records = [(line, row) for line, row in records if any(row)]
    if not records:
        raise InputError(NO_ROWS)
    lines, rows = [line for line, _ in records], [row for _, row in records]
    if header and header not in lines:
        raise InputError(f"Line {header} is empty or too far down. Choose another header line.")
    shape = _Shape(rows[lines.index(header) + 1 :] or rows if header else rows)
    limits.check_columns(shape.used)
    refuse_sparse_arff(rows)
    orange_rows, nominal = orange_declarations(rows)
    if header:
        at: int | None = lines.index(header)
    elif orange_rows and header is None:
        at = 0
    else:
        at = _find_header(rows, lines, shape) if header is None else None

    if at is None:
        start = next((i for i, row in enumerate(rows) if _could_be_data(row, shape)), 0)
        (names, nominal), notes = weka_declarations(rows), []
        if len(names) != shape.width:
            names, notes = [""] * shape.width, ["No header: the columns are named by position."]
    else:
        start = max(at + 1, orange_rows)
        while start < len(rows) and (is_rule(rows[start]) or _is_units(rows[start], shape)):
            start += 1
        names, notes = _names(rows[at], lines[at], shape)
    if start == len(rows):
        raise InputError(NO_ROWS)
    above = start if at is None else at
    if above:
        notes.append(f"Skipped {on_lines(lines[:above])}, above the table: {_shown(rows[0])}.")
    if start > above + 1:
        notes.append(
            f"Skipped {on_lines(lines[above + 1 : start])}, under the header, as units or a "
            f"second heading: {_shown(rows[above + 1])}."
        )
    header_line = 0 if at is None else lines[at]
    # The rows start straight under the headings, even if the first of them is empty.
    first_line = every_line[every_line.index(lines[start - 1]) + 1] if header_line else lines[start]
    return FileLayout(names, header_line, first_line, shape.numeric, rows[:start], notes, nominal)


def _shown(row: Row) -> str:
    return quoted(" ".join(row))


def _could_be_data(row: Row, shape: _Shape) -> bool:
    if is_comment(row):
        return False
    whole = len(row) == shape.width and filled(row) >= min(2, shape.used)
    return (whole and not is_rule(row)) or shape.is_data(row)


def _is_units(row: Row, shape: _Shape) -> bool:
    cells = [row[j] for j in shape.numeric if j < len(row)]
    numbers, words = sum(map(is_number, cells)), sum(map(is_word, cells))
    return (words > numbers or ("-" in cells and not numbers)) and not shape.is_data(row)


def _find_header(rows: list[Row], lines: list[int], shape: _Shape) -> int | None:
    if not shape.numeric:
        return next((i for i, row in enumerate(rows) if _could_be_data(row, shape)), None)
    # Details of an export, such as "Rows, 150", can look like data, but a header follows them.
    starts = (
        i
        for i, row in enumerate(rows)
        if shape.is_data(row)
        and not any(
            shape.is_heading(later) and later not in rows[:i] and shape.is_data(after)
            for later, after in pairwise(rows[i + 1 : i + 5])
        )
    )
    start = next(starts, len(rows))
    headings = [i for i in range(start) if shape.is_heading(rows[i])]
    # A comment names the columns only if it is the last line above them, and fits them.
    headings = [
        i
        for i in headings
        if not is_comment(rows[i])
        or (i == start - 1 and len(_uncommented(rows[i], shape)) == shape.width)
    ]
    fitting = [i for i in headings if abs(filled(rows[i]) - shape.used) <= 1]
    if not fitting and start < len(rows):
        first = rows[start]  # taken for data, as when a column has the name of one of its values
        if shape.names_by_number(first) or shape.names_its_numbers(first):
            return start

    def rank(i: int) -> tuple[int, bool, bool]:
        names = min(len(set(rows[i]) - {""}), shape.used)
        adjoins = start < len(rows) and lines[start] - lines[i] == start - i
        return names - (len(rows[i]) > shape.width + 1), not is_comment(rows[i]), adjoins

    if not headings and start and len(rows[start - 1]) == shape.width:
        above = rows[start - 1]  # names that are mostly empty, or that read as missing marks
        if filled(above) > 1 and not is_rule(above) and not any(map(is_number, above)):
            return start - 1
    return max(headings, key=rank, default=None)


def _uncommented(row: Row, shape: _Shape) -> Row:
    is_name = len(row) == shape.width and re.match(r"#$|# of |%", row[0])  # as in "% fat"
    if is_name or not is_comment(row):
        return row
    first = row[0].lstrip("#/% ")
    return [first, *row[1:]] if first else row[1:]


def _names(row: Row, line: int, shape: _Shape) -> tuple[Row, list[str]]:
    names = [tidy(name) for name in _uncommented(row, shape)]
    while len(names) > shape.width and not names[-1]:
        names.pop()
    needed = max((j + 1 for j, column in enumerate(shape.columns) if any(column)), default=0)
    if len(names) == needed == shape.width - 1 and not names[-1]:
        names.pop()  # every line ends in a separator, so this is no name
    if len(names) >= needed:
        return names + [""] * (shape.width - len(names)), []
    first = shape.columns[0]
    measured = any(is_number(cell) and not re.fullmatch(r"\d+(\.0)?", cell) for cell in first)
    if len(names) == needed - 1 and len(set(first)) == len(first) and not measured:
        note = "The header is one name short, so the first column is taken as row names."
        return [ROW_NAMES, *names] + [""] * (shape.width - needed), [note]
    raise InputError(
        f"The header on line {line} has {len(names)} names, but the rows have {needed} cells, as "
        f"in {quoted(' | '.join(shape.body[0]), 60)}. Name every column and put quotes around "
        "values that contain the separator, or read the file with no header."
    )
