"""scikit-learn classifiers. Each one only chooses a `Spec` for the shared model."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d, validate_data

from stableqda.core.arrays import Floats
from stableqda.core.model import Model
from stableqda.core.posteriors import log_odds, log_posterior, posterior
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError


class Discriminant(ClassifierMixin, BaseEstimator):
    """What all the classifiers share.

    After `fit`: `classes_`, `priors_` (K,), `locations_` (K, p) and `scatters_` (K, p, p) in the
    data's units, `estimator_` (what `auto` or `rule` chose), `alpha_`, `iterations_`,
    `ignored_features_` (positions of constant and redundant columns) and the `model_` itself.
    """

    _fixed: dict[str, Any] = {}
    model_: Model

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table = self._checked(X, fitting=True)
        names = getattr(self, "feature_names_in_", None)
        standardize = getattr(self, "standardize", True)
        training = TrainingSet(table, _checked_labels(y), names, standardize)
        self.model_ = self._fit_model(training)
        self.classes_ = training.classes
        return self

    def predict(self, X: ArrayLike) -> NDArray:
        table = self._checked(X)
        return self.classes_[self.model_.predict(table)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._scores(X, posterior)

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return self._scores(X, log_posterior)

    def decision_function(self, X: ArrayLike) -> Floats:
        """With two classes, the (n,) log-odds of the second; else the (n, K) log posteriors."""
        logs = self.predict_log_proba(X)
        return log_odds(logs, 1) if logs.shape[1] == 2 else logs

    @property
    def priors_(self) -> Floats:
        return self.model_.priors

    @property
    def locations_(self) -> Floats:
        return self.model_.locations

    @property
    def scatters_(self) -> Floats:
        return self.model_.scatters

    @property
    def estimator_(self) -> str:
        return self.model_.spec.estimator

    @property
    def alpha_(self) -> float | Floats:
        alphas = self.model_.alphas
        return alphas if self.model_.spec.alpha == "per-class" else float(alphas[0])

    @property
    def iterations_(self) -> int:
        return self.model_.iterations

    @property
    def ignored_features_(self) -> NDArray:
        return np.setdiff1d(np.arange(self.n_features_in_), self.model_.ellipsoids.columns.kept)

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    def _fit_model(self, training: TrainingSet) -> Model:
        settings = {k: v for k, v in vars(self).items() if k in Spec.__dataclass_fields__}
        return training.fit(Spec(**settings, **self._fixed))

    def _scores(self, X: ArrayLike, then: Callable[[Floats], Floats]) -> Floats:
        table = self._checked(X)
        return self.model_.scores(table, then)

    def _checked(self, X: ArrayLike, fitting: bool = False) -> Floats:
        if fitting:
            self.__dict__.pop("model_", None)
        elif not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        # scikit-learn's checks cost as much as a small fit, and a float array leaves them nothing.
        plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind == "f" and X.size > 0
        if plain and not hasattr(self, "feature_names_in_"):
            table = np.asarray(X)
            if fitting:
                self.n_features_in_ = table.shape[1]
            if table.shape[1] == self.n_features_in_:
                return table
        if hasattr(X, "select_dtypes"):
            _refuse_text_columns(X)
        # The core finds NaN as it reads the rows, and names the column.
        return validate_data(self, X, reset=fitting, ensure_all_finite=False)


class LDA(Discriminant):
    """Gaussian classes with one pooled scatter, which `shrinkage` moves toward a sphere."""

    _fixed = {"pooling": 1.0}

    def __init__(
        self,
        shrinkage: float = 0.0,
        estimator: str = "sample",
        priors: ArrayLike | None = None,
        standardize: bool = True,
        symmetrize: bool = False,
        calibrate: bool | str = False,
    ) -> None:
        self.shrinkage = shrinkage
        self.estimator, self.priors, self.standardize = estimator, priors, standardize
        self.symmetrize, self.calibrate = symmetrize, calibrate


class QDA(Discriminant):
    """Gaussian classes, each with its own scatter."""

    def __init__(
        self,
        estimator: str = "sample",
        priors: ArrayLike | None = None,
        standardize: bool = True,
        symmetrize: bool = False,
        calibrate: bool | str = False,
    ) -> None:
        self.estimator, self.priors, self.standardize = estimator, priors, standardize
        self.symmetrize, self.calibrate = symmetrize, calibrate


class RegularizedQDA(Discriminant):
    """The compromise between QDA (`pooling=0`) and LDA (`pooling=1`)."""

    def __init__(
        self,
        pooling: float = 0.5,
        shrinkage: float = 0.0,
        estimator: str = "sample",
        priors: ArrayLike | None = None,
        standardize: bool = True,
        symmetrize: bool = False,
        calibrate: bool | str = False,
    ) -> None:
        self.pooling, self.shrinkage = pooling, shrinkage
        self.estimator, self.priors, self.standardize = estimator, priors, standardize
        self.symmetrize, self.calibrate = symmetrize, calibrate


class StableQDA(Discriminant):
    """QDA with heavy tails: the closed-form `surrogate`, or the `exact` stable density.

    `alpha` is the tail index from 0.5 to 2, or "fit" or "per-class" to estimate it.
    """

    def __init__(
        self,
        alpha: float | str = 1.5,
        likelihood: str = "surrogate",
        estimator: str = "auto",
        pooling: float = 0.0,
        shrinkage: float = 0.0,
        priors: ArrayLike | None = None,
        standardize: bool = True,
        symmetrize: bool = False,
        calibrate: bool | str = False,
    ) -> None:
        self.alpha, self.likelihood = alpha, likelihood
        self.pooling, self.shrinkage = pooling, shrinkage
        self.estimator, self.priors, self.standardize = estimator, priors, standardize
        self.symmetrize, self.calibrate = symmetrize, calibrate


def _refuse_text_columns(frame: Any) -> None:
    for name, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        try:
            column.astype(float)
        except (TypeError, ValueError):
            raise InputError(f"Column '{name}' is not numeric. Drop it or encode it.") from None


def _checked_labels(y: ArrayLike) -> NDArray:
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.ndim != 1:
        labels = column_or_1d(labels, warn=True)
    if labels.dtype.kind in "fc" and not np.isnan(labels).any():
        check_classification_targets(labels)
    return labels
