"""What each column of a grid holds: numbers, text, or both readings."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stableqda.core.arrays import Floats, Ints
from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.cells import BLANKS, is_number, is_word
from stableqda.tables.decimal_mark import DecimalMark, column_mark
from stableqda.tables.grid import Grid
from stableqda.tables.layout import NO_ROWS
from stableqda.tables.names import unique_names
from stableqda.tables.numerals import Numerals, has_leading_zeros, parse_numerals, parse_plain
from stableqda.tables.phrases import counted, named, on_lines, quoted
from stableqda.tables.raw_text import contains
from stableqda.tables.table import Reading, Table

_STRAY_SHARE = 0.05  # with more text than this, a column is not one of numbers
_MANY_ROWS = 20_000
_TRUTH = {"true": 1.0, "false": 0.0, "wahr": 1.0, "falsch": 0.0, "vrai": 1.0, "faux": 0.0}


@dataclass
class _Column:
    values: np.ndarray | pd.api.extensions.ExtensionArray
    typed: pd.Categorical | None = None
    coded: Floats | None = None
    remarks: list[str] = field(default_factory=list)


def to_table(grid: Grid, reading: Reading) -> Table:
    if not len(grid.lines):
        raise InputError(NO_ROWS)
    limits.check_rows(len(grid.lines))

    def convert(j: int) -> _Column | None:
        name = grid.names[j] or f"column {j}"
        return _convert(grid.release(j), name, grid.decimal, grid.lines)

    # Threads pay only when a column takes longer than handing it over.
    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:
        each = pool.map if len(grid.lines) > _MANY_ROWS else map
        converted = list(each(convert, range(len(grid.names))))

    notes = list(grid.notes)
    # An empty column stays if it has a name, or if names go by position and others follow it.
    last = max((j for j, column in enumerate(converted) if column), default=-1)
    by_position = not any(grid.names)
    kept = [j for j, c in enumerate(converted) if c or grid.names[j] or (by_position and j < last)]
    if len(kept) < len(converted):
        notes.append(f"Dropped {counted(len(converted) - len(kept), 'empty column')} with no name.")
    limits.check_columns(len(kept))
    names, renamed = unique_names([grid.names[j] for j in kept], kept)
    columns = {
        name: converted[j] or _Column(np.full(len(grid.lines), np.nan), remarks=["no values"])
        for name, j in zip(names, kept, strict=True)
    }
    remarks = defaultdict(list)
    for name, column in columns.items():
        for remark in column.remarks:
            remarks[remark].append(name)
    notes += renamed + [f"In {named(where)}: {remark}." for remark, where in remarks.items()]
    table = Table(
        pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False),
        notes,
        reading,
        {name: column.typed for name, column in columns.items() if column.typed is not None},
        {name: column.coded for name, column in columns.items() if column.coded is not None},
    )
    return _without_totals(table, grid.lines[-1])


def _without_totals(table: Table, last_line: int) -> Table:
    """Drop a last row that no word marks as totals, but that holds the sums of the others."""
    frame = table.frame
    numeric = (column.to_numpy() for _, column in frame.items() if column.dtype.kind in "if")
    columns = [values for values in islice(numeric, 4) if abs(values[-1]) > 0]
    with np.errstate(all="ignore"):
        sums = sum(
            abs(np.sum(v[:-1], where=v[:-1] == v[:-1]) / v[-1] - 1) < 1e-4
            and np.count_nonzero(v) > 4
            for v in columns
        )
    if sums < 2 or sums < len(columns) - 1:
        return table
    return Table(
        frame.iloc[:-1],
        [*table.notes, f"Skipped line {last_line}: it holds the totals of the rows above."],
        table.reading,
        {name: typed[:-1].remove_unused_categories() for name, typed in table.typed.items()},
        {name: numbers[:-1] for name, numbers in table.coded.items()},
    )


def _convert(
    parts: pa.ChunkedArray, name: str, decimal: DecimalMark, lines: Ints
) -> _Column | None:
    """None for a column with nothing in it."""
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


def _from_text(cells: pa.Array, name: str, decimal: DecimalMark, lines: Ints) -> _Column | None:
    if len(cells) > _MANY_ROWS and (column := _by_distinct_value(cells, decimal, lines)):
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
    if words > numbers + 2:
        return _text(cells)

    numerals = parse_numerals(cells, decimal)
    n_numbers = int((~np.isnan(numerals.values)).sum())
    strays = np.flatnonzero(False if numerals.stray is None else numerals.stray)
    if len(strays) > max(n_numbers > 2, _STRAY_SHARE * n_numbers) or not n_numbers:
        column = _text(cells)
        if n_numbers > len(strays):
            column.remarks.append(f"kept as text, since {_strays(cells, strays, lines)}")
        return column
    if numerals.ambiguous is not None and numerals.ambiguous.any():
        row = int(numerals.ambiguous.argmax())
        raise InputError(
            f"Line {lines[row]}, column {quoted(name)}: {quoted(cells[row].as_py())} may have a "
            "decimal mark or a thousands mark, and no other number settles which. Choose the "
            "decimal mark, or save the numbers without thousands marks."
        )
    return _numeric(cells, numerals, lines)


def _by_distinct_value(cells: pa.Array, decimal: DecimalMark, lines: Ints) -> _Column | None:
    """The fast path for counts and flags: convert each of a few bare numbers once."""
    if len(cells[:1000].unique()) > 250:
        return None
    encoded = cells.dictionary_encode(null_encoding="encode")
    plain = parse_plain(encoded.dictionary, decimal.mark)
    if plain is None or not np.isfinite(values := plain.to_numpy(zero_copy_only=False)).all():
        return None
    few, rows = _numeric(encoded.dictionary, Numerals(values), lines), encoded.indices.to_numpy()
    return _Column(
        few.values.take(rows),
        None if few.typed is None else few.typed.take(rows),
        None if few.coded is None else few.coded.take(rows),
        few.remarks,
    )


def _already_numbers(parts: pa.ChunkedArray) -> _Column:
    values = np.concatenate([part.to_numpy(zero_copy_only=False) for part in parts.chunks])
    if np.isfinite(values).all():
        return _Column(_as_integers(values), _as_typed(parts))
    gaps = np.isnan(values)
    remarks = [counted(gaps.sum(), "missing value")] if gaps.any() else []
    typed = _as_typed(pa.array(values, mask=gaps))
    return _Column(values, typed, remarks=remarks + _infinite(values))


def _strays(cells: pa.Array, rows: Ints, lines: Ints) -> str:
    examples = named(pc.unique(cells.take(rows)).to_pylist(), 3)
    verb = "is not a number" if len(rows) == 1 else "are not numbers"
    return f"{counted(len(rows), 'value')} {verb} ({examples}, on {on_lines(lines[rows].tolist())})"


def _infinite(values: np.ndarray) -> list[str]:
    count = int(np.isinf(values).sum())
    return [f"{counted(count, 'infinite value')}, which no model can use"] if count else []


def _numeric(cells: pa.Array, numerals: Numerals, lines: Ints) -> _Column:
    values, remarks = numerals.values, numerals.remarks
    if _looks_whole(values) and not contains(cells, b".,"):
        if has_leading_zeros(cells):
            remark = "kept as text, since values have leading zeros"
            return replace(_text(cells), coded=values, remarks=[remark])
        values = _as_integers(values)
        if values.dtype.kind == "f" and not cells.null_count:
            with suppress(pa.ArrowInvalid):  # long identifiers lose digits as floats
                values = cells.cast(pa.int64()).to_numpy()
    if numerals.marked is not None and numerals.marked.any():
        marks = named(pc.unique(cells.filter(numerals.marked)).to_pylist(), 3)
        remarks.append(f"{counted(numerals.marked.sum(), 'value')} marked as missing ({marks})")
    if numerals.stray is not None and numerals.stray.any():
        strays = _strays(cells, np.flatnonzero(numerals.stray), lines)
        remarks.append(f"{strays}, counted as missing")
    if cells.null_count:
        remarks.append(counted(cells.null_count, "empty cell"))
    values = values if values.flags.writeable else values.copy()
    return _Column(values, _as_typed(cells), remarks=remarks + _infinite(values))


def _looks_whole(values: np.ndarray) -> bool:
    head = values[:64]
    return not (np.floor(head) < head).any()


def _as_integers(values: np.ndarray) -> np.ndarray:
    """Floats as integers, if they are all exactly that."""
    if _looks_whole(values) and np.abs(values).max() < 2**53 and (values == np.floor(values)).all():
        return values.astype(np.int64)
    return values


def _as_typed(cells: pa.Array | pa.ChunkedArray) -> pd.Categorical | None:
    """The text of a numeric column, if it has few enough values to be a label."""
    if len(cells[: 2 * limits.MAX_CLASSES].unique()) > limits.MAX_CLASSES + 1:
        return None
    encoded = pa.chunked_array(cells if isinstance(cells, pa.ChunkedArray) else [cells])
    encoded = encoded.combine_chunks().dictionary_encode()
    if len(encoded.dictionary) > limits.MAX_CLASSES:
        return None
    codes = encoded.indices.fill_null(-1).to_numpy().astype(np.int8)
    categories = pd.Index(encoded.dictionary.cast(pa.string()).to_pylist(), dtype=object)
    return pd.Categorical.from_codes(codes, categories, validate=False)


def _text(cells: pa.Array) -> _Column:
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pa.array(pd.Series(cells, dtype="str").str.normalize("NFC"), pa.string())
    column = _Column(pd.array(cells, dtype="str"))
    if len(cells[:200].unique()) <= 8 and len(values := cells.unique().drop_null()) <= 8:
        words = [value.lower() for value in values.to_pylist()]
        if _TRUTH.keys() & words and not any(is_word(w) for w in words if w not in _TRUTH):
            numbers = np.array([_TRUTH.get(word, np.nan) for word in words] + [np.nan])
            column.coded = numbers[pc.index_in(cells, values).fill_null(-1).to_numpy()]
    return column
