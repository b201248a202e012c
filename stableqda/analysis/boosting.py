"""The flexible baseline: scikit-learn's histogram gradient boosting, with its defaults."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import ThreadpoolController

from stableqda.analysis.trees import BoostedTree, BoostedTrees
from stableqda.core.arrays import Bools, Floats
from stableqda.core.labelled import LabelledRows
from stableqda.core.stopping import stop_if_unwanted
from stableqda.errors import InputError

MOST_COLUMNS = 5000  # a leaf's histogram takes 5 kB a column
MOST_CATEGORIES = 255
EARLY_STOPPING_ROWS, VALIDATION_SHARE = 10_000, 0.1  # scikit-learn's
FEWEST_VALUES_FOR_THREADS = 200_000


class _StoppableBoosting(HistGradientBoostingClassifier):
    """scikit-learn offers no callback, but it reads the learning rate before each tree."""

    @property
    def learning_rate(self) -> float:
        stop_if_unwanted()
        return self._learning_rate

    @learning_rate.setter
    def learning_rate(self, value: float) -> None:
        self._learning_rate = value


class Boosting:
    """Categories and gaps reach the trees as they are."""

    def __init__(self, rows: LabelledRows, seed: int) -> None:
        if rows.X.shape[1] > MOST_COLUMNS:
            raise InputError(f"Past {MOST_COLUMNS:,} columns it would take gigabytes of memory.")
        self._used = np.flatnonzero(~np.isnan(rows.X).all(axis=0))
        if not self._used.size:
            raise InputError("Every column is empty.")
        if len(self._used) < rows.X.shape[1]:
            rows = rows.select(self._used)
        self._categorical = [j for j in rows.categorical if len(rows.levels[j]) <= MOST_CATEGORIES]
        self._fit = _StoppableBoosting(
            categorical_features=self._categorical or None, random_state=seed
        )
        held, validation = _validation_rows(rows, seed), {}
        if held is not None:
            validation = {"X_val": rows.X[held], "y_val": rows.codes[held]}
            self._fit.set_params(early_stopping=bool(held.any()))
            rows = rows.subset(~held)
        with _threads_for(rows.X):
            self._fit.fit(rows.X, rows.codes, **(validation if np.any(held) else {}))
        self._seen = {j: np.unique(rows.X[~np.isnan(rows.X[:, j]), j]) for j in self._categorical}

    def scores(self, X: Floats) -> Floats:
        with _threads_for(X):
            scores = self._fit.decision_function(X[:, self._used])
        return scores if scores.ndim == 2 else np.column_stack([np.zeros(len(X)), scores])

    def as_trees(self) -> BoostedTrees:
        """The same model as plain arrays. scikit-learn has no public way to read its trees."""
        by_class = [tuple(map(self._tree, own)) for own in zip(*self._fit._predictors, strict=True)]
        baselines = self._fit._baseline_prediction.ravel()
        if len(by_class) == 1:
            return BoostedTrees(np.r_[0, baselines], ((), *by_class))
        return BoostedTrees(baselines, tuple(by_class))

    def _tree(self, predictor: Any) -> BoostedTree:
        nodes = predictor.nodes
        # scikit-learn moves the categorical columns to the front, and renumbers their categories.
        order = np.r_[self._categorical, np.delete(range(len(self._used)), self._categorical)]
        columns = order.astype(np.intp)[nodes["feature_idx"]]
        gap_goes_left = nodes["missing_go_to_left"].astype(bool)
        splits = np.flatnonzero(nodes["is_categorical"] & (nodes["is_leaf"] == 0))
        width = 2 + max((int(seen.max()) for seen in self._seen.values()), default=0)
        turns_left = np.repeat(gap_goes_left[splits, None], width, axis=1)
        category_split = np.full(len(nodes), -1)
        for number, node in enumerate(splits):
            words = predictor.raw_left_cat_bitsets[nodes["bitset_idx"][node]].astype("<u4")
            seen = self._seen[columns[node]].astype(int)
            flags = np.unpackbits(words.view(np.uint8), bitorder="little")
            turns_left[number, seen], category_split[node] = flags[: len(seen)], number
        left, right = (nodes[side].astype(np.intp) for side in ("left", "right"))
        threshold, value = nodes["num_threshold"].copy(), nodes["value"].copy()
        return BoostedTree(
            self._used[columns],
            threshold,
            gap_goes_left,
            left,
            right,
            value,
            category_split,
            turns_left,
        )


def _validation_rows(rows: LabelledRows, seed: int) -> Bools | None:
    """The rows that early stopping is judged on, where scikit-learn's own choice will not do.

    It would part the groups, and it refuses a class of one row.
    """
    if len(rows) <= EARLY_STOPPING_ROWS or (rows.groups is None and rows.counts.min() > 1):
        return None
    groups = np.arange(len(rows)) if rows.groups is None else rows.groups
    held = (np.random.default_rng(seed).random(groups.max() + 1) < VALIDATION_SHARE)[groups]
    untrained = np.bincount(rows.codes[~held], minlength=len(rows.classes)) == 0
    return held & ~np.isin(groups, groups[untrained[rows.codes]])


def _threads_for(X: Floats) -> AbstractContextManager:
    """On a small table the threads only wait for each other."""
    return _openmp().limit(limits=1 if X.size < FEWEST_VALUES_FOR_THREADS else None)


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
