"""Seeded subsamples and folds that never lose a rare class."""

import numpy as np

from stableqda.core.arrays import Ints

Split = tuple[Ints, Ints]
FEWEST_TO_FIT = 2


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


def stratified_splits(codes: Ints, n_folds: int, seed: int = 0) -> list[Split]:
    """(training, held-out) rows. A class too small to spare a row is never held out."""
    shuffled = np.random.default_rng(seed).permutation(len(codes))
    by_class = shuffled[np.argsort(codes[shuffled], kind="stable")]
    by_class = by_class[np.bincount(codes)[codes[by_class]] > FEWEST_TO_FIT]
    fold = np.full(len(codes), -1)
    fold[by_class] = np.arange(len(by_class)) % n_folds
    used = range(min(n_folds, len(by_class)))
    return [(np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in used]
