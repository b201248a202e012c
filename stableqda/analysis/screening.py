"""A quick measure of how well each column parts the classes by itself."""

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import thin
from stableqda.core.labelled import LabelledRows

SAMPLE_ROWS = 3000
MOST_BINS, ROWS_PER_BIN = 10, 15


def separations(data: LabelledRows, rows: Ints | None = None) -> Floats:
    """For each column, chi-squared less its mean under chance, from these rows.

    A measurement is binned at its quantiles, so tails do not count and spreads do.
    """
    rows = np.arange(len(data)) if rows is None else rows
    rows = rows[thin(data.codes[rows], SAMPLE_ROWS)]
    X, codes = data.X[rows], np.unique(data.codes[rows], return_inverse=True)[1]
    n_classes, n_bins = codes.max() + 1, int(np.clip(len(rows) // ROWS_PER_BIN, 2, MOST_BINS))
    edges = np.sort(X, axis=0)[np.arange(1, n_bins) * len(rows) // n_bins]
    merits = np.zeros(X.shape[1])
    for j, values in enumerate(X.T):
        known = ~np.isnan(values)
        if j in data.levels:
            bins = values[known].astype(int)
        else:
            # Twice, so that a value which fills a quantile has a bin of its own.
            bins = sum(edges[:, j].searchsorted(values[known], side) for side in ("left", "right"))
        cells = np.bincount(bins * n_classes + codes[known], minlength=1)
        counts = np.pad(cells, (0, -len(cells) % n_classes)).reshape(-1, n_classes)
        counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
        if counts.size:
            expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
            freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
            merits[j] = ((counts - expected) ** 2 / expected).sum() - freedom
    return merits
