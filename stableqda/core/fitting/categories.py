"""Each class's shares of the levels of categorical columns."""

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.categorical import Categorical, level_positions
from stableqda.core.labelled import LabelledRows


def category_positions(rows: LabelledRows) -> list[Ints]:
    """For each categorical column, the rows' levels, with one past the last for a gap."""
    return [level_positions(rows.X[:, j], len(rows.levels[j])) for j in rows.categorical.tolist()]


def fit_categorical(rows: LabelledRows) -> Categorical:
    n_classes, tables = len(rows.classes), []
    for column, positions in zip(rows.categorical.tolist(), category_positions(rows), strict=True):
        width = len(rows.levels[column]) + 1
        counts = np.bincount(rows.codes * width + positions, rows.weights, n_classes * width)
        tables.append(_smoothed(counts.reshape(n_classes, width)[:, :-1].astype(float)))
    return Categorical(tuple(tables))


def _smoothed(counts: Floats) -> Floats:
    """(K, levels) shares, drawn toward the overall ones as far as the classes look alike."""
    sizes = counts.sum(axis=1, keepdims=True)
    if not sizes.any():
        return counts
    overall = counts.sum(axis=0) / sizes.sum()
    prior_rows = _prior_rows(counts[sizes[:, 0] > 0][:, overall > 0])
    return (counts + prior_rows * overall) / (sizes + prior_rows)


def _prior_rows(counts: Floats) -> float:
    """The strength of the Dirichlet prior that would give the table its chi-square."""
    n_classes, n_levels = counts.shape
    if min(n_classes, n_levels) < 2:
        return 1.0
    sizes, total = counts.sum(axis=1), counts.sum()
    expected = np.outer(sizes, counts.sum(axis=0)) / total
    dispersion = ((counts - expected) ** 2 / expected).sum() / (n_classes - 1) / (n_levels - 1)
    typical_size = (total - sizes @ sizes / total) / (n_classes - 1)
    return float(np.clip((typical_size - dispersion) / max(dispersion - 1, 1e-9), 1, total + 1))
