"""Find whether neighbouring rows are alike, and cut such a table into blocks to hold out.

Rows of one subject, batch or day usually lie together. Within a class, a row is then nearer to
the next one than to one an eighth of the class further on. Sorting does not have that effect:
only rows that tie on the sorted columns are compared, and any other trend is slow.
"""

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints

N_BLOCKS = 10
_MOST_COLUMNS = 64
_MOST_CELLS = 100_000  # where blocks are long, it matters little where each ends
_MOST_PAIRS = 3_000
_MOST_COMPARED = 2_000
_SHORTEST_RUN = 12
_FEW_CATEGORIES = 6
_SOMEWHAT_ALIKE = 0.1  # share of the variance; a steady trend can reach 6 / 8**2 = 0.09
_PLAINLY_ALIKE = 0.3  # below this, blocks are used only if they change a score
_STANDARD_ERRORS = 3


def neighbour_blocks(X: Floats, codes: Ints) -> Ints | None:
    """Each row's block if neighbouring rows are alike, and None if their order tells nothing."""
    X = _some_columns(X, _MOST_COLUMNS)
    likeness = _likeness(X, codes)
    if likeness < _SOMEWHAT_ALIKE:
        return None
    blocks = blocks_of_rows(X, codes)
    return blocks if likeness > _PLAINLY_ALIKE or _neighbours_flatter(X, codes, blocks) else None


