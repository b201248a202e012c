"""Which separator splits a text's lines into cells."""

import csv
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from stableqda.errors import InputError
from stableqda.tables.cells import BLANKS, is_comment, is_number, is_word, usual_width

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "vertical bar", " ": "spaces"}
_TOKEN = re.compile(r'"[^"]*"|[^ \t\r\n]+')
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")

Row = list[str]


@dataclass(frozen=True)
class Dialect:
    """`aligned` splits a line of columns that are set apart by runs of spaces."""

    separator: str
    quote: str = '"'
    aligned: Callable[[str], Row] | None = None

    def records(self, lines: Iterable[str]) -> Iterator[tuple[int, Row]]:
        """Each record's first line, from 1, and its trimmed cells."""
        if self.aligned:
            for number, line in enumerate(lines, 1):
                yield number, [cell.strip(BLANKS + '"') for cell in self.aligned(line)]
            return
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            skipinitialspace=self.separator != " ",
        )
        number = 1
        try:
            for cells in reader:
                yield number, [cell.strip(BLANKS) for cell in cells]
                number = reader.line_num + 1
        except csv.Error as error:
            raise unclosed_quote(number) from error


def unclosed_quote(line: int) -> InputError:
    return InputError(
        f"Line {line} has a cell that does not end, as when a quotation mark is never closed. "
        "Close or remove the mark."
    )


def guess_dialect(lines: list[str], separator: str | None) -> Dialect:
    """The dialect under which the lines are most alike and hold the most numbers."""
    if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n\0'):
        raise InputError("The separator must be one character, such as a comma or a semicolon.")
    text = "".join(lines)
    single_quoted = '"' not in text and re.search(r"(?m)(^|[,;\t])'[^'\n]*'([,;\t]|\r?$)", text)
    quote = "'" if single_quoted else '"'
    marks = [separator] if separator else [mark for mark in SEPARATORS if mark in text] or [","]
    candidates = [Dialect(mark, quote) for mark in marks if mark != " "]
    if " " in marks:
        if re.search(r"(?m)  |\t|^ | \r?$", text) is None:
            candidates.append(Dialect(" ", quote))
        splitters = (_TOKEN.findall, _at_wide_gaps, _by_position(lines), _joining_words)
        candidates += [Dialect(" ", quote, splitter) for splitter in splitters]
    if len(candidates) == 1:
        return candidates[0]
    return max(candidates, key=lambda dialect: _merit(dialect, lines))


def _merit(dialect: Dialect, lines: list[str]) -> float:
    try:
        rows = [row for _, row in dialect.records(lines) if any(row) and not is_comment(row)]
    except InputError:
        return 0.0
    split_rows = [row for row in rows if len(row) > 1]
    if not split_rows:
        return 0.0
    width = usual_width(split_rows)
    alike = sum(len(row) == width for row in rows)
    cells = [cell for row in [row for row in rows if len(row) == width][-8:] for cell in row[:40]]
    numbers = sum(map(is_number, cells)) / max(1, sum(map(bool, cells)))
    merit = alike / len(rows) * (0.2 + numbers)
    first = next(
        (i for i, row in enumerate(rows) if len(row) == width and any(map(is_number, row))), 0
    )
    if first and len(rows[first - 1]) != width:
        merit *= 0.7  # the line above the data does not split in the same way
    if dialect.separator != " " and _are_names(next(row for row in rows if len(row) == width)):
        merit *= 3  # or, in a table of text, splitting "1,5" in two would win by its numbers
    return merit * {" ": 0.8, ",": 0.99}.get(dialect.separator, 1.0)  # these occur in cells too


def _are_names(row: Row) -> bool:
    """Whether it reads as a header that has been split all the way."""
    text = " ".join(row)
    return not (re.search(r"[,;\t|]", text) or any(map(is_number, text.split())))


def _at_wide_gaps(line: str) -> Row:
    return _WIDE_GAP.split(line.strip())


def _joining_words(line: str) -> Row:
    """Split at every space, except between the words of a line that has numbers."""
    tokens = _TOKEN.findall(line)
    if not any(map(is_number, tokens)):
        return tokens
    cells: Row = []
    for words, group in groupby(tokens, is_word):
        run = list(group)
        cells += [" ".join(run)] if words else run
    return cells


def _by_position(lines: list[str]) -> Callable[[str], Row]:
    """A splitter for fixed-width columns, which may have empty cells and spaces inside cells."""
    counts = [sum(map(is_number, line.split()[:40])) for line in lines]
    usual = median(counts)
    first = next(i for i, count in enumerate(counts) if count >= 0.6 * usual)
    body = [line for line, count in zip(lines, counts, strict=True) if count >= 0.6 * usual]
    inked = bytearray(max(map(len, lines)))
    for line in [lines[max(first - 1, 0)], *body]:
        for token in _TOKEN.finditer(line):
            inked[token.start() : token.end()] = b"x" * len(token[0])
    header = lines[first - 1] if first and not counts[first - 1] else ""

    def cells_in(run: re.Match[bytes]) -> Row:
        return [line[run.start() : run.end()].strip() for line in body]

    stretches = list(re.finditer(b"x+", inked))
    ends = sum(any(line[run.end() - 1 : run.end()].strip() for line in body) for run in stretches)
    begins = sum(any(line[run.start() :][:1].strip() for line in body) for run in stretches)
    right_aligned = ends > begins

    def one_column(*runs: re.Match[bytes]) -> bool:
        """Whether two stretches are the words of one name, or of the labels under one name."""
        if runs[1].start() - runs[0].end() > 1:
            return False
        if not all(any(cells_in(run)) for run in runs):
            return not any(cells_in(runs[0] if right_aligned else runs[1]))
        unnamed = header and not all(header[run.start() : run.end()].strip() for run in runs)
        words = not any(is_number(cell) for run in runs for cell in cells_in(run))
        return bool(unnamed) and words

    starts = [right.start() for left, right in pairwise(stretches) if not one_column(left, right)]

    def split(line: str) -> Row:
        cells: list[Row] = [[] for _ in range(len(starts) + 1)]
        for token in _TOKEN.finditer(line):
            cells[bisect(starts, token.end() - 1)].append(token[0])
        return [" ".join(cell) for cell in cells]

    return split
