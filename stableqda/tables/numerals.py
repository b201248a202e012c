"""Turning a column of text into numbers, however they are spelled."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stableqda.core.arrays import Bools, Floats
from stableqda.tables.cells import MINUS, MISSING, MONEY_ZERO, PLAIN, SPELLING, UNIT
from stableqda.tables.decimal_mark import OTHER_MARK, DecimalMark, clear_winner, count_votes
from stableqda.tables.limits import MAX_CLASSES
from stableqda.tables.phrases import counted, quoted
from stableqda.tables.raw_text import contains, swap_byte

_MISSING = pa.array(sorted(MISSING))
# Arrow matches these by letter case while it parses.
COMMON_MISSING = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "?", "#N/A"]
_BOUND = r"(?:[<>]=?|[≤≥])\s*"
_SHARES = {"%": 100, "‰": 1000}
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋％", "0123456789.,-+%")


@dataclass
class Numerals:
    values: Floats  # NaN where a cell is not a number
    marked: Bools | None = None  # holds a mark for a missing value
    stray: Bools | None = None  # holds something else that is not a number
    ambiguous: Bools | None = None  # needs a decimal mark that nothing settles
    remarks: list[str] = field(default_factory=list)


def _flags(array: pa.Array) -> Bools:
    return array.fill_null(False).to_numpy(zero_copy_only=False)


def _spelled(cells: pa.Array, pattern: str) -> Bools:
    return _flags(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def _floats(cells: pa.Array) -> Floats:
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def parse_plain(cells: pa.Array, mark: str | None) -> pa.Array | None:
    """The fast path: bare numbers with the file's decimal mark, or None if there is more."""
    if mark != "." and contains(cells, b"." if mark else b".,"):
        return None
    if mark == ",":
        cells = swap_byte(cells, b",", b".")
    try:
        if len(cells) > 1000:
            cells[:16].cast(pa.float64())  # a failing cast is slow, so let it fail early
        return cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def _parse_part(cells: pa.Array, mark: str | None) -> pa.Array | None:
    """As the CSV parser reads floats: bare numbers, spaces and the common missing marks."""
    if (values := parse_plain(cells, mark)) is not None:
        return values
    cells = pc.ascii_trim_whitespace(cells)
    return parse_plain(pc.if_else(pc.is_in(cells, pa.array(COMMON_MISSING)), None, cells), mark)


def has_leading_zeros(cells: pa.Array) -> bool:
    padded = cells.filter(pc.starts_with(cells, "0"))
    return any(len(cell) > 1 and cell.isdecimal() for cell in padded.unique().to_pylist())


def is_measurement(cells: pa.Array, mark: str) -> bool:
    """Whether nothing is lost with the text of these cells: they are no label, and no code."""
    if len(cells.unique()) <= MAX_CLASSES + 1 or _parse_part(cells, mark) is None:
        return False
    if contains(cells, mark.encode()):
        return True
    return pc.max(pc.binary_length(cells)).as_py() < 16 and not has_leading_zeros(cells)


def join_parts(parts: list[pa.Array], mark: str | None) -> pa.ChunkedArray:
    """One column from parts of floats and of text: floats if all can be, or else text."""
    if any(part.type != pa.string() for part in parts):
        floats = [_parse_part(p, mark) if p.type == pa.string() else p for p in parts]
        if all(part is not None for part in floats):
            return pa.chunked_array(floats)
        # The shortest spelling of a float reads back as the same float.
        parts = [p if p.type == pa.string() else _spell(p, mark) for p in parts]
    return pa.chunked_array(parts, pa.string())


def _spell(values: pa.Array, mark: str | None) -> pa.Array:
    cells = values.cast(pa.string()).fill_null("")
    return swap_byte(cells, b".", b",") if mark == "," else cells


