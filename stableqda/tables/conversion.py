"""What one column of a grid holds: numbers, text, or both readings."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stableqda.core.arrays import Floats, Ints
from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.cells import BLANKS, is_number, is_word
from stableqda.tables.decimal_mark import DecimalMark, column_mark
from stableqda.tables.numerals import Numerals, has_leading_zeros, parse_numerals, parse_plain
from stableqda.tables.phrases import counted, named, on_lines, quoted
from stableqda.tables.raw_text import contains

MANY_ROWS = 20_000
_STRAY_SHARE = 0.05  # with more text than this, a column is not one of numbers
_FEW_WORDS = 3
_MANY_NUMBERS = 20
_EXACT = 2**53  # floats hold every whole number below this
_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)  # pandas 2 makes "str" of a gap "None"
_TRUTH = {"true": 1.0, "false": 0.0, "wahr": 1.0, "falsch": 0.0, "vrai": 1.0, "faux": 0.0}


@dataclass
class Converted:
    """A column's values and its other readings, as `Table` describes them."""

    values: np.ndarray | pd.api.extensions.ExtensionArray
    typed: pd.Categorical | None = None
    coded: Floats | None = None
    remarks: list[str] = field(default_factory=list)
    partly: Floats | None = None
    strays: dict[int, str] | None = None


def convert(
    parts: pa.ChunkedArray, name: str, decimal: DecimalMark, lines: Ints, gaps: Sequence[str]
) -> Converted | None:
    """A column's meaning, or None if it is empty. `gaps` are the user's marks for a gap."""
    if gaps:
        parts = _without_marks(parts, gaps)
    if parts.null_count == len(parts):
        return None
    if parts.type != pa.string():
        return _already_numbers(parts)
    cells = parts.chunk(0) if parts.num_chunks == 1 else parts.combine_chunks()
    decimal, doubts = column_mark(cells, decimal)
    column = _from_text(cells, name, decimal, lines)
    if column and isinstance(column.values, np.ndarray):
        column.remarks += doubts
    return column


def _without_marks(parts: pa.ChunkedArray, gaps: Sequence[str]) -> pa.ChunkedArray:
    """The cells, emptied where they hold a mark in any letter case, or its number."""
    numbers = pd.to_numeric([mark.replace(",", ".") for mark in gaps], errors="coerce")
    marks = [mark.strip(BLANKS).lower() for mark in gaps]
    marks += [f"{number:.15g}" for number in numbers if np.isfinite(number)]
    text = pc.utf8_lower(pc.utf8_trim(parts.cast(pa.string()), BLANKS))
    text = pc.replace_substring_regex(text, r"^(-?\d+)[.,]0{1,2}$", r"\1")
    return pc.if_else(pc.is_in(text, pa.array(marks)), None, parts)


def _from_text(cells: pa.Array, name: str, decimal: DecimalMark, lines: Ints) -> Converted | None:
    if len(cells) > MANY_ROWS and (column := _by_distinct_value(cells, decimal, lines)):
        return column
    if (plain := parse_plain(cells, decimal.mark)) is not None:
        values = plain.to_numpy(zero_copy_only=False)
        if not np.isnan(values).any():
            return _numeric(cells, Numerals(values), lines)

    cells = pc.utf8_trim(cells, BLANKS)
    if (blank := pc.equal(cells, "")).true_count:
        cells = pc.if_else(blank, None, cells)
    present = cells.drop_null()
    if not len(present):
        return None
    sample = present.take(np.linspace(0, len(present) - 1, min(len(present), 50), dtype=int))
    words, numbers = (sum(map(test, sample.to_pylist())) for test in (is_word, is_number))
    if words > numbers + 2 and numbers < 3:
        return _text(cells)

    numerals = parse_numerals(cells, decimal)
    found = numerals.values[~np.isnan(numerals.values)]
    strays = np.flatnonzero(False if numerals.stray is None else numerals.stray)
    if not len(found):
        return _text(cells)
    by_line = dict(zip(lines[strays].tolist(), cells.take(strays).to_pylist(), strict=True))
    if not _are_gaps(list(by_line.values()), found):
        column = replace(_text(cells), partly=numerals.values, strays=by_line)
        if len(found) > len(strays):
            column.remarks.append(f"kept as text, since {_strays(cells, strays, lines)}")
        return column
    if numerals.ambiguous is not None and numerals.ambiguous.any():
        row = int(numerals.ambiguous.argmax())
        raise InputError(
            f"Line {lines[row]}, column {quoted(name)}: {quoted(cells[row].as_py())} may have a "
            "decimal mark or a thousands mark, and no other number settles which. Choose the "
            "decimal mark, or save the numbers without thousands marks."
        )
    return replace(_numeric(cells, numerals, lines), strays=by_line or None)


def _are_gaps(words: list[str], numbers: Floats) -> bool:
    """Whether the words among numbers stand for gaps: they are rare, or the same few."""
    if len(words) <= max(len(numbers) > 2, _STRAY_SHARE * len(numbers)):
        return True
    is_measured = len(np.unique(numbers[:2000])) >= _MANY_NUMBERS
    return is_measured and len(words) < len(numbers) and len(set(words)) <= _FEW_WORDS


