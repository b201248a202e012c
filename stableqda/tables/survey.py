"""One pass over a table that says what each column is, before any label is chosen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from stableqda.core.arrays import Floats
from stableqda.core.memo import memo
from stableqda.errors import InputError
from stableqda.tables.categories import distinct_cells
from stableqda.tables.gap_codes import GapCodes, find_gap_codes, without_codes
from stableqda.tables.kinds import Kind, kind_of_numbers, kind_of_text
from stableqda.tables.limits import MAX_CLASSES
from stableqda.tables.phrases import counted, quoted
from stableqda.tables.roles import (
    CATEGORY,
    FEATURES,
    GROUP,
    IDENTIFIER,
    LABEL,
    LEFT_OUT,
    MEASUREMENT,
    ROLES,
    SPLIT,
    Column,
    Overrides,
)
from stableqda.tables.table import Table

MOSTLY_MISSING = "of its values are missing"
CHOSEN = "your choice"
_CELLS_AT_ONCE = 2_000_000


def number_columns(table: Table, names: Sequence[str]) -> Floats:
    """These columns as the rows of a new array, (p, n), with NaN for gaps, words and infinities."""
    kinds = dict(zip(table.frame.columns, table.frame.dtypes, strict=True))
    plain = [j for j, name in enumerate(names) if kinds[name].kind in "iufb"]
    columns = np.empty((len(names), len(table.frame)))
    columns[plain] = table.frame[[names[j] for j in plain]].to_numpy(np.float64).T
    for j in set(range(len(names))).difference(plain):
        columns[j] = table.numbers(names[j], strict=False)
    columns[np.isinf(columns)] = np.nan
    return columns


def surveyed(table: Table, overrides: Overrides) -> dict[str, Column]:
    """Every column's role, in the file's order, under overrides that have been checked."""
    columns = dict(_survey(table))
    for name, codes in overrides["gap_codes"].items():
        if MEASUREMENT not in columns[name].allowed and not columns[name].numeric:
            raise InputError(f"Column {quoted(name)} holds text, so it has no gap codes.")
        seen = {*columns[name].gap_codes, *columns[name].doubtful_codes}
        chosen = GapCodes(tuple(codes), tuple(sorted(seen.difference(codes))))
        columns[name] = _of_numbers(table, name, number_columns(table, [name])[0], chosen)
    for name, role in overrides["roles"].items():
        column = columns[name]
        if role not in column.allowed:
            holds = "holds text" if role == MEASUREMENT and column.distinct > 1 else None
            raise InputError(
                f"Column {quoted(name)} {holds or 'has ' + counted(column.distinct, 'value')}, "
                f"so it cannot be the {role}. It can be: {', '.join(column.allowed)}."
            )
        columns[name] = replace(column, role=role, reason=CHOSEN)
    return columns


@memo
def _survey(table: Table) -> dict[str, Column]:
    columns, lone = {}, {}
    for name, values, ordered, distinct, whole in _sorted_columns(table):
        codes = find_gap_codes(ordered)
        if codes.sure or codes.doubtful:
            columns[name] = _of_numbers(table, name, values, codes)
        else:
            columns[name] = _described(table, name, values, ordered, distinct, whole)
        if codes.lone:
            lone[name] = codes
    users = Counter(code for column in columns.values() for code in column.gap_codes)
    # Among thousands of columns, two can have the same far value by chance.
    if len(columns) <= 200:
        users.update(code for codes in lone.values() for code in codes.lone)
    for name, codes in lone.items():
        shared = tuple(code for code in codes.lone if users[code] > (len(columns) <= 200))
        single = tuple(code for code in codes.lone if code not in shared)
        settled = GapCodes(codes.sure + shared, codes.doubtful + single)
        columns[name] = _of_numbers(table, name, number_columns(table, [name])[0], settled)
    return {name: columns.get(name) or _of_text(table, name) for name in table.frame.columns}


def _sorted_columns(table: Table) -> Iterator[tuple[str, Floats, Floats, int, bool]]:
    """Each numeric column's name, values, sorted values, number of them, and if all are whole."""
    names = table.numeric_columns
    at_once = max(1, _CELLS_AT_ONCE // max(1, len(table.frame)))
    for start in range(0, len(names), at_once):
        some = names[start : start + at_once]
        block = number_columns(table, some)
        ordered = np.sort(block)
        present = (~np.isnan(block)).sum(axis=1)
        distinct = (ordered[:, 1:] > ordered[:, :-1]).sum(axis=1) + (present > 0)
        whole = (block > np.floor(block)).sum(axis=1) == 0
        for j, name in enumerate(some):
            yield name, block[j], ordered[j, : present[j]], int(distinct[j]), bool(whole[j])


def _of_numbers(table: Table, name: str, values: Floats, codes: GapCodes) -> Column:
    """A column that has gap codes, or may have."""
    real = without_codes(values, codes.sure)
    ordered = np.sort(real[~np.isnan(real)])
    column = _described(
        table, name, real, ordered, len(np.unique(ordered)), not (ordered % 1).any()
    )

    def cells(code: float) -> str:
        return f"{code:.12g} ({counted(int((values == code).sum()), 'cell')})"

    notes = []
    if codes.sure:
        notes.append(f"In {quoted(name)}, {' and '.join(map(cells, codes.sure))} is read as a gap.")
    if codes.doubtful:
        doubts = " and ".join(map(cells, codes.doubtful))
        notes.append(f"In {quoted(name)}, {doubts} is kept as a value, but may stand for a gap.")
    return replace(
        column, gap_codes=codes.sure, doubtful_codes=codes.doubtful, note=" ".join(notes)
    )


def _described(
    table: Table, name: str, values: Floats, ordered: Floats, distinct: int, whole: bool
) -> Column:
    kind = kind_of_numbers(table, name, values, ordered, distinct, whole) if distinct > 1 else None
    role, reason = _unless_empty(kind, distinct, len(ordered), len(values))
    allowed = _allowed(distinct, len(ordered), has_numbers=True)
    gaps = len(values) - len(ordered)
    return Column(
        name, role, reason, allowed, distinct=distinct, gaps=gaps, numeric=True, whole=whole
    )


def _of_text(table: Table, name: str) -> Column:
    positions, cells = distinct_cells(table, name)
    counts = pd.Series(np.bincount(positions[positions >= 0], minlength=len(cells)), cells)
    counts = counts.sort_values(ascending=False, kind="stable")
    distinct, present = len(cells), int(counts.sum())
    kind = kind_of_text(name, counts, name in table.nominal) if distinct > 1 else None
    role, reason = _unless_empty(kind, distinct, present, len(positions))
    allowed = _allowed(distinct, present, has_numbers=name in table.partly)
    return Column(name, role, reason, allowed, distinct=distinct, gaps=len(positions) - present)


def _unless_empty(kind: Kind | None, distinct: int, present: int, rows: int) -> Kind:
    if kind is None:
        return LEFT_OUT, "constant" if distinct else "empty"
    if kind[0] in FEATURES and present < rows / 2:
        return LEFT_OUT, f"{1 - present / rows:.0%} {MOSTLY_MISSING}"
    return kind


def _allowed(distinct: int, present: int, has_numbers: bool) -> tuple[str, ...]:
    possible = {
        LABEL: 2 <= distinct <= MAX_CLASSES,
        MEASUREMENT: has_numbers and distinct > 0,
        CATEGORY: distinct >= 2 and (distinct < present or distinct <= MAX_CLASSES),
        IDENTIFIER: distinct > 0,
        GROUP: distinct >= 2,
        SPLIT: 2 <= distinct <= 3,
        LEFT_OUT: True,
    }
    return tuple(role for role in ROLES if possible[role])