def parse_numerals(cells: pa.Array, decimal: DecimalMark) -> Numerals:
    """Numbers from trimmed cells, with missing marks, signs, units and either decimal mark."""
    if contains(cells, b"\xef"):  # the first byte of a full-width character
        cells = pa.array([cell and cell.translate(_FULL_WIDTH) for cell in cells.to_pylist()])
    marked = _flags(pc.is_in(pc.ascii_lower(cells), _MISSING))
    if marked.any():
        cells = pc.if_else(marked, None, cells)
    if (plain := parse_plain(cells, decimal.mark)) is not None:
        return Numerals(_floats(plain), marked)

    if contains(cells, b"-"):
        cells = pc.if_else(_spelled(cells, MONEY_ZERO), "0", cells)
    # Only the cells that are not bare numbers need the slow patterns.
    bare = _spelled(cells, PLAIN if decimal.mark == "." else r"[-+]?(?:[0-9]+|(?i:inf|infinity))")
    rest = _flags(cells.is_valid()) & ~bare
    values = np.full(len(cells), np.nan)
    values[bare] = _floats(cells.filter(bare))
    points = count_votes(cells.filter(bare)[:200].to_pylist())["."]
    bounds = _spelled(cells, f"{_BOUND}.*") & rest
    # Without numbers beside them, <30 and >=30 are the names of two categories.
    if has_bounds := bounds.any() and len(cells.filter(~bounds).drop_null().unique()) > 2:
        example = cells.filter(bounds)[0].as_py()
        cells = pc.replace_substring_regex(cells, f"^{_BOUND}", "")
    values[rest], unsettled, remarks = _parse_dressed(cells.filter(rest), decimal, points)
    if has_bounds and (n_bounds := (bounds & ~np.isnan(values)).sum()):
        remarks.append(f"{counted(n_bounds, 'value')} such as {quoted(example)} read as the bound")
    for sign, whole in _SHARES.items():
        if contains(cells, sign.encode()[-1:]):
            remarks += _as_shares(values, _flags(pc.match_substring(cells, sign)), sign, whole)
    ambiguous = np.zeros(len(cells), bool)
    ambiguous[rest] = unsettled
    return Numerals(values, marked, rest & np.isnan(values), ambiguous, remarks)


def _as_shares(values: Floats, signed: Bools, sign: str, whole: int) -> list[str]:
    """Turn 27% into 0.27, as a workbook stores it, in place. Returns a remark on what was done."""
    sizes = np.abs(values)
    with_sign, without = sizes[signed & (sizes > 0)], sizes[~signed & (sizes > 0)]
    if not len(with_sign):
        return []
    # Beside 27%, a bare 30 has lost its sign, and a bare 0.3 is a share already.
    if len(without) and np.median(without) > np.median(with_sign) / np.sqrt(whole):
        if len(without) > len(with_sign):
            return [f"{sign} was removed from the few values that have it"]
        signed = np.ones_like(signed)
    values[signed] /= whole
    return [f"27{sign} is read as {27 / whole}, as a spreadsheet stores it"]


def _parse_dressed(
    cells: pa.Array, decimal: DecimalMark, points: int
) -> tuple[Floats, Bools, list[str]]:
    """The values, the cells left ambiguous, and remarks. `points` are other cells' votes."""
    fits = {mark: _spelled(cells, pattern) for mark, pattern in SPELLING.items()}
    only = {mark: fits[mark] & ~fits[OTHER_MARK[mark]] for mark in fits}
    votes = Counter({".": int(only["."].sum()) + points, ",": int(only[","].sum())})
    mark = decimal.mark
    if not decimal.forced:  # a column may have its own mark
        mark = clear_winner(votes, least=3 if mark else 1) or mark
    ambiguous = np.zeros(len(cells), bool)
    if mark is None:
        ambiguous = fits["."] & fits[","] & _spelled(cells, ".*[0-9][.,][0-9].*")
        mark = "."

    values = np.full(len(cells), np.nan)
    remarks = []
    other = OTHER_MARK[mark]
    for used, rows in ((mark, fits[mark]), (other, only[other] & (not decimal.forced))):
        if not rows.any():
            continue
        chosen = cells.filter(rows)
        digits = pc.replace_substring_regex(chosen, r"^[^0-9.,]*(?:kr\.\s*)?|[^0-9]+$", "")
        if _spelled(digits, rf".*[^-+0-9eE{used}].*").any():
            digits = pc.replace_substring_regex(digits, f"[^-+0-9eE{used}]", "")
            remarks.append("thousands marks were removed")
        negative = _spelled(chosen, rf"[^0-9]*(?:{MINUS}|\().*|.*[0-9.,]-[^0-9]*")
        values[rows] = _floats(pc.replace_substring(digits, ",", ".")) * np.where(negative, -1, 1)
        if decimal.mark and used != decimal.mark:
            remarks.append(f'some values have "{used}" as their decimal mark')
        if contains(chosen, b"("):
            remarks.append("values in brackets are negative")
        signs = pc.unique(pc.replace_substring_regex(chosen, r"[-+0-9.,()\s]+", "")).to_pylist()
        if units := sorted({u for text in signs for u in re.findall(UNIT, text)} - set(_SHARES)):
            remarks.append(f"{' and '.join(units)} was removed, leaving the number as written")
    return values, ambiguous, list(dict.fromkeys(remarks))
