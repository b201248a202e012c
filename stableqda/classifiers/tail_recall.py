"""Tail recall of any classifier's predictions, as a table."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stableqda.classifiers.frames import as_frame, encoded, find_categories, level_names
from stableqda.core.labelled import LabelledRows
from stableqda.core.metrics.tails import recall_counts, tail_rows
from stableqda.core.validation import refuse_infinity
from stableqda.errors import InputError
from stableqda.threads import serial_blas


@serial_blas
def tail_recall(
    X: ArrayLike, y_true: ArrayLike, y_pred: ArrayLike, tail: float = 0.1
) -> pd.DataFrame:
    """For each class, the `recall` on its tail rows, with the counts `correct` and `total`.

    The tail is the share `tail` of the class that lies farthest out in the numeric columns.
    """
    frame = as_frame(X, has_categories=False)
    categories = {} if frame is None else find_categories(frame)
    table = X if frame is None else encoded(frame, categories)
    rows = LabelledRows.of(table, y_true, getattr(X, "columns", None), level_names(categories))
    refuse_infinity(rows.X, rows.columns)
    if not rows.numeric.size:
        raise InputError("Tail recall needs a numeric column, in which a row can be far out.")
    if np.shape(y_pred) != rows.codes.shape:
        raise InputError(f"There are {len(rows)} rows but {np.size(y_pred)} predictions.")
    index = pd.Index(rows.classes, name="class")
    predicted = index.get_indexer(pd.Index(np.asarray(y_pred)))
    numbers = rows.X[:, rows.numeric] if categories else rows.X
    chosen = tail_rows(numbers, rows.codes, tail)
    correct, total = recall_counts(rows.codes, predicted, chosen, len(index))
    return pd.DataFrame({"recall": correct / total, "correct": correct, "total": total}, index)
