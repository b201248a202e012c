"""Checks of features and labels, with errors that say where the trouble is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stableqda.core.arrays import Bools, Floats, Ints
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


def refuse_infinity(X: Floats, names: Names = None) -> None:
    """For tables in which NaN is a gap."""
    infinite = np.isinf(X)
    if infinite.any():
        check_finite(np.where(infinite, X, 0), names)


def encode_labels(y: ArrayLike, n_rows: int) -> tuple[NDArray, Ints]:
    """The sorted classes, and each row's position among them."""
    labels = np.asarray(y)
    if labels.shape != (n_rows,):
        raise InputError(f"There are {n_rows} rows but labels of shape {labels.shape}.")
    if labels.dtype.kind == "i" and labels.min() >= 0 and labels.max() < len(labels):
        present = np.bincount(labels) > 0  # counting is several times faster than hashing
        return np.flatnonzero(present).astype(labels.dtype), (present.cumsum() - 1)[labels]
    return _encode(labels, "label")


def encode_groups(groups: ArrayLike, n_rows: int) -> Ints:
    """Each row's group as a number from 0."""
    names = np.asarray(groups)
    if names.shape != (n_rows,):
        raise InputError(f"There are {n_rows} rows but groups of shape {names.shape}.")
    return _encode(names, "group")[1]


def checked_weights(weights: ArrayLike, n_rows: int) -> Floats:
    try:
        values = np.array(weights, dtype=float)
    except (TypeError, ValueError):
        raise InputError("The sample weights must all be numbers.") from None
    if values.ndim == 0:
        values = np.full(n_rows, values)
    if values.shape != (n_rows,):
        raise InputError(f"There are {n_rows} rows but sample weights of shape {values.shape}.")
    if not (np.isfinite(values) & (values >= 0)).all():
        raise InputError("The sample weights must be finite, and none may be negative.")
    if not values.any():
        raise InputError("Every sample weight is zero. Give some rows a positive weight.")
    return values


def _encode(values: NDArray, what: str) -> tuple[NDArray, Ints]:
    """The sorted distinct values, and each row's position among them."""
    if values.dtype.kind != "O":
        _refuse_missing(values != values, what)
        distinct = np.unique(values)
        return distinct, distinct.searchsorted(values)
    # Sorting Python objects is slow, so only the distinct ones are sorted.
    items = values.tolist()
    found = set(items)
    if any(map(_is_missing, found)):
        _refuse_missing(np.array([_is_missing(item) for item in items]), what)
    ordered = sorted(found, key=lambda item: (isinstance(item, str), item))
    positions = {item: position for position, item in enumerate(ordered)}
    codes = np.fromiter(map(positions.__getitem__, items), np.intp, len(items))
    return np.fromiter(ordered, object, len(ordered)), codes


def _is_missing(item: object) -> bool:
    """None, NaN, NaT, or pandas' NA, which is neither equal nor unequal to itself."""
    equal = item == item
    return item is None or not (isinstance(equal, bool | np.bool_) and equal)


def _refuse_missing(missing: Bools, what: str) -> None:
    if missing.any():
        raise InputError(
            f"The {what} of row {missing.argmax()}, counting from 0, is missing (NaN). "
            "Drop such rows."
        )