def _by_distinct_value(cells: pa.Array, decimal: DecimalMark, lines: Ints) -> Converted | None:
    """The fast path for counts and flags: convert each of a few bare numbers once."""
    if len(cells[:1000].unique()) > 250:
        return None
    encoded = cells.dictionary_encode(null_encoding="encode")
    plain = parse_plain(encoded.dictionary, decimal.mark)
    if plain is None or not np.isfinite(values := plain.to_numpy(zero_copy_only=False)).all():
        return None
    few, rows = _numeric(encoded.dictionary, Numerals(values), lines), encoded.indices.to_numpy()
    return Converted(
        few.values.take(rows),
        None if few.typed is None else few.typed.take(rows),
        None if few.coded is None else few.coded.take(rows),
        few.remarks,
    )


def _already_numbers(parts: pa.ChunkedArray) -> Converted:
    if not pa.types.is_integer(parts.type):
        parts = parts.cast(pa.float64())
    elif parts.null_count and pc.max(parts).as_py() >= _EXACT:  # floats would lose digits
        return _text(parts.cast(pa.string()).combine_chunks())
    values = np.concatenate([part.to_numpy(zero_copy_only=False) for part in parts.chunks])
    if np.isfinite(values).all():
        return Converted(_as_integers(values), _as_typed(parts))
    gaps = np.isnan(values)
    remarks = [counted(gaps.sum(), "missing value")] if gaps.any() else []
    typed = _as_typed(pa.array(values, mask=gaps))
    return Converted(values, typed, remarks=remarks + _infinite(values))


def _strays(cells: pa.Array, rows: Ints, lines: Ints) -> str:
    examples = named(pc.unique(cells.take(rows)).to_pylist(), 3)
    verb = "is not a number" if len(rows) == 1 else "are not numbers"
    return f"{counted(len(rows), 'value')} {verb} ({examples}, on {on_lines(lines[rows].tolist())})"


def _infinite(values: np.ndarray) -> list[str]:
    count = int(np.isinf(values).sum())
    return [f"{counted(count, 'infinite value')}, which no model can use"] if count else []


def _numeric(cells: pa.Array, numerals: Numerals, lines: Ints) -> Converted:
    values, remarks = numerals.values, numerals.remarks
    if _looks_whole(values) and not contains(cells, b".,"):
        if has_leading_zeros(cells):
            remark = "kept as text, since values have leading zeros"
            return replace(_text(cells), coded=values, remarks=[remark])
        values = _as_integers(values)
        if values.dtype.kind == "f" and not cells.null_count:
            with suppress(pa.ArrowInvalid):  # long identifiers lose digits as floats
                values = cells.cast(pa.int64()).to_numpy()
        is_long = values.dtype.kind == "f" and (np.abs(values) >= _EXACT).any()
        if is_long and not contains(cells, b"eEfF"):
            remark = "kept as text, since values have too many digits for a number"
            return replace(_text(cells), coded=values, remarks=[remark])
    if numerals.marked is not None and numerals.marked.any():
        marks = named(pc.unique(cells.filter(numerals.marked)).to_pylist(), 3)
        remarks.append(f"{counted(numerals.marked.sum(), 'value')} marked as missing ({marks})")
    if numerals.stray is not None and numerals.stray.any():
        strays = _strays(cells, np.flatnonzero(numerals.stray), lines)
        remarks.append(f"{strays}, counted as missing")
    if cells.null_count:
        remarks.append(counted(cells.null_count, "empty cell"))
    values = values if values.flags.writeable else values.copy()
    return Converted(values, _as_typed(cells), remarks=remarks + _infinite(values))


def _looks_whole(values: np.ndarray) -> bool:
    head = values[:64]
    return not (np.floor(head) < head).any()


def _as_integers(values: np.ndarray) -> np.ndarray:
    """Floats as integers, if they are all exactly that."""
    if (
        _looks_whole(values)
        and np.abs(values).max() < _EXACT
        and (values == np.floor(values)).all()
    ):
        return values.astype(np.int64)
    return values


def _as_typed(cells: pa.Array | pa.ChunkedArray) -> pd.Categorical | None:
    """The text of a numeric column, if it has few enough values to be a label."""
    most = min(limits.MAX_CLASSES + 1, max(_MANY_NUMBERS, 0.75 * len(cells)))
    if len(cells[: 2 * limits.MAX_CLASSES].unique()) > most:
        return None
    encoded = pa.chunked_array(cells if isinstance(cells, pa.ChunkedArray) else [cells])
    encoded = encoded.combine_chunks().dictionary_encode()
    if len(encoded.dictionary) > limits.MAX_CLASSES:
        return None
    codes = encoded.indices.fill_null(-1).to_numpy().astype(np.int8)
    categories = pd.Index(encoded.dictionary.cast(pa.string()).to_pylist(), dtype=object)
    return pd.Categorical.from_codes(codes, categories, validate=False)


def _text(cells: pa.Array) -> Converted:
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pa.array(pd.Series(pd.array(cells, dtype=_TEXT)).str.normalize("NFC"), pa.string())
    column = Converted(pd.array(cells, dtype=_TEXT))
    if len(cells[:200].unique()) <= 8 and len(values := cells.unique().drop_null()) <= 8:
        words = [value.lower() for value in values.to_pylist()]
        if _TRUTH.keys() & words and not any(is_word(w) for w in words if w not in _TRUTH):
            numbers = np.array([_TRUTH.get(word, np.nan) for word in words] + [np.nan])
            column.coded = numbers[pc.index_in(cells, values).fill_null(-1).to_numpy()]
    return column
