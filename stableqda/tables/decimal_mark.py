"""Whether a file writes one and a half as 1.5 or as 1,5."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from stableqda.tables.cells import BLANKS, SPELLING
from stableqda.tables.raw_text import contains

OTHER_MARK = {".": ",", ",": "."}
_POINT, _COMMA = re.compile(SPELLING["."]), re.compile(SPELLING[","])
_ENOUGH_VOTES = 50
_MOST_CELLS = 100_000
_SETTLED = r"\d[.,](?:\d{0,2}(?:\D|$)|\d{4}|\d+[.,eE])|(?:^|\D)(?:0\d*)?[.,]\d|\d{4}"
_HUNDREDS = r"^[^.,\pL\d]*[1-9]\d\d[^.,\pL\d]*$"
_FEWEST_HUNDREDS = 3  # one or two, such as 999, may be codes among decimals


@dataclass(frozen=True)
class DecimalMark:
    """The file's decimal mark, None if its numbers leave it open; `forced` if the user chose."""

    mark: str | None
    forced: bool = False
    disputed: bool = False  # some numbers have the other mark


def count_votes(cells: Iterable[str | None]) -> Counter[str]:
    """By mark, the cells that are numbers under it alone. Those like 1,234 count as "doubt"."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if cell and ("." in cell or "," in cell):
            point, comma = (bool(form.fullmatch(cell.strip(BLANKS))) for form in (_POINT, _COMMA))
            if point != comma:
                votes["." if point else ","] += 1
            elif point and "," in cell:
                votes["doubt"] += 1
    return votes


def clear_winner(votes: Counter[str], least: int = 1) -> str | None:
    mark = max(OTHER_MARK, key=votes.__getitem__)
    return mark if votes[mark] >= max(least, 4 * votes[OTHER_MARK[mark]]) else None


def guess_decimal_mark(
    columns: Sequence[pa.Array], separator: str | None, chosen: str | None
) -> DecimalMark:
    if chosen:
        return DecimalMark(chosen, forced=True)
    marked = (c for c in columns if c.type == pa.string() and contains(c, b".,"))
    texts = list(islice(marked, 200))
    votes: Counter[str] = Counter()
    start, end = 0, 4
    while texts and start < min(len(texts[0]), _MOST_CELLS / len(texts)):
        votes += count_votes(cell for column in texts for cell in column[start:end].to_pylist())
        if clear_winner(votes, least=_ENOUGH_VOTES):
            break
        start, end = end, 2 * end
    if not votes["."] + votes[","] and separator != ",":
        doubts = ((cells, _doubtful_mark(cells)) for cells in texts)
        votes.update(OTHER_MARK[mark] for cells, mark in doubts if mark and _has_hundreds(cells))
    disputed = bool(votes["."] and votes[","])
    if mark := clear_winner(votes):
        return DecimalMark(mark, disputed=disputed)
    # Where commas separate cells they are hardly decimal marks too. With semicolons either mark
    # is common; elsewhere 1.234 is taken at its word, and only 1,234 is in doubt.
    in_doubt = separator == ";" or (separator != "," and votes["doubt"] + votes[","] > 0)
    return DecimalMark(None if in_doubt else ".", disputed=disputed)


def column_mark(cells: pa.Array, decimal: DecimalMark) -> tuple[DecimalMark, list[str]]:
    """The decimal mark for one column, with a remark if its numbers can be read either way."""
    written = decimal.mark and not decimal.forced and _doubtful_mark(cells)
    if not written:
        return decimal, []
    if _has_hundreds(cells):
        decimal = replace(decimal, mark=OTHER_MARK[written])
    is_decimal = written == decimal.mark
    if is_decimal and not decimal.disputed:
        return decimal, []
    meaning = "a little over 1" if is_decimal else "1234"
    return decimal, [f"numbers such as 1{written}234 allow two readings, and are read as {meaning}"]


def _doubtful_mark(cells: pa.Array) -> str | None:
    """The mark of a column whose numbers are all like 950 or 4.451."""
    if any(cell and re.search(_SETTLED, cell) for cell in cells[:2].to_pylist()):
        return None
    marks = [mark for mark in OTHER_MARK if contains(cells, mark.encode())]
    if len(marks) != 1 or not _matching(cells, r"\d[.,]\d{3}").true_count:
        return None
    return None if _matching(cells, _SETTLED).true_count else marks[0]


def _has_hundreds(cells: pa.Array) -> bool:
    """Whole numbers such as 950 beside 4.451 show that the mark groups thousands."""
    return len(cells.filter(_matching(cells, _HUNDREDS)).unique()) >= _FEWEST_HUNDREDS


def _matching(cells: pa.Array, pattern: str) -> pa.BooleanArray:
    flags = pc.match_substring_regex(cells, pattern)
    return flags.combine_chunks() if isinstance(flags, pa.ChunkedArray) else flags
