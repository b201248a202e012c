"""Columns that give away the label, as distinct from features that are merely strong.

A strong feature's classes thin out towards each other. A column that the label was computed
from has classes piled against a cut; one computed from the label barely varies within a class.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.tables.categories import distinct_cells
from stableqda.tables.gap_codes import without_codes
from stableqda.tables.phrases import named, quoted
from stableqda.tables.roles import CATEGORY, FEATURES, MEASUREMENT, Column
from stableqda.tables.survey import MOSTLY_MISSING, number_columns
from stableqda.tables.table import Table

_ROWS_A_CLASS = 2_000
_LEAST_ROWS = 20  # fewer rows fall apart by chance


def find_leaks(
    table: Table, columns: Sequence[Column], codes: Ints, classes: Sequence[str]
) -> dict[str, str]:
    """The columns that give away the label, each with the reason. A code of -1 is no class."""
    labelled = codes >= 0
    if labelled.sum() < _LEAST_ROWS:
        return {}
    columns = [c for c in columns if c.role in FEATURES or c.reason.endswith(MOSTLY_MISSING)]
    numbers = [column for column in columns if column.numeric and column.role != CATEGORY]
    values = dict(zip((c.name for c in numbers), block := _numbers(table, numbers), strict=True))
    samples = _class_samples(codes)
    doubtful = {
        c.name for c, d in zip(numbers, _may_leak(block, numbers, samples), strict=True) if d
    }
    leaks, flags = {}, {}
    for column in columns:
        name = column.name
        if name not in values:
            positions = distinct_cells(table, name)[0]
            values[name] = np.where(positions < 0, np.nan, positions)
        reason = None
        if column.gaps:
            reason = _blank_in_one_class(np.isnan(values[name][labelled]), codes[labelled], classes)
        if column.role == CATEGORY:
            reason = reason or _category_reason(values[name][labelled], codes[labelled])
        elif column.role == MEASUREMENT and name in doubtful:
            reason = reason or _measurement_reason(values[name], samples)
        if reason:
            leaks[name] = reason
        if column.distinct == 2 and column.role in FEATURES:
            flags[name] = values[name][labelled]
    spelling = _flags_that_spell(flags, codes[labelled])
    for name in spelling if len(spelling) > 1 else []:
        others = named([other for other in spelling[:5] if other != name])
        leaks.setdefault(
            name, f"it is one of the flags that together spell the label, with {others}"
        )
    return {column.name: leaks[column.name] for column in columns if column.name in leaks}


def _numbers(table: Table, columns: list[Column]) -> Floats:
    block = number_columns(table, [column.name for column in columns])
    for j, column in enumerate(columns):
        if column.gap_codes:
            block[j] = without_codes(block[j], column.gap_codes)
    return block


def _class_samples(codes: Ints) -> list[Ints]:
    """Evenly spaced rows of each class."""
    rows = (np.flatnonzero(codes == k) for k in range(codes.max() + 1))
    return [members[:: len(members) // _ROWS_A_CLASS + 1] for members in rows if len(members)]


def _may_leak(block: Floats, columns: list[Column], samples: list[Ints]) -> Bools:
    """A quick look at all columns at once, which clears those in which two classes mingle."""
    *_, first, second = sorted(samples, key=len)
    a, b = (block[:, rows[:: len(rows) // 30 + 1]] for rows in (first, second))
    above, below = (a[:, :, None] > b[:, None, :]), (a[:, :, None] < b[:, None, :])
    pairs = np.isfinite(a).sum(axis=1) * np.isfinite(b).sum(axis=1)
    n_above, n_below = above.sum(axis=(1, 2)), below.sum(axis=(1, 2))
    apart = np.maximum(n_above, n_below) >= 0.85 * pairs
    coarse = np.array([c.whole and c.distinct <= block.shape[1] / 10 for c in columns], bool)
    return apart | (coarse & (pairs - n_above - n_below <= 0.02 * pairs))


def _blank_in_one_class(blank: Bools, codes: Ints, classes: Sequence[str]) -> str | None:
    sizes = np.bincount(codes)
    blanks = np.bincount(codes, blank)
    here, elsewhere = blanks / sizes, (blanks.sum() - blanks) / (len(codes) - sizes)
    all_blank = (here >= 0.98) & (elsewhere <= 0.7) & (elsewhere**sizes < 1e-4)
    only_blank = (here >= 0.5) & (elsewhere <= 0.01) & ((1 - here) ** (len(codes) - sizes) < 1e-4)
    only_filled = (elsewhere >= 0.99) & (here <= 0.5) & (here ** (len(codes) - sizes) < 1e-4)
    for found, words in (
        (all_blank & only_blank, "it is blank in class {}, and only there"),
        (only_filled, "it is filled in class {} only"),
        (all_blank, "it is blank throughout class {}"),
        (only_blank, "it is blank in class {} only"),
    ):
        if (found := found & (sizes >= 5)).any():
            return words.format(quoted(classes[int(found.argmax())]))
    return None


def _category_reason(levels: Floats, codes: Ints) -> str | None:
    present = ~np.isnan(levels)
    n_classes = codes.max() + 1
    cells = levels[present].astype(int) * n_classes + codes[present]
    counts = np.bincount(cells, minlength=(cells.max(initial=0) // n_classes + 1) * n_classes)
    counts = counts.reshape(-1, n_classes)
    rows, wrong = counts.sum(), counts.sum() - counts.max(axis=1).sum()
    wrong_by_guessing = rows - counts.sum(axis=0).max()
    if len(counts) > rows / 4 or wrong_by_guessing < 5:
        return None
    spells = wrong <= min(0.01 * rows, 0.05 * wrong_by_guessing)
    return "each of its categories occurs in one class only" if spells else None


def _flags_that_spell(flags: dict[str, Floats], codes: Ints) -> list[str]:
    """Flags that are each raised in one class only, and between them mark all classes but one."""
    sizes = np.bincount(codes)
    telling: dict[str, Bools] = {}
    for name, values in flags.items():
        high, low = (
            values > np.nanmin(values, initial=np.inf),
            values < np.nanmax(values, initial=-np.inf),
        )
        raised = high if high.sum() <= low.sum() else low
        counts = np.bincount(codes[raised], minlength=len(sizes))
        chance = (sizes[counts.argmax()] / len(codes)) ** counts.max()
        if counts.max() >= 0.97 * counts.sum() and chance * len(flags) < 0.05:
            telling[name] = raised
    if not telling:
        return []
    marked = np.bincount(codes, np.any(list(telling.values()), axis=0)) / sizes
    return list(telling) if (marked < 0.9).sum() <= 1 else []


def _measurement_reason(values: Floats, samples: list[Ints]) -> str | None:
    groups = [np.sort(group[np.isfinite(group)]) for group in (values[rows] for rows in samples)]
    groups = sorted((g for g in groups if len(g)), key=lambda group: group[len(group) // 2])
    sizes = sorted(map(len, groups))
    if len(groups) < 2 or sum(sizes) < _LEAST_ROWS or sizes[-2] < 5:
        return None
    # One row in a hundred may disagree, as when a few labels were corrected afterwards.
    groups = [group[len(group) // 100 : len(group) - len(group) // 100] for group in groups]
    if not all(low[-1] < high[0] for low, high in pairwise(groups)):
        return "each of its values occurs in one class only" if _is_finer_code(groups) else None
    widest = max(group[-1] - group[0] for group in groups)
    if all(high[0] - low[-1] > 2 * widest for low, high in pairwise(groups)):
        return "it is the label under another name"
    if len(groups) == 2 and any(group[0] == group[-1] for group in groups):
        return "it has one value in one class, and never that value in the other"
    if all(_piled_at_cut(low, high) for low, high in pairwise(groups)):
        return "cutting it at a threshold reproduces the label"
    return None


def _piled_at_cut(low: Floats, high: Floats) -> bool:
    step = np.diff(np.unique(np.concatenate([low, high]))).min()  # of rounded values
    gap = high[0] - low[-1] - step
    for distances in (high - high[0], low[-1] - low):
        near, far = np.quantile(distances, [0.25, 0.75])
        if near + gap <= 0.7 * (far - near):
            return True
    return False


def _is_finer_code(groups: list[Floats]) -> bool:
    """Whole-number codes, each of which recurs, and always in the same class."""
    if any(group[0] % 1 or group[-1] % 1 for group in groups):
        return False
    codes = np.concatenate([np.unique(group) for group in groups])
    return len(codes) <= sum(map(len, groups)) / 10 and len(np.unique(codes)) == len(codes)
