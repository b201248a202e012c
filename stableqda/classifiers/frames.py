"""DataFrames as the core's arrays, and back: categories become codes, and gaps become NaN."""

from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from stableqda.core.arrays import Floats
from stableqda.core.labelled import Levels
from stableqda.errors import InputError

# For the position of each categorical column, its values as the training rows had them.
Categories = dict[int, NDArray]
_TRUTH_VALUES = {"True": "1", "False": "0"}


def as_frame(X: ArrayLike, has_categories: bool) -> pd.DataFrame | None:
    """X as a DataFrame, if it is one or may hold categories."""
    if isinstance(X, pd.DataFrame):
        return X
    if not isinstance(X, list | tuple | np.ndarray):
        return None
    cells = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
    text = cells.dtype.kind in "OU" and any(isinstance(cell, str) for cell in cells.flat)
    return pd.DataFrame(cells) if cells.ndim == 2 and (text or has_categories) else None


def find_categories(frame: pd.DataFrame) -> Categories:
    """Of the categorical and boolean columns, and of those with text that is not all numbers."""
    categories = {}
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind in "fiu":
            continue
        column = frame.iloc[:, position]
        if dtype.kind in "mMc":
            raise InputError(
                f"Column '{column.name}' holds neither numbers nor categories ({dtype}). "
                "Convert it to numbers, or drop it."
            )
        if isinstance(dtype, pd.CategoricalDtype):
            categories[position] = column.cat.remove_unused_categories().cat.categories.to_numpy()
        elif _holds_names(column):
            by_name = {_level_name(value): value for value in column.dropna().unique()}
            categories[position] = np.array([by_name[name] for name in sorted(by_name)], object)
    return categories


def level_names(categories: Categories) -> Levels:
    return {position: tuple(map(str, values)) for position, values in categories.items()}


def encoded(frame: pd.DataFrame, categories: Categories) -> Floats:
    """A category that training never saw becomes a gap."""
    plain = np.array(
        [isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes]
    )
    plain[list(categories)] = False
    if plain.all():
        return frame.to_numpy()
    X = np.empty(frame.shape, order="F")
    X[:, plain] = frame.iloc[:, plain]
    for position in np.flatnonzero(~plain).tolist():
        column = frame.iloc[:, position]
        values = (
            _codes(column, categories[position]) if position in categories else _numbers(column)
        )
        if values is None:
            raise InputError(
                f"Column '{column.name}' is not numeric, but it was when the model was fitted. "
                "Give numbers, with NaN for a missing one."
            )
        X[:, position] = values
    return X


def decoded(X: Floats, categories: Categories, names: NDArray | None) -> pd.DataFrame:
    frame = pd.DataFrame(X, columns=names)
    for position, values in categories.items():
        codes = np.nan_to_num(X[:, position], nan=-1).astype(int)
        frame.isetitem(position, pd.Categorical.from_codes(codes, pd.Index(values)))
    return frame


def _holds_names(column: pd.Series) -> bool:
    """An empty column of text counts, since later rows may have some."""
    truths = pd.api.types.infer_dtype(column) == "boolean"
    return truths or bool(column.isna().all()) or _numbers(column) is None


def _numbers(column: pd.Series) -> Floats | None:
    try:
        return column.to_numpy(dtype=object, na_value=np.nan).astype(float)
    except (TypeError, ValueError):
        return None


def _codes(column: pd.Series, categories: NDArray) -> Floats:
    positions = {_level_name(value): position for position, value in enumerate(categories)}
    codes, values = pd.factorize(column)
    return np.array([*(positions.get(_level_name(value), np.nan) for value in values), np.nan])[
        codes
    ]


def _level_name(value: object) -> str:
    """The same for 1, 1.0 and True, since pandas changes a column's type when it has a gap."""
    if isinstance(value, Real) and float(value).is_integer():
        return str(int(value))  # type: ignore[call-overload]
    return _TRUTH_VALUES.get(str(value), str(value))
