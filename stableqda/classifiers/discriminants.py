"""The four plain classifiers. Each one only chooses a `Spec` for the shared model."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from stableqda.classifiers.base import threads_for
from stableqda.classifiers.single import Discriminant
from stableqda.core.arrays import Floats
from stableqda.core.fisher import LinearView, linear_view
from stableqda.core.model import Model
from stableqda.core.training import TrainingSet
from stableqda.core.validation import refuse_infinity
from stableqda.errors import InputError


class StableQDA(Discriminant):
    """Discriminant analysis for classes with heavy tails, skew or several clusters.

    Parameters
    ----------
    alpha : 0.5 to 2, "fit", "per-class" or "auto"
        The tail index. The lower it is, the less a far row surprises the model. "auto" is the
        poster's 1.5, but is fitted along with components or skew.
    likelihood : "surrogate", "exact" or "gaussian"
        The poster's closed form, the stable density itself, or light tails.
    estimator : "auto", "sample", "standard", "robust", "robust-scaled", "mle", "rule" or "mixed"
        How locations and scatters are found. Components and skew use "sample" or "mle".
    pooling, shrinkage : 0 to 1
        Move each scatter toward the pooled one, and that toward a sphere.
    priors : (K,), by default the classes' shares of the rows
    standardize : bool
        Estimate in scaled columns, so that units do not matter.
    symmetrize : False, True or "normal-scores"
        Transform each numeric column first. True is Yeo-Johnson's transform.
    calibrate : False, True or "matrix"
        Recalibrate the scores on held-out training rows.
    components : int or "auto"
        How many clusters each class may have. A class with too few rows gets fewer.
    skew : bool
        Let each component have a long side and a short one.
    scatter : "auto", "full", "diagonal" or "factor"
        "auto" is "factor", a diagonal plus a few factors, unless rows outnumber columns.
    categories : "auto", "shares" or "indicators"
        Count each class's categories, or treat them as numbers. "auto" does that only in LDA.
    safeguards : bool
        False shows an estimator as it is: a fit that degenerates is kept, and inner folds may
        part the copies of a row.

    Attributes
    ----------
    classes_, priors_, locations_, scatters_
        And the others that `Discriminant` lists.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> StableQDA().fit(X, y).predict(X[[0, 60, 120]]).tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        alpha: float | str = "auto",
        likelihood: str = "surrogate",
        estimator: str = "auto",
        pooling: float = 0.0,
        shrinkage: float = 0.0,
        priors: ArrayLike | None = None,
        standardize: bool = True,
        symmetrize: bool | str = False,
        calibrate: bool | str = False,
        *,
        components: int | str = 1,
        skew: bool = False,
        scatter: str = "auto",
        categories: str = "auto",
        safeguards: bool = True,
    ) -> None:
        self.alpha, self.likelihood = alpha, likelihood
        self.pooling, self.shrinkage = pooling, shrinkage
        self.estimator, self.priors, self.standardize = estimator, priors, standardize
        self.symmetrize, self.calibrate = symmetrize, calibrate
        self.components, self.skew = components, skew
        self.scatter, self.categories, self.safeguards = scatter, categories, safeguards


class QDA(Discriminant):
    """Quadratic discriminant analysis: Gaussian classes, each with its own scatter.

    Parameters
    ----------
    estimator, priors, standardize, symmetrize, calibrate, components, skew, scatter, categories,
    safeguards
        As in `StableQDA`.

    Attributes
    ----------
    classes_, priors_, locations_, scatters_
        And the others that `Discriminant` lists.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> QDA().fit(X, y).score(X, y)
    0.98
    """

    def __init__(
        self,
        estimator: str = "sample",
        priors: ArrayLike | None = None,
        standardize: bool = True,
        symmetrize: bool | str = False,
        calibrate: bool | str = False,
        *,
        components: int | str = 1,
        skew: bool = False,
        scatter: str = "auto",
        categories: str = "auto",
        safeguards: bool = True,
    ) -> None:
        self.estimator, self.priors, self.standardize = estimator, priors, standardize
        self.symmetrize, self.calibrate = symmetrize, calibrate
        self.components, self.skew = components, skew
        self.scatter, self.categories, self.safeguards = scatter, categories, safeguards


