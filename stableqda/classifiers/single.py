"""The classifiers that are one model, whose ellipsoids can be read."""

from typing import Any

import numpy as np

from stableqda.classifiers.base import Classifier
from stableqda.core.arrays import Floats, Ints
from stableqda.core.model import Model
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet


class Discriminant(Classifier):
    """A classifier whose parameters are those of a `Spec`.

    Attributes
    ----------
    classes_, priors_, categories_, fallbacks_ : see `Classifier`.
    components_ : (K,)
        How many components each class got. The next four have an entry for each, class by class.
    weights_ : each component's share of its class.
    locations_, scatters_, slants_ : in the data's units, or in those of its transform.
    estimator_, scatter_, alpha_ : what was used, so what "auto", "rule" or "fit" chose.
    iterations_ : the most that any class took; 0 for closed forms.
    ignored_features_ : the positions of constant and redundant columns.
    """

    _fixed: dict[str, Any] = {}
    model_: Model

    @property
    def components_(self) -> Ints:
        return np.bincount(self.model_.owners)

    @property
    def weights_(self) -> Floats:
        return self.model_.weights

    @property
    def locations_(self) -> Floats:
        return self.model_.locations

    @property
    def scatters_(self) -> Floats:
        return self.model_.scatters

    @property
    def slants_(self) -> Floats:
        return self.model_.slants

    @property
    def estimator_(self) -> str:
        return self.model_.spec.estimator

    @property
    def scatter_(self) -> str:
        return self.model_.spec.scatter

    @property
    def alpha_(self) -> float | Floats:
        alphas = self.model_.alphas[self.components_.cumsum() - 1]
        return alphas if self.model_.spec.alpha == "per-class" else float(alphas[0])

    @property
    def iterations_(self) -> int:
        return self.model_.iterations

    @property
    def ignored_features_(self) -> Ints:
        return self.model_.ignored_columns

    def _fit_model(self, training: TrainingSet) -> Model:
        settings = {k: v for k, v in vars(self).items() if k in Spec.__dataclass_fields__}
        return training.fit(Spec(**settings, **self._fixed))
