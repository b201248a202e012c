"""What all the scikit-learn classifiers share: taking in rows, and answering from a model."""

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from numbers import Integral
from typing import Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d, validate_data

from stableqda.classifiers.frames import (
    Categories,
    as_frame,
    decoded,
    encoded,
    find_categories,
    level_names,
)
from stableqda.core.arrays import Floats, Ints
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import Model, with_reach
from stableqda.core.posteriors import log_odds, log_posterior, log_sum, posterior
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError
from stableqda.threads import serial_blas

SMALL_TABLE = 2000  # values; BLAS starts no threads for so few, so there are none to hold back

RandomState = int | np.random.Generator | np.random.RandomState | None


class Fitted(Protocol):
    """What a classifier asks of its model. `Model` says what each part means."""

    @property
    def priors(self) -> Floats: ...

    @property
    def fallbacks(self) -> tuple[str, ...]: ...

    def scores(self, X: Floats, then: Callable[[Floats], Floats], /) -> Floats: ...

    def predict(self, X: Floats, /) -> Ints: ...

    def log_prob(self, X: Floats, /) -> Floats: ...

    def typicality(self, X: Floats, /) -> Floats: ...

    def sample(self, n: int, rng: np.random.Generator, /) -> tuple[Floats, Ints]: ...


class Classifier(ClassifierMixin, BaseEstimator):
    """A classifier that gives each row to the class with the highest prior times density.

    X is an array or a DataFrame. It may have gaps, and text, boolean or categorical columns.

    Attributes
    ----------
    classes_, priors_ : (K,)
    categories_ : dict
        For the position of each categorical column, its categories.
    fallbacks_ : sentences that say where the fit could not do as it was asked.
    """

    model_: Fitted
    categories_: Categories

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """A row of weight 2 counts as two. Rows of one group stay together in any inner folds."""
        return self._fit(X, y, sample_weight, groups)

    def predict(self, X: ArrayLike) -> NDArray:
        table = self._checked(X)
        with threads_for(table):
            return self.classes_[self.model_.predict(table)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._scores(X, posterior)

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return self._scores(X, log_posterior)

    def decision_function(self, X: ArrayLike) -> Floats:
        """With two classes, the (n,) log-odds of the second; else the (n, K) log posteriors."""
        logs = self.predict_log_proba(X)
        return log_odds(logs, 1) if logs.shape[1] == 2 else logs

    def score_samples(self, X: ArrayLike) -> Floats:
        """(n,) log densities of the rows under all classes together."""
        table = self._checked(X)
        with threads_for(table):
            return log_sum(self.model_.log_prob(table) + np.log(self.priors_)[:, None])

    def typicality(self, X: ArrayLike) -> Floats:
        """(n,) from 0 to 1. Under 0.001, a row is unlike every class, whatever its posterior.

        It is the chance that the class which suits the row best gives one that is farther out.
        """
        table = self._checked(X)
        with threads_for(table):
            return self.model_.typicality(table)

    def sample(
        self, n_samples: int = 1, random_state: RandomState = None
    ) -> tuple[Floats | pd.DataFrame, NDArray]:
        """New rows and their labels. The rows are a DataFrame if the training rows were."""
        self._check_fitted()
        if not isinstance(n_samples, Integral) or n_samples < 1:
            raise InputError(f"n_samples must be a whole number from 1, not {n_samples!r}.")
        X, codes = self.model_.sample(n_samples, np.random.default_rng(random_state))
        names = getattr(self, "feature_names_in_", None)
        plain = names is None and not self.categories_
        return X if plain else decoded(X, self.categories_, names), self.classes_[codes]

    @property
    def priors_(self) -> Floats:
        return self.model_.priors

    @property
    def fallbacks_(self) -> tuple[str, ...]:
        return self.model_.fallbacks

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, groups: ArrayLike | None
    ) -> Self:
        self.__dict__.pop("model_", None)
        table = self._checked(X, fitting=True)
        names, levels = getattr(self, "feature_names_in_", None), level_names(self.categories_)
        rows = LabelledRows.of(table, _checked_labels(y), names, levels, groups, sample_weight)
        with threads_for(table):
            standardize, safe = (getattr(self, n, True) for n in ("standardize", "safeguards"))
            training = TrainingSet(rows, standardize, copies_together=safe, fall_back=safe)
            model = self._fit_model(training)
            self.model_ = with_reach(model, training.rows) if isinstance(model, Model) else model
        self.classes_ = training.rows.classes
        if self.model_.fallbacks:
            warnings.warn(" ".join(self.model_.fallbacks), ConvergenceWarning, stacklevel=3)
        return self

    def _fit_model(self, training: TrainingSet) -> Fitted:
        raise NotImplementedError

    def _scores(self, X: ArrayLike, then: Callable[[Floats], Floats]) -> Floats:
        table = self._checked(X)
        with threads_for(table):
            return self.model_.scores(table, then)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _checked(self, X: ArrayLike, fitting: bool = False) -> Floats:
        """X as the core takes it. The core finds infinities as it reads, and names the column."""
        if fitting:
            self.categories_ = {}
        else:
            self._check_fitted()
        # scikit-learn's checks cost as much as a small fit, and a float array leaves them nothing.
        plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind == "f" and X.size > 0
        if plain and not hasattr(self, "feature_names_in_") and not self.categories_:
            table = np.asarray(X)
            if fitting:
                self.n_features_in_ = table.shape[1]
            if table.shape[1] == self.n_features_in_:
                return table
        frame = as_frame(X, bool(self.categories_))
        if frame is None or frame.empty:
            return validate_data(self, X, reset=fitting, ensure_all_finite=False)
        validate_data(self, frame, reset=fitting, skip_check_array=True)
        if fitting:
            self.categories_ = find_categories(frame)
        return encoded(frame, self.categories_)


def threads_for(table: Floats) -> AbstractContextManager:
    return serial_blas if table.size > SMALL_TABLE else nullcontext()


def _checked_labels(y: ArrayLike) -> NDArray:
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.ndim != 1:
        labels = column_or_1d(labels, warn=True)
    if labels.dtype.kind in "fc" and not np.isnan(labels).any():
        check_classification_targets(labels)
    return labels
