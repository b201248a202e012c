"""Name the columns on which a near-perfect score rests, so that the user can question them."""

import warnings

import numpy as np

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
    X, codes = data.X[rows], data.codes[rows]
    with warnings.catch_warnings(action="ignore"):  # of empty, constant or collinear columns
        if np.isnan(X).any():
            X = np.where(np.isnan(X), np.nan_to_num(np.nanmedian(X, axis=0)), X)
        X = X.clip(-1e30, 1e30)  # the trees work in single precision
        shortlist, chosen, error = _shortlist(X, codes), [], 1.0
        while shortlist and len(chosen) < _MOST_NAMED and error > _NEAR_PERFECT / 2:
            errors = [_error(X[:, [*chosen, column]], codes) for column in shortlist]
            if chosen and min(errors) >= error:
                break
            error = min(errors)
            chosen.append(shortlist.pop(errors.index(error)))
    return [data.column_names[column] for column in chosen], error <= 2 * _NEAR_PERFECT


def _shortlist(X: Floats, codes: Ints) -> list[int]:
    """The columns that a tree uses most, and those whose class means differ most."""
    from sklearn.feature_selection import f_classif  # slow to import, and seldom needed
    from sklearn.tree import DecisionTreeClassifier

    by_means = np.argsort(-np.nan_to_num(f_classif(X, codes)[0]))[:200]
    tree = DecisionTreeClassifier(max_depth=8, random_state=0).fit(X[:, by_means], codes)
    by_tree = by_means[np.argsort(-tree.feature_importances_)]
    return list(dict.fromkeys([*by_tree[:_SHORTLIST].tolist(), *by_means[:_SHORTLIST].tolist()]))


def _error(X: Floats, codes: Ints) -> float:
    """The lower error of a tree and of a linear rule, learnt on two rows of every three."""
    from sklearn.linear_model import RidgeClassifier
    from sklearn.tree import DecisionTreeClassifier

    held_out = np.zeros(len(codes), bool)
    held_out[np.argsort(codes, kind="stable")[1::3]] = True
    models = DecisionTreeClassifier(random_state=0), RidgeClassifier(1e-6)
    fitted = (model.fit(X[~held_out], codes[~held_out]) for model in models)
    return min(1 - model.score(X[held_out], codes[held_out]) for model in fitted)