class RegularizedQDA(Discriminant):
    """The compromise between QDA and LDA, for classes with few rows.

    Parameters
    ----------
    pooling : 0 to 1
        From each class's own scatter (QDA) to the pooled one (LDA).
    shrinkage : 0 to 1
        Moves the pooled scatter toward a sphere.
    estimator, priors, standardize, symmetrize, calibrate, components, skew, scatter, categories,
    safeguards
        As in `StableQDA`.

    Attributes
    ----------
    classes_, priors_, locations_, scatters_
        And the others that `Discriminant` lists.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> RegularizedQDA(pooling=0.3).fit(X, y).scatters_.shape
    (3, 4, 4)
    """

    def __init__(
        self,
        pooling: float = 0.5,
        shrinkage: float = 0.0,
        estimator: str = "sample",
        priors: ArrayLike | None = None,
        standardize: bool = True,
        symmetrize: bool | str = False,
        calibrate: bool | str = False,
        *,
        components: int | str = 1,
        skew: bool = False,
        scatter: str = "auto",
        categories: str = "auto",
        safeguards: bool = True,
    ) -> None:
        self.pooling, self.shrinkage = pooling, shrinkage
        self.estimator, self.priors, self.standardize = estimator, priors, standardize
        self.symmetrize, self.calibrate = symmetrize, calibrate
        self.components, self.skew = components, skew
        self.scatter, self.categories, self.safeguards = scatter, categories, safeguards


class LDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Discriminant):
    """Linear discriminant analysis: Gaussian classes with one scatter, and Fisher's projection.

    Parameters
    ----------
    shrinkage : 0 to 1
        Moves the scatter toward a sphere.
    estimator, priors, standardize, symmetrize, calibrate, components, skew, scatter, categories,
    safeguards
        As in `StableQDA`.
    n_components : int, by default all
        How many of Fisher's axes `transform` gives. Not to be confused with `components`.

    Attributes
    ----------
    classes_, priors_, locations_, scatters_
        And the others that `Discriminant` lists.
    coef_, intercept_ : (K, p) and (K,), or one row for two classes
        The scores as linear functions, before any calibration.
    scalings_, xbar_, explained_variance_ratio_
        `transform` is (X - xbar_) @ scalings_, and each axis has this share of the separation.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> LDA().fit(X, y).explained_variance_ratio_.round(4).tolist()
    [0.9912, 0.0088]
    """

    _fixed = {"pooling": 1.0}

    def __init__(
        self,
        shrinkage: float = 0.0,
        estimator: str = "sample",
        priors: ArrayLike | None = None,
        standardize: bool = True,
        symmetrize: bool | str = False,
        calibrate: bool | str = False,
        *,
        components: int | str = 1,
        skew: bool = False,
        scatter: str = "auto",
        categories: str = "auto",
        safeguards: bool = True,
        n_components: int | None = None,
    ) -> None:
        self.shrinkage, self.n_components = shrinkage, n_components
        self.estimator, self.priors, self.standardize = estimator, priors, standardize
        self.symmetrize, self.calibrate = symmetrize, calibrate
        self.components, self.skew = components, skew
        self.scatter, self.categories, self.safeguards = scatter, categories, safeguards

    def transform(self, X: ArrayLike) -> Floats:
        """The rows on Fisher's axes. A gap is taken to be at the centre of all classes."""
        table, view = self._checked(X), self._linear()
        refuse_infinity(table, self.model_.names)
        with threads_for(table):
            offsets = self.model_.transformed(table)[:, self.model_.anatomy.columns] - view.centre
            return np.nan_to_num(offsets, copy=False) @ view.scalings[:, : self.n_components]

    @property
    def coef_(self) -> Floats:
        return self._by_class(self._linear().coefficients)

    @property
    def intercept_(self) -> Floats:
        return self._by_class(self._linear().intercepts)

    @property
    def means_(self) -> Floats:
        return self.locations_

    @property
    def xbar_(self) -> Floats:
        return self._linear().centre

    @property
    def scalings_(self) -> Floats:
        return self._linear().scalings

    @property
    def explained_variance_ratio_(self) -> Floats:
        return self._linear().shares[: self.n_components]

    @property
    def _n_features_out(self) -> int:
        return len(self.explained_variance_ratio_)

    def _fit_model(self, training: TrainingSet) -> Model:
        model, wanted = super()._fit_model(training), self.n_components
        if wanted is not None:
            most = min(len(model.owners) - 1, model.locations.shape[1])
            if not isinstance(wanted, Integral) or not 1 <= wanted <= most:
                raise InputError(
                    f"n_components must be a whole number from 1 to {most}, not {wanted!r}. "
                    "There is one axis fewer than classes, and no more than columns."
                )
        return model

    def _linear(self) -> LinearView:
        return linear_view(self.model_)

    def _by_class(self, terms: Floats) -> Floats:
        if not self.model_.is_linear:
            raise AttributeError(
                "With components, skew or shares of categories, LDA is not linear."
            )
        return terms[1:] - terms[:1] if len(terms) == 2 else terms
