"""Name the columns on which a near-perfect score rests, so that the user can question them."""

from typing import Any

import numpy as np
import pandas as pd

from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import thin
from stableqda.core.labelled import LabelledRows
from stableqda.tables.phrases import named

_NEAR_PERFECT = 0.02
_MOST_NAMED = 4
_MOST_ROWS = 1_500
_SHORTLIST = 5


def near_perfect_note(data: LabelledRows, error: float) -> str | None:
    """A sentence for a held-out error rate that is suspiciously low, and None for any other."""
    if error > min(_NEAR_PERFECT, 0.1 * (1 - data.shares.max())):
        return None
    columns, enough = _few_that_suffice(data)
    which = "it was" if len(columns) == 1 else "they were"
    extent = "on" if enough else "on many columns, most of all on"
    return (
        f"This near-perfect score rests {extent} {named(columns)}. "
        f"Check that {which} known before the class was."
    )


def rests_on(data: LabelledRows) -> list[str]:
    """The few columns that do most to tell the classes apart, the strongest first."""
    return _few_that_suffice(data)[0]


def _few_that_suffice(data: LabelledRows) -> tuple[list[str], bool]:
    """Columns added one at a time, and whether they alone give a near-perfect score."""
    rows = thin(data.codes, _MOST_ROWS)
    frame = pd.DataFrame(data.X[rows].clip(-1e30, 1e30))  # the trees work in single precision
    X = frame.to_numpy()
    X = np.where(np.isnan(X), np.nan_to_num(frame.mean().to_numpy()), X)
    codes = np.unique(data.codes[rows], return_inverse=True)[1]
    shortlist, error = _shortlist(X, codes), 1.0
    chosen: list[int] = []
    while shortlist and len(chosen) < _MOST_NAMED and error > _NEAR_PERFECT / 2:
        errors = [_error(X[:, [*chosen, column]], codes) for column in shortlist]
        if chosen and min(errors) >= error:
            break
        error = min(errors)
        chosen.append(shortlist.pop(errors.index(error)))
    enough = error <= min(2 * _NEAR_PERFECT, 0.2 * (1 - np.bincount(codes).max() / len(codes)))
    return [data.column_names[column] for column in chosen], bool(enough)


def _shortlist(X: Floats, codes: Ints) -> list[int]:
    """The columns that a tree uses most, and those whose class means differ most."""
    means = np.array([X[codes == k].mean(axis=0) for k in range(codes.max() + 1)])
    by_means = np.argsort(-means.std(axis=0) / (X.std(axis=0) + 1e-12))[:200]
    by_tree = by_means[np.argsort(-_tree(X[:, by_means], codes).feature_importances_)]
    return list(dict.fromkeys([*by_tree[:_SHORTLIST].tolist(), *by_means[:_SHORTLIST].tolist()]))


def _tree(X: Floats, codes: Ints) -> Any:
    from sklearn.tree import DecisionTreeClassifier  # slow to import, and seldom needed

    return DecisionTreeClassifier(max_depth=12, random_state=0).fit(X, codes)


def _error(X: Floats, codes: Ints) -> float:
    """The lower error of a tree and of least squares, learnt on two rows of every three."""
    held = np.zeros(len(codes), bool)
    held[np.argsort(codes, kind="stable")[1::3]] = True
    design = np.c_[X, np.ones(len(X))]
    weights = np.linalg.lstsq(design[~held], np.eye(codes.max() + 1)[codes[~held]])[0]
    guesses = (
        _tree(X[~held], codes[~held]).predict(X[held]),
        (design[held] @ weights).argmax(axis=1),
    )
    return min(float((guess != codes[held]).mean()) for guess in guesses)