def blocks_of_rows(X: Floats, codes: Ints) -> Ints:
    """Each row's block: runs of the file or, if a class lies in one place, runs of each class."""
    X = _some_columns(X, min(_MOST_COLUMNS, max(3, _MOST_CELLS // len(X))))
    ranks = _ranks(X, X[:: max(1, len(X) // 256)])
    blocks = _cut(ranks, codes)
    members = [np.flatnonzero(codes == k) for k in np.unique(codes)]
    if any(len(np.unique(blocks[rows])) < min(N_BLOCKS * 0.6, len(rows) / 3) for rows in members):
        for rows in members:
            blocks[rows] = _cut(ranks[rows], codes[rows])
    return np.unique(blocks, return_inverse=True)[1]


def _some_columns(X: Floats, most: int) -> Floats:
    if X.shape[1] <= most:
        return X
    return X[:, np.linspace(0, X.shape[1] - 1, most).astype(int)]


def _ranks(X: Floats, reference: Floats) -> Floats:
    """Mid-ranks among the reference rows, from 0 to 1, which far values cannot dominate."""
    ranks = np.empty(X.shape, order="F")
    for j, ordered in enumerate(np.sort(reference, axis=0).T):
        ranks[:, j] = ordered.searchsorted(X[:, j], "left") + ordered.searchsorted(X[:, j], "right")
    return ranks / (2 * len(reference))


def _likeness(X: Floats, codes: Ints) -> float:
    """The share of the variance that a row has in common with the next; 0 if that may be chance."""
    step = max(1, len(X) // _MOST_PAIRS)
    by_run = [_closeness(X, rows, step) for rows in _unsorted_runs(X, codes)]
    if sum(map(len, by_run)) * step < len(X) / 4:
        return 0.0
    closeness = np.concatenate(by_run)
    standard_error = closeness.std() / np.sqrt(len(closeness))
    return float(closeness.mean()) if closeness.mean() > _STANDARD_ERRORS * standard_error else 0.0


def _unsorted_runs(X: Floats, codes: Ints) -> list[Ints]:
    """The rows that tie on the class and on every column that the file is sorted by."""
    order = np.argsort(codes, kind="stable")
    tied = np.diff(codes[order]) == 0
    while keys := _sort_keys(X, order, tied):
        sorted_by = np.nan_to_num(X[:, keys][order], nan=np.inf)
        tied &= (sorted_by[1:] == sorted_by[:-1]).all(axis=1)
    edges = np.flatnonzero(np.concatenate([[True], ~tied, [True]]))
    long = np.flatnonzero(np.diff(edges) >= _SHORTEST_RUN)
    return [order[edges[run] : edges[run + 1]] for run in long]


def _sort_keys(X: Floats, order: Ints, tied: Bools) -> list[int]:
    """The columns that are sorted within the runs of tied rows."""
    pairs = np.flatnonzero(tied)
    pairs = pairs[:: len(pairs) // _MOST_PAIRS + 1]
    before, after = X[order[pairs]], X[order[pairs + 1]]
    turns = np.minimum((after > before).sum(axis=0), (after < before).sum(axis=0))
    runs = np.concatenate([[0], (~tied).cumsum()])
    suspects = np.flatnonzero(turns <= 0.1 * len(pairs)).tolist()
    return [j for j in suspects if _is_sorted(X[order, j], tied, runs)]


def _is_sorted(column: Floats, tied: Bools, runs: Ints) -> bool:
    rises, falls = (column[1:] > column[:-1])[tied].sum(), (column[1:] < column[:-1])[tied].sum()
    # A few rows may have been added or corrected after the sorting.
    if min(rises, falls) <= 0.02 * (rises + falls):
        return bool(rises + falls)
    # A few categories may come in any order, each in one piece.
    n_runs = runs[-1] + 1
    if rises + falls >= _FEW_CATEGORIES * n_runs:
        return False
    values, codes = np.unique(column, return_inverse=True)
    pieces = len(np.unique(runs * len(values) + codes))
    return bool(len(values) <= _FEW_CATEGORIES and pieces == n_runs + rises + falls)


def _closeness(X: Floats, rows: Ints, step: int) -> Floats:
    """For the rows of one run, how much nearer the next row is than a later one, in variances."""
    lag = max(2, len(rows) // 8)
    starts = np.arange(0, len(rows) - lag, step | 1)  # an odd step meets both rows of pairs
    sample = X[rows[np.concatenate([starts, starts + 1, starts + lag])]]
    ranks = _ranks(sample, sample)
    variances = ranks.var(axis=0)
    varying = variances > 1e-12
    if not varying.any():
        return np.zeros(len(starts))
    here, following, later = np.split(ranks[:, varying] / np.sqrt(2 * variances[varying]), 3)
    return ((here - later) ** 2 - (here - following) ** 2).mean(axis=1)


def _neighbours_flatter(X: Floats, codes: Ints, blocks: Ints) -> bool:
    """Whether the nearest row gives the class more often when it may come from the same block."""
    stretch = _MOST_COMPARED // 20
    rows = np.flatnonzero(np.arange(len(X)) // stretch % (len(X) // _MOST_COMPARED + 1) == 0)
    ranks, codes, blocks = _ranks(X[rows], X[rows]), codes[rows], blocks[rows]
    distances = (ranks**2).sum(axis=1) - 2 * ranks @ ranks.T

    def right_without_own(folds: Ints) -> Bools:
        return codes[np.where(folds[:, None] == folds, np.inf, distances).argmin(axis=1)] == codes

    shuffled = np.random.default_rng(0).permutation(blocks)
    gains = right_without_own(shuffled).astype(float) - right_without_own(blocks)
    return bool(gains.mean() > max(0.01, 2.5 * gains.std() / np.sqrt(len(gains))))


def _cut(ranks: Floats, codes: Ints) -> Ints:
    """Runs of about equal length, each ending where the rows change most, as between subjects."""
    n = len(codes)
    if n < 2 * N_BLOCKS:
        return np.arange(n) * N_BLOCKS // n
    changes = np.zeros(n + 1)
    for k in np.unique(codes):
        rows = np.flatnonzero(codes == k)
        distances = (np.diff(ranks[rows], axis=0) ** 2).sum(axis=1)
        # A cut that has a whole class on one side parts none of its neighbours.
        across = np.concatenate([[0], distances - distances.max(initial=0), [0]])
        changes[rows + 1] += np.diff(across)
    jumps = changes.cumsum()  # jumps[t]: across a cut just before row t
    edges = ((np.arange(N_BLOCKS) + 0.5) * n / N_BLOCKS).astype(int)
    cuts = [edges[b] + jumps[edges[b] : edges[b + 1]].argmax() for b in range(N_BLOCKS - 1)]
    return np.searchsorted(cuts, np.arange(n), "right")
