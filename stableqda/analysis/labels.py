"""Labelled rows from what a Python caller holds, and the class of interest among them."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stableqda.classifiers.frames import as_frame, encoded, find_categories, level_names
from stableqda.core.labelled import LabelledRows
from stableqda.core.validation import refuse_infinity
from stableqda.errors import InputError
from stableqda.tables.phrases import named


def labelled_rows(X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> LabelledRows:
    """A DataFrame's text, boolean and categorical columns become categories. NaN is a gap.

    The classes are sorted, or in the order of a Categorical's categories.
    """
    names, levels = getattr(X, "columns", None), {}
    if (frame := as_frame(X, has_categories=False)) is not None:
        categories = find_categories(frame)
        X, levels = encoded(frame, categories), dict(level_names(categories))
    if isinstance(y, pd.Categorical) and not y.isna().any():
        rows = LabelledRows.of(X, y.codes, names, levels, groups)
        classes = y.categories.to_numpy()[rows.classes]
    else:
        rows = LabelledRows.of(X, y, names, levels, groups)
        classes = rows.classes
    if len(classes) < 2:
        raise InputError(f"All rows are of one class, '{classes[0]}'. Choose another label column.")
    refuse_infinity(rows.X, rows.column_names)
    return replace(rows, X=np.asarray(rows.X, float), classes=classes)


def class_position(data: LabelledRows, label: object) -> int:
    """Of a class, by its label. With None, of the rarest."""
    if label is None:
        return len(data.counts) - 1 - int(data.counts[::-1].argmin())
    texts = [str(each) for each in data.classes]
    if str(label) not in texts:
        raise InputError(f"There is no class '{label}'. The classes are: {named(texts, 30)}.")
    return texts.index(str(label))
