"""A model to take away: its fit, its columns' treatment and its decision rule."""

from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from stableqda.analysis.comparison import Contender
from stableqda.analysis.cuts import classes_at_cut
from stableqda.analysis.decision import LIKELIEST, Decision, decide
from stableqda.analysis.design import Design
from stableqda.analysis.entries import Recipe
from stableqda.analysis.fitting import Predictor, fit_one
from stableqda.analysis.logistic import Logistic
from stableqda.analysis.plan import Plan
from stableqda.analysis.study import Study
from stableqda.analysis.trees import BoostedTree, BoostedTrees
from stableqda.classifiers import model_file
from stableqda.core.arrays import Floats, Ints
from stableqda.core.memo import memo
from stableqda.core.posteriors import log_odds, log_posterior, posterior
from stableqda.errors import InputError
from stableqda.tables import Table
from stableqda.tables.cells import tidy
from stableqda.tables.dataset import Dataset
from stableqda.tables.phrases import counted, quoted
from stableqda.tables.table import Reading
from stableqda.tables.treatment import Treatment
from stableqda.threads import serial_blas

MOST_BYTES = 1_000_000_000
VALUES_AT_ONCE = 1_000_000
_OWN_CLASSES = (BoostedTrees, Decision, Design, Logistic, Predictor, Reading, BoostedTree)


@dataclass(eq=False, repr=False)
class SavedModel(ClassifierMixin, BaseEstimator):
    """A fitted classifier that reads a table's columns as its study did. `load_model` opens one.

    It takes a DataFrame with the features under their names, or an array of them in order.
    `predict` obeys the decision rule: the class at `positive` is named from log-odds of `cut`.

    Attributes
    ----------
    name, description : the model's row in the comparison, and what it is in a sentence.
    classes_ : the labels; numbers if the file's were.
    file_columns, label, reading : of the training file, by which another is understood.
    """

    name: str
    description: str
    classes: tuple[str, ...]
    positive: int
    decision: Decision
    cut: float
    priors: tuple[float, ...] | None
    label: str
    file_columns: tuple[str, ...]
    reading: Reading
    treatment: Treatment
    predictor: Predictor

    def __repr__(self) -> str:
        return f"<SavedModel: {self.description}>"

    def __sklearn_is_fitted__(self) -> bool:
        return True

    @property
    def classes_(self) -> NDArray:
        """As pandas would read the label column, so that predictions compare equal to it."""
        if set(self.classes) == {"False", "True"}:
            return np.array(self.classes) == "True"
        numbers = pd.to_numeric(np.array(self.classes, object), errors="coerce")
        same = tuple(map(str, numbers.tolist())) == self.classes
        return numbers if same else np.array(self.classes, object)

    @property
    def feature_names_in_(self) -> NDArray:
        return np.array(self.treatment.names, object)

    @property
    def n_features_in_(self) -> int:
        return len(self.treatment.features)

    def fit(self, X: ArrayLike, y: ArrayLike) -> "SavedModel":
        """A saved model is never refitted, as with scikit-learn's `FrozenEstimator`."""
        return self

    def predict(self, X: ArrayLike) -> NDArray:
        return self.classes_[self.decided(self._scores_of(X))]

    def predict_proba(self, X: ArrayLike) -> Floats:
        return posterior(self._scores_of(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return log_posterior(self._scores_of(X))

    def decision_function(self, X: ArrayLike) -> Floats:
        """With two classes, the (n,) log-odds of the second; else the (n, K) log posteriors."""
        logs = self.predict_log_proba(X)
        return log_odds(logs, 1) if logs.shape[1] == 2 else logs

    def scores(self, X: Floats) -> Floats:
        """(n, K), of rows that the treatment has read."""
        size = max(1, VALUES_AT_ONCE // max(X.shape[1], len(self.classes)))
        scores = np.vstack(list(map(self.predictor.scores, np.split(X, range(size, len(X), size)))))
        return scores + self.predictor.prior_shift(self.priors)

    def decided(self, scores: Floats) -> Ints:
        if self.decision.kind == "likeliest":
            return scores.argmax(axis=1)
        return classes_at_cut(scores, self.positive, self.cut)

    def to_bytes(self) -> bytes:
        contents = {field.name: getattr(self, field.name) for field in fields(self)}
        return model_file.to_bytes(contents | {"treatment": self.treatment.to_json()}, _OWN_CLASSES)

    def _scores_of(self, X: ArrayLike) -> Floats:
        frame, names = pd.DataFrame(X).reset_index(drop=True).infer_objects(), self.treatment.names
        if not len(frame):
            raise InputError("There are no rows to predict.")
        if not isinstance(frame.columns, pd.RangeIndex):
            names = [tidy(str(name)) for name in frame.columns]
        elif frame.shape[1] != len(names):
            raise InputError(
                f"The rows have {counted(frame.shape[1], 'column')}; the model has {len(names)}."
            )
        return self.scores(self.treatment.apply(Table(frame.set_axis(names, axis=1))).X)


def final_model(study: Study, model: Contender, decision: Decision = LIKELIEST) -> SavedModel:
    """`model` fitted on all the labelled rows: once, whatever the priors and the decision."""
    data, plan, outcome = study.data, model.comparison.plan, decide(model, decision)
    predictor = _fit_on_all(data, plan, model.entry.model)
    description = (
        f"{model.name} for {quoted(data.label)}, fitted on {counted(len(data), 'row')} of "
        f"{counted(len(predictor.columns), 'feature')}. {outcome.rule}"
    )
    return SavedModel(
        model.name,
        description,
        tuple(data.classes),
        model.comparison.positive,
        decision,
        outcome.cut,
        model.entry.priors,
        data.label,
        tuple(study.table.frame.columns),
        study.table.reading,
        Treatment(tuple(data.treatment.features[j] for j in predictor.columns)),
        replace(predictor, columns=np.arange(len(predictor.columns))),
    )


def load_model(source: str | PathLike[str] | bytes) -> SavedModel:
    """Open a model file, from its path or its bytes, as a fitted classifier. No code is run."""
    data = source if isinstance(source, bytes) else _file_bytes(Path(source))
    contents: dict[str, Any] = model_file.from_bytes(data, _OWN_CLASSES)
    try:
        contents["treatment"] = Treatment.from_json(contents["treatment"])
        model = SavedModel(**contents)
        scores = model.scores(np.zeros((1, model.n_features_in_)))
        whole = scores.shape == (1, len(model.classes)) and 0 <= model.positive < scores.size
    except (AttributeError, LookupError, TypeError, ValueError):
        whole = False
    if not whole:
        raise InputError(model_file.DAMAGED)
    return model


@memo
@serial_blas
def _fit_on_all(data: Dataset, plan: Plan, recipe: Recipe) -> Predictor:
    predictor = fit_one(data, plan, recipe)
    if recipe == "boosting":
        return replace(predictor, fitted=predictor.fitted.as_trees())
    return predictor


def _file_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{quoted(path.name)} is too large to be a model file.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(path), 200)}: {error.strerror}.") from None
