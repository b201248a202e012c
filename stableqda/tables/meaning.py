"""What each column of a grid holds: numbers, text, or both readings."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stableqda.arrays import Floats, Ints
from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.cells import BLANKS, is_number, is_word
from stableqda.tables.grid import Grid
from stableqda.tables.layout import NO_ROWS
from stableqda.tables.names import unique_names
from stableqda.tables.numerals import (
    DecimalMark,
    Numerals,
    clear_winner,
    contains,
    count_votes,
    parse_numerals,
    parse_plain,
)
from stableqda.tables.phrases import counted, named, on_lines, quoted
from stableqda.tables.table import Reading, Table

_STRAY_SHARE = 0.05  # with more text than this, a column is not one of numbers
_TRUTH = {"true": 1.0, "false": 0.0, "wahr": 1.0, "falsch": 0.0, "vrai": 1.0, "faux": 0.0}


@dataclass
class _Column:
    values: np.ndarray | pd.api.extensions.ExtensionArray
    typed: pd.Categorical | None = None
    coded: Floats | None = None
    remarks: list[str] = field(default_factory=list)


def to_table(grid: Grid, reading: Reading) -> Table:
    """Convert every column. `reading.decimal` is the user's choice, or None to guess."""
    if not len(grid.lines):
        raise InputError(NO_ROWS)
    limits.check_rows(len(grid.lines))
    decimal = _decimal_mark(grid, reading)

    def convert(j: int) -> _Column | None:
        name = grid.names[j] or f"column {j}"
        return _convert(grid.release(j).combine_chunks(), name, decimal, grid.lines)

    # Threads pay only when a column takes longer than handing it over.
    with ThreadPoolExecutor(min(4, pa.cpu_count()) if len(grid.lines) > 20_000 else 1) as pool:
        converted = list(pool.map(convert, range(len(grid.names))))
    pa.default_memory_pool().release_unused()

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
    return Table(
        pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False),
        notes,
        replace(reading, decimal=decimal.mark or "."),
        {name: column.typed for name, column in columns.items() if column.typed is not None},
        {name: column.coded for name, column in columns.items() if column.coded is not None},
    )


def _decimal_mark(grid: Grid, reading: Reading) -> DecimalMark:
    if reading.decimal:
        return DecimalMark(reading.decimal, forced=True)
    texts = [column for column in grid.columns if column.type == pa.string()]
    votes = {".": 0, ",": 0}
    # A few rows nearly always settle it; look further only if they do not.
    for n_cells in (2_000, 200_000):
        chunks = [part for c in texts for part in c[: max(2, n_cells // len(texts))].chunks]
        cells = pc.utf8_trim(pa.chunked_array(chunks, pa.string()).combine_chunks(), BLANKS)
        votes = count_votes(cells.filter(pc.match_substring_regex(cells, "[.,]")))
        if mark := clear_winner(votes, least=20):
            return DecimalMark(mark)
    if mark := clear_winner(votes):
        return DecimalMark(mark)
    # Where commas separate cells they are hardly decimal marks too. With semicolons either mark
    # is common; elsewhere 1.234 is taken at its word, and only 1,234 is in doubt.
    commas = contains(cells, b",") and pc.any(pc.match_substring_regex(cells, r"\d,\d")).as_py()
    in_doubt = reading.separator == ";" or (reading.separator != "," and commas)
    return DecimalMark(None if in_doubt else ".")


def _convert(cells: pa.Array, name: str, decimal: DecimalMark, lines: Ints) -> _Column | None:
    """None for a column with nothing in it."""
    if cells.null_count == len(cells):
        return None
    if cells.type != pa.string():
        values = cells.to_numpy(zero_copy_only=False, writable=True)
        return _Column(values, _as_typed(cells), remarks=_infinite(values))
    plain = parse_plain(cells, decimal.mark)
    if plain is not None and not np.isnan(plain).sum() > cells.null_count:
        return _numeric(cells, Numerals(plain), lines)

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
    strays = np.flatnonzero(numerals.stray) if numerals.stray is not None else []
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


def _strays(cells: pa.Array, rows: Ints | list[int], lines: Ints) -> str:
    examples = named(pc.unique(cells.take(rows)).to_pylist(), 3)
    verb = "is not a number" if len(rows) == 1 else "are not numbers"
    return f"{counted(len(rows), 'value')} {verb} ({examples}, on {on_lines(lines[rows].tolist())})"


def _infinite(values: np.ndarray) -> list[str]:
    count = int(np.isinf(values).sum())
    return [f"{counted(count, 'infinite value')}, which no model can use"] if count else []


def _numeric(cells: pa.Array, numerals: Numerals, lines: Ints) -> _Column:
    values, remarks = numerals.values, numerals.remarks
    head = values[:64]
    if not (head != np.floor(head))[~np.isnan(head)].any() and not contains(cells, b".,"):
        if pc.any(pc.and_(pc.starts_with(cells, "0"), _several_digits(cells))).as_py():
            remark = "kept as text, since values have leading zeros"
            return replace(_text(cells), coded=values, remarks=[remark])
        if (values == np.floor(values)).all() and np.abs(values).max() < 2**63:
            values = _integers(cells, values)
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


def _several_digits(cells: pa.Array) -> pa.Array:
    return pc.and_(pc.greater(pc.binary_length(cells), 1), pc.ascii_is_decimal(cells))


def _integers(cells: pa.Array, values: Floats) -> np.ndarray:
    if np.abs(values).max() < 2**53:
        return values.astype(np.int64)
    try:  # long identifiers would lose digits on the way through a float
        return cells.cast(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return values


def _as_typed(cells: pa.Array) -> pd.Categorical | None:
    """The text of a numeric column, if it has few enough values to be a label."""
    if len(cells[: 2 * limits.MAX_CLASSES].unique()) > limits.MAX_CLASSES + 1:
        return None
    encoded = cells.dictionary_encode()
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
