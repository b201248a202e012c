"""Columns that give away the label, as distinct from features that are merely strong.

A strong feature's classes thin out towards each other. A column that the label was computed
from has classes piled against a cut; one computed from the label barely varies within a class.
"""

from itertools import pairwise

import numpy as np

from stableqda.core.arrays import Floats, Ints

_ROWS_A_CLASS = 2_000
_LEAST_ROWS = 20  # fewer rows fall apart by chance


def class_samples(codes: Ints) -> list[Ints]:
    """Evenly spaced rows of each class; -1 is no class."""
    rows = (np.flatnonzero(codes == k) for k in range(codes.max() + 1))
    return [members[:: -(-len(members) // _ROWS_A_CLASS)] for members in rows if len(members)]


def leak_reason(values: Floats, samples: list[Ints]) -> str | None:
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
