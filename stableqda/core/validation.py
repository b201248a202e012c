"""Checks of features and labels, with errors that say where the trouble is."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from stableqda.core.arrays import Floats, Ints
from stableqda.errors import InputError

Names = Sequence[object] | NDArray | None


def as_table(X: ArrayLike) -> Floats:
    """X as an (n, p) array. Numeric types are kept: blocks are widened as they are read."""
    try:
        table = np.asarray(X)
        if table.dtype.kind not in "fiub":
            table = table.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The features must all be numbers: {error}.") from None
    if table.ndim != 2 or not table.size:
        raise InputError(f"The features must be a table of rows, not of shape {table.shape}.")
    return table


def column_name(column: int, names: Names) -> str:
    return f"Column {column}" if names is None else f"Column '{names[column]}'"


def check_finite(X: Floats, names: Names = None) -> None:
    finite = np.isfinite(X)
    if not finite.all():
        row, column = np.unravel_index(finite.argmin(), X.shape)
        kind = "a missing value (NaN)" if np.isnan(X[row, column]) else "an infinite value"
        raise InputError(
            f"{column_name(int(column), names)} has {kind} in row {row}, counting from 0. "
            "Drop such rows or impute them."
        )


def encode_labels(y: ArrayLike, n_rows: int) -> tuple[NDArray, Ints]:
    """The sorted classes, and each row's position among them."""
    labels = np.asarray(y)
    if labels.shape != (n_rows,):
        raise InputError(f"There are {n_rows} rows but labels of shape {labels.shape}.")
    if labels.dtype.kind == "i" and labels.min() >= 0 and labels.max() < len(labels):
        present = np.bincount(labels) > 0  # counting is several times faster than hashing
        return np.flatnonzero(present).astype(labels.dtype), (present.cumsum() - 1)[labels]
    codes, classes = pd.factorize(labels, sort=True)
    if codes.min() < 0:
        raise InputError(
            f"The label of row {codes.argmin()}, counting from 0, is missing (NaN). Drop such rows."
        )
    return np.asarray(classes, dtype=labels.dtype), codes
