"""Tail recall: how a classifier does on the rows farthest from their own class's centre."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.blocks import serial_blas
from stableqda.core.estimation.class_rows import ClassRows
from stableqda.core.estimation.estimates import RobustClass
from stableqda.core.spec import check_range
from stableqda.core.validation import as_table, check_finite, encode_labels
from stableqda.errors import InputError


@serial_blas
def remoteness(X: Floats, codes: Ints) -> Floats:
    """Each row's robust squared Mahalanobis distance from its own class, whatever the units."""
    distances = np.zeros(len(X))
    for code in np.flatnonzero(np.bincount(codes)):
        index = np.flatnonzero(codes == code)
        rows = ClassRows(X, index)
        varying = np.flatnonzero(~rows.constant)
        if varying.size:
            robust = RobustClass(rows, varying)
            distances[index] = robust.distances(robust.tyler(robust.spread))
    return distances


def tail_rows(X: Floats, codes: Ints, tail: float = 0.1) -> Bools:
    """The most remote share `tail` of each class, rounded up. No model has a say in it."""
    check_range("tail", tail, 1e-9, 1)
    distances = remoteness(X, codes)
    chosen = np.zeros(len(X), dtype=bool)
    for code in np.flatnonzero(np.bincount(codes)):
        index = np.flatnonzero(codes == code)
        count = int(np.ceil(tail * len(index) * (1 - 1e-12)))
        chosen[index[np.argsort(distances[index])[-count:]]] = True
    return chosen


def recall_counts(codes: Ints, predicted: Ints, rows: Bools, n_classes: int) -> tuple[Ints, Ints]:
    """For each class, how many of `rows` are classified correctly, and how many there are."""
    correct = np.bincount(codes[rows & (predicted == codes)], minlength=n_classes)
    return correct, np.bincount(codes[rows], minlength=n_classes)


def tail_recall(
    X: ArrayLike, y_true: ArrayLike, y_pred: ArrayLike, tail: float = 0.1
) -> pd.DataFrame:
    """For each class, the `recall` on its tail rows, with the counts `correct` and `total`."""
    table = as_table(X)
    check_finite(table, getattr(X, "columns", None))
    classes, codes = encode_labels(y_true, len(table))
    if np.shape(y_pred) != codes.shape:
        raise InputError(f"There are {len(codes)} rows but {np.size(y_pred)} predictions.")
    index = pd.Index(classes, name="class")
    predicted = index.get_indexer(pd.Index(np.asarray(y_pred)))
    correct, total = recall_counts(codes, predicted, tail_rows(table, codes, tail), len(classes))
    return pd.DataFrame({"recall": correct / total, "correct": correct, "total": total}, index)
