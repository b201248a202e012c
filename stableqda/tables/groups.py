"""Columns that say which rows belong together: a repeating subject, or an identifier's stem."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from stableqda.core.arrays import Floats, Ints
from stableqda.tables.categories import distinct_cells, spelling_key
from stableqda.tables.kinds import A_DATE, MIXED
from stableqda.tables.names import Hint, hint_of
from stableqda.tables.roles import IDENTIFIER, MEASUREMENT, Column
from stableqda.tables.survey import number_columns
from stableqda.tables.table import Table

_FEWEST_GROUPS = 3
_FEWEST_STEMS = 4
_FEWEST_UNNAMED = 8  # without a telling name, fewer values are categories
_MOST_EXAMINED = 20
_MOST_ROWS = 20_000
_TAG = re.compile(r"[^\W\d]*[-_ #]?\d+[a-z]?|[0-9a-f-]{8,}")  # S01, P-17, a hash
_STEMS = (r"^(\D*\d+)\D.*$", r"^([^-_./ ]+)[-_./ ].+$", r"^(.+)[-_./][^-_./]+$")


def group_numbers(table: Table, name: str) -> Ints:
    """Each row's group, by its value in a column. A row with no value is a group of its own."""
    return _gaps_apart(distinct_cells(table, name)[0])


def subject_columns(table: Table, columns: dict[str, Column], codes: Ints) -> dict[str, str]:
    """The columns that name a repeating subject, the best first, each with the reason."""
    measurements = [name for name, column in columns.items() if column.role == MEASUREMENT][:30]
    named = (Hint.SUBJECT, Hint.IDENTIFIER)
    suspects = [column for column in columns.values() if _may_be_subject(column, len(codes))]
    suspects.sort(key=lambda column: (hint_of(column.name) not in named, column.numeric))
    found = []
    for column in suspects[:_MOST_EXAMINED]:
        others = [name for name in measurements if name != column.name]
        if reason := _why_subject(table, column, others, codes):
            is_subject = hint_of(column.name) is Hint.SUBJECT
            found.append((not is_subject, column.distinct, column.name, reason))
    return {name: reason for _, _, name, reason in sorted(found)}


def stem_groups(table: Table, name: str) -> tuple[Ints, str, str] | None:
    """Groups from identifiers such as S01_1 and S01_2, with one identifier and its stem."""
    cells = table.text(name)
    head = cells.iloc[:2000]
    if head.str.contains(r"\D \D+(?: |$)").mean() > 0.5:
        return None  # names or free text
    names = cells.nunique()
    for pattern in _STEMS:
        if head.str.match(pattern).mean() < 0.8:
            continue
        stems = cells.str.replace(pattern, r"\1", regex=True)
        groups, distinct = pd.factorize(stems.where(cells != ""))
        if not _FEWEST_STEMS <= len(distinct) <= 0.9 * names:
            continue
        # After a subject come counters that every subject uses; after a prefix, a serial number.
        endings = {cell[len(stem) :] for cell, stem in zip(cells, stems, strict=True)}
        if len(endings) <= names / 2 or max(20, names / 20) <= len(distinct) <= names / 2:
            row = int(np.argmax(groups == np.bincount(groups[groups >= 0]).argmax()))
            return _gaps_apart(groups), cells.iloc[row], stems.iloc[row]
    return None


