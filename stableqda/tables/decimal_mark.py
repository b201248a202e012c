"""Whether a file writes one and a half as 1.5 or as 1,5."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa

from stableqda.tables.cells import BLANKS, SPELLING

OTHER_MARK = {".": ",", ",": "."}
_POINT, _COMMA = re.compile(SPELLING["."]), re.compile(SPELLING[","])
_ENOUGH_VOTES = 50
_MOST_CELLS = 100_000


@dataclass(frozen=True)
class DecimalMark:
    """The file's decimal mark, None if its numbers leave it open; `forced` if the user chose."""

    mark: str | None
    forced: bool = False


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
    texts = [column for column in columns if column.type == pa.string()][:200]
    votes: Counter[str] = Counter()
    start, end = 0, 4
    while texts and start < min(len(texts[0]), _MOST_CELLS / len(texts)):
        votes += count_votes(cell for column in texts for cell in column[start:end].to_pylist())
        if clear_winner(votes, least=_ENOUGH_VOTES):
            break
        start, end = end, 2 * end
    if mark := clear_winner(votes):
        return DecimalMark(mark)
    # Where commas separate cells they are hardly decimal marks too. With semicolons either mark
    # is common; elsewhere 1.234 is taken at its word, and only 1,234 is in doubt.
    in_doubt = separator == ";" or (separator != "," and votes["doubt"] + votes[","] > 0)
    return DecimalMark(None if in_doubt else ".")
