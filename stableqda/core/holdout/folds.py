"""Which rows are held out: seeded folds and subsamples that never lose a rare class."""

from collections.abc import Sequence

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints

Split = tuple[Ints, Ints]  # (training rows, held-out rows)
FEWEST_TO_FIT = 2
# Either is plenty to hold out: (rows in all, rows that are not of the largest class).
PLENTY = ((0, 1500), (4000, 350))
MOST_PLACED_SINGLY = 300  # the largest groups; the rest are too small to unbalance a fold


def thin(codes: Ints, most_rows: int, seed: int = 0) -> Ints:
    """About `most_rows` rows, in order, cut from the largest classes."""
    if len(codes) <= most_rows:
        return np.arange(len(codes))
    counts = np.bincount(codes)
    ascending = np.sort(counts)
    fair_shares = (most_rows - ascending.cumsum() + ascending) / np.arange(len(counts), 0, -1)
    kept = np.minimum(counts, max(int(fair_shares.max()), 20))
    rng = np.random.default_rng(seed)
    rows = [rng.choice(np.flatnonzero(codes == k), n, replace=False) for k, n in enumerate(kept)]
    return np.sort(np.concatenate(rows))


def stratified_splits(
    codes: Ints, n_folds: int, seed: int = 0, groups: Ints | None = None
) -> list[Split]:
    """Folds with like shares of each class. Rows that share a group are held out together.

    Rows are scored only where their class keeps rows to learn from, so a class of two rows, or
    of one group, never is. Few groups make fewer folds, and the list may be empty.
    """
    if groups is not None:
        return _grouped_splits(codes, np.unique(groups, return_inverse=True)[1], n_folds, seed)
    shuffled = np.random.default_rng(seed).permutation(len(codes))
    by_class = shuffled[np.argsort(codes[shuffled], kind="stable")]
    by_class = by_class[np.bincount(codes)[codes[by_class]] > FEWEST_TO_FIT]
    fold = np.full(len(codes), -1)
    fold[by_class] = np.arange(len(by_class)) % n_folds
    used = range(min(n_folds, len(by_class)))
    return [(np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in used]


def time_splits(codes: Ints, n_folds: int, groups: Ints | None = None) -> list[Split]:
    """Each of the last `n_folds` stretches of rows, after the rows before it.

    These are scikit-learn's `TimeSeriesSplit`, which the core may not import, less the folds
    whose past is all of one class. A group that is held out is left out of its fold's past.
    """
    n, size = len(codes), len(codes) // (n_folds + 1)
    splits = []
    for start in range(n - n_folds * size, n, size) if size else ():
        past, held = np.arange(start), np.arange(start, start + size)
        if groups is not None:
            past = past[~np.isin(groups[past], groups[held])]
        if _has_two_classes(codes[past]):
            splits.append((past, held))
    return splits


def given_split(test: Bools) -> list[Split]:
    """The one fold of a table that says which of its rows are for testing."""
    return [(np.flatnonzero(~test), np.flatnonzero(test))]


def within(splits: Sequence[Split], rows: Ints) -> list[Split]:
    """The same folds among these rows alone, as positions in `rows`."""
    among = [[np.flatnonzero(np.isin(rows, side)) for side in split] for split in splits]
    return [(train, held) for train, held in among if train.size and held.size]


def enough_folds(splits: Sequence[Split], codes: Ints) -> list[Split]:
    """The last folds, as few as hold out plenty of rows."""
    is_other, found = codes != np.bincount(codes).argmax(), np.zeros(2)
    for first in reversed(range(len(splits))):
        held = splits[first][1]
        found += len(held), is_other[held].sum()
        if (found >= PLENTY).all(axis=1).any():
            return list(splits[first:])
    return list(splits)


def fold_numbers(splits: Sequence[Split], n_rows: int) -> Ints:
    """For each row the fold that scores it, or -1."""
    numbers = np.full(n_rows, -1)
    for fold, (_, held) in enumerate(splits):
        numbers[held] = fold
    return numbers


def joined_groups(first: Ints | None, second: Ints | None) -> Ints | None:
    """The smallest groups that keep both groupings whole."""
    if first is None or second is None:
        return second if first is None else first
    groupings = [np.unique(each, return_inverse=True)[1] for each in (first, second)]
    leader = np.arange(len(first))
    while True:
        before = leader
        for groups in groupings:
            least = np.full(len(leader), len(leader))
            np.minimum.at(least, groups, leader)
            leader = least[groups]
        leader = leader[leader]
        if np.array_equal(leader, before):
            return np.unique(leader, return_inverse=True)[1]


def _grouped_splits(codes: Ints, groups: Ints, n_folds: int, seed: int) -> list[Split]:
    counts = np.bincount(codes)
    _, cell, in_cell = np.unique(
        groups * len(counts) + codes, return_inverse=True, return_counts=True
    )
    can_be_scored = counts[codes] - in_cell[cell] >= FEWEST_TO_FIT
    movable = np.bincount(groups, can_be_scored) > 0
    fold = _folds_of_groups(codes, groups, movable, n_folds, seed)[groups]
    splits = []
    for f in range(n_folds):
        train = np.flatnonzero(fold != f)
        learnt = np.bincount(codes[train], minlength=len(counts)) >= FEWEST_TO_FIT
        held = np.flatnonzero((fold == f) & learnt[codes])
        if held.size and _has_two_classes(codes[train]):
            splits.append((train, held))
    return splits


def _folds_of_groups(codes: Ints, groups: Ints, movable: Bools, n_folds: int, seed: int) -> Ints:
    """Each group's fold, or -1. The weightiest go first, each to where its classes are scarcest."""
    counts = np.bincount(codes)
    row_shares = 1 / counts[codes]
    weights = np.bincount(groups, row_shares)
    order = np.random.default_rng(seed).permutation(np.flatnonzero(movable))
    # In steps of a factor of two, so that the seed still orders groups of about one size.
    order = order[np.argsort(-np.floor(np.log2(weights[order]) + 1e-9), kind="stable")]
    large, small = order[:MOST_PLACED_SINGLY], order[MOST_PLACED_SINGLY:]

    position = np.full(len(weights), len(large))
    position[large] = np.arange(len(large))
    shares = np.zeros((len(large) + 1, len(counts)))
    np.add.at(shares, (position[groups], codes), row_shares)
    fold, filled = np.full(len(weights), -1), np.zeros((n_folds, len(counts)))
    for group, share in zip(large, shares, strict=False):
        fold[group] = np.lexsort((filled.sum(axis=1), (filled @ share).round(12)))[0]
        filled[fold[group]] += share

    a_class = np.zeros(len(weights), dtype=np.intp)
    a_class[groups] = codes
    small = np.random.default_rng(seed).permutation(small)
    for k in np.unique(a_class[small]):
        alike = small[a_class[small] == k]
        fold[alike] = _levelling(weights[alike], filled[:, k])
    return fold


def _levelling(weights: Floats, filled: Floats) -> Ints:
    """Folds for small groups of these weights, such that the folds end about equally full."""
    room = np.maximum((filled.sum() + weights.sum()) / len(filled) - filled, 0)
    middles = (weights.cumsum() - weights / 2) / weights.sum()
    return np.searchsorted(room.cumsum() / room.sum(), middles)


def _has_two_classes(codes: Ints) -> bool:
    return bool(codes.size and codes.min() < codes.max())