def can_be_held_out(groups: Ints, codes: Ints) -> bool:
    """Whether most rows are of classes that are still there to learn when one group is gone."""
    labelled = codes >= 0
    groups, codes = groups[labelled], codes[labelled]
    width = groups.max() + 1
    groups_in_class = np.bincount(np.unique(codes * width + groups) // width)
    return bool((groups_in_class[codes] > 1).mean() > 0.8)


def best_identifier(columns: Iterable[Column], chosen: Iterable[str]) -> str | None:
    """The column that names each row: the user's, or else the one most like an identifier."""
    named = (Hint.SUBJECT, Hint.IDENTIFIER)
    chosen = set(chosen)
    found = [column for column in columns if column.role == IDENTIFIER]
    found.sort(
        key=lambda c: (c.name not in chosen, c.gaps > c.distinct, hint_of(c.name) not in named)
    )
    return found[0].name if found else None


def _gaps_apart(groups: Ints) -> Ints:
    return np.where(groups >= 0, groups, groups.max() + (groups < 0).cumsum())


def _may_be_subject(column: Column, rows: int) -> bool:
    present = rows - column.gaps
    if not _FEWEST_GROUPS <= column.distinct < present or present < rows / 2:
        return False
    if (column.numeric and not column.whole) or column.reason.startswith((A_DATE, MIXED)):
        return False
    return hint_of(column.name) not in (Hint.QUANTITY, Hint.POSTAL, Hint.DATE, Hint.SPLIT)


def _why_subject(table: Table, column: Column, measurements: list[str], codes: Ints) -> str | None:
    hint = hint_of(column.name)
    if hint is not Hint.SUBJECT and column.distinct < _FEWEST_UNNAMED:
        return None
    unnamed_numbers = column.role == MEASUREMENT and hint is not Hint.SUBJECT
    if unnamed_numbers and not _counts_from_one(table.numbers(column.name), column.distinct):
        return None
    positions, cells = distinct_cells(table, column.name)
    groups = _gaps_apart(positions)
    if not can_be_held_out(groups, codes):
        return None
    sizes = np.bincount(positions[positions >= 0])
    tagged = all(_TAG.fullmatch(spelling_key(cell).lower()) for cell in cells[:200])
    repeats = f"{column.distinct:,} values that repeat"
    if hint is Hint.SUBJECT and (tagged or column.distinct >= _FEWEST_UNNAMED):
        return f"{repeats}, under the name of a subject"
    if hint is Hint.IDENTIFIER and column.distinct > 30:
        return f"{repeats}, under the name of an identifier"
    # Subjects are many and small, or have similar numbers of rows; categories are seldom either.
    many = column.distinct >= max(30, len(codes) / 8) and not unnamed_numbers
    unevenness = 1 if many or hint is Hint.IDENTIFIER else sizes.max() / np.median(sizes)
    if sizes.mean() < 1.5 or unevenness > 6:
        return None
    if not unnamed_numbers and (tagged or column.distinct >= 15) and _one_class_each(groups, codes):
        return f"{repeats}, each within one class"
    if unevenness > 2 and not tagged:
        return None
    rows = np.flatnonzero((positions >= 0) & (codes >= 0))[:_MOST_ROWS]
    levels = (table.numbers(column.name) if unnamed_numbers else positions)[rows]
    share = _share_of_variance(number_columns(table, measurements).T[rows], levels, codes[rows])
    looks_it = hint in (Hint.IDENTIFIER, Hint.SUBJECT) or (tagged and not unnamed_numbers)
    enough = 0.15 if looks_it else 0.4
    return f"{repeats}, and the rows of each are alike" if share > enough else None


def _counts_from_one(values: Floats, distinct: int) -> bool:
    """Subjects that are numbered 1, 2, 3 or 101, 102, 103, with few numbers unused."""
    low, high = np.nanmin(values), np.nanmax(values)
    return bool(low % 100 <= 1 and high - low < 1.25 * distinct)


def _one_class_each(groups: Ints, codes: Ints) -> bool:
    pairs = groups * (codes.max() + 1) + codes
    return len(np.unique(pairs[codes >= 0])) == len(np.unique(groups[codes >= 0]))


def _share_of_variance(X: Floats, groups: Ints | Floats, codes: Ints) -> float:
    """How much of the variance within classes is shared by the rows of a group.

    Each group is compared with the next, so that a steady trend over a count adds nothing.
    """
    ranks = pd.DataFrame(X).rank(pct=True).fillna(0.5)
    by_group = (ranks - ranks.groupby(codes).transform("mean")).groupby(groups)
    if not X.size or by_group.ngroups < 2:
        return 0.0
    within = by_group.var().mean()
    between = (by_group.mean().diff() ** 2).mean() / 2 - within * (1 / by_group.size()).mean()
    return float((between / (between + within + 1e-12)).fillna(0).mean())
