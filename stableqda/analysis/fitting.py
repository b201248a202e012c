"""Fit the comparison's models on one set of training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stableqda.analysis.entries import Recipe
from stableqda.analysis.logistic import Logistic
from stableqda.analysis.plan import Plan, signed_log
from stableqda.core.arrays import Floats, Ints
from stableqda.core.blend.fitting import fit_blend
from stableqda.core.blocks import task_map
from stableqda.core.holdout.folds import time_splits
from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import Spec
from stableqda.core.training import INNER_FOLDS, TrainingSet
from stableqda.errors import InputError

FEWEST_VALUES_FOR_THREADS = 100_000  # with fewer, threads only wait for the interpreter
INNER_TIME_BLOCKS = 20


@dataclass(frozen=True, eq=False)
class Predictor:
    """A fitted model that takes all the table's features.

    It uses the `columns`, takes logs of the `logged` among them, and was trained on classes in
    these `shares`.
    """

    fitted: Any
    columns: Ints
    logged: Ints
    shares: Floats

    def scores(self, X: Floats) -> Floats:
        return self.fitted.scores(self.treated(X))

    def treated(self, X: Floats) -> Floats:
        return _treated(X, self.columns, self.logged)

    def prior_shift(self, priors: Sequence[float] | Floats | None) -> Floats:
        """What to add to the scores for other priors."""
        return np.zeros(len(self.shares)) if priors is None else np.log(priors / self.shares)


def fit_each(
    rows: LabelledRows, plan: Plan, recipes: Sequence[Recipe]
) -> Iterator[Predictor | InputError]:
    """A model, or the reason for none, for each recipe. No class of `rows` may be empty."""
    columns, logged = plan.positions(rows.column_names), plan.logged_positions(rows)
    if len(columns) < rows.X.shape[1]:
        rows = rows.select(columns)
    rows = replace(rows, X=_treated(rows.X, np.arange(len(columns)), logged))
    training = None
    for recipe in recipes:
        try:
            if isinstance(recipe, Spec):
                training = training or _training_set(rows, plan)
                fitted = training.fit(recipe)
            else:
                fitted = _fit_other(rows, plan, recipe)
            yield Predictor(fitted, columns, logged, rows.shares)
        except InputError as error:
            # A fresh error has no traceback, which would keep the fold's rows alive.
            yield InputError(str(error))


def fit_one(rows: LabelledRows, plan: Plan, recipe: Recipe) -> Predictor:
    (outcome,) = fit_each(rows, plan, [recipe])
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _fit_other(rows: LabelledRows, plan: Plan, recipe: Recipe) -> Any:
    # scikit-learn takes a second to import, and the first answers need none of it.
    if recipe == "logistic":
        return Logistic.fit(rows)
    if recipe == "boosting":
        from stableqda.analysis.boosting import Boosting

        return Boosting(_in_blocks(rows, plan), plan.seed)
    if recipe == "recommended":
        splits = time_splits(rows.codes, INNER_FOLDS, rows.groups) if plan.time_ordered else None
        run = task_map.get() if rows.X.size >= FEWEST_VALUES_FOR_THREADS else map
        return fit_blend(rows, splits or None, plan.seed, run)
    from stableqda.analysis.foreign import Foreign

    return Foreign(recipe, rows)


def _training_set(rows: LabelledRows, plan: Plan) -> TrainingSet:
    if plan.safeguards:
        return TrainingSet(_in_blocks(rows, plan))
    return TrainingSet(rows, copies_together=False, fall_back=False)


def _in_blocks(rows: LabelledRows, plan: Plan) -> LabelledRows:
    """Neighbours in time are alike, so a model's own inner folds must keep them together."""
    if not plan.time_ordered or rows.groups is not None:
        return rows
    return replace(rows, groups=np.arange(len(rows)) * INNER_TIME_BLOCKS // len(rows))


def _treated(X: Floats, columns: Ints, logged: Ints) -> Floats:
    if len(columns) == X.shape[1] and not logged.size:
        return X
    X = X[:, columns]
    X[:, logged] = signed_log(X[:, logged])
    return X
