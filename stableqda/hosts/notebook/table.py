"""A notebook's `X` and `y` as the live view takes them."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from stableqda.analysis.projection import learn_plane
from stableqda.classifiers.frames import as_frame, encoded, find_categories, level_names
from stableqda.core.holdout.copies import copy_groups
from stableqda.core.holdout.neighbours import neighbour_blocks
from stableqda.core.labelled import LabelledRows
from stableqda.errors import InputError
from stableqda.live.plane.trial import TableTrial


def table_trial(X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> tuple[TableTrial, str]:
    """The trial, and a title that says what is shown and how its rows are held out."""
    rows = _labelled(X, y, groups)
    if rows.X.shape[1] < 2:
        raise InputError("The view needs at least two columns in X.")
    if np.isinf(rows.X).any():
        raise InputError("X holds an infinite value. Replace it with a number, or with NaN.")
    flat = rows.X.shape[1] == 2 and not rows.levels
    facts = [] if flat else [f"{rows.X.shape[1]:,} columns on their discriminant axes"]
    if flat and rows.has_gaps:
        complete = np.flatnonzero(~np.isnan(rows.X).any(axis=1))
        facts.append(f"{len(rows) - len(complete):,} with a gap left out")
        rows = rows.subset(complete)
    rows, together = _with_groups(rows)
    title = "; ".join(filter(None, [f"{len(rows):,} rows", *facts, together]))
    return TableTrial(rows, learn_plane=None if flat else learn_plane), title


def _labelled(X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> LabelledRows:
    if (frame := as_frame(X, has_categories=False)) is None:
        return LabelledRows.of(X, y, groups=groups)
    categories = find_categories(frame)
    names = list(map(str, frame.columns))
    return LabelledRows.of(encoded(frame, categories), y, names, level_names(categories), groups)


def _with_groups(rows: LabelledRows) -> tuple[LabelledRows, str]:
    if rows.groups is not None:
        return rows, "groups held out whole"
    copies = copy_groups(rows.X, rows.codes)
    first = slice(None) if copies is None else np.unique(copies, return_index=True)[1]
    if (blocks := neighbour_blocks(rows.X[first], rows.codes[first])) is not None:
        note = "held out in blocks, since neighbours are alike"
        return replace(rows, groups=blocks if copies is None else blocks[copies]), note
    return replace(rows, groups=copies), "" if copies is None else "copies held out together"
