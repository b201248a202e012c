"""The models, and the Bayes rule, that a set of settings asks for."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.catalogue import MODELS
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import Model
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError
from stableqda.live.plane.logistic import fit_logistic
from stableqda.live.plane.naive_bayes import fit_naive_bayes
from stableqda.live.plane.trial import Fit, GeneratedTrial, Trial
from stableqda.live.settings import Settings


class Recipe(NamedTuple):
    """With `known`, the true parameters take the place of the spec's estimator.

    A `rival` is fitted by its own function, in place of the core's.
    """

    spec: Spec
    known: bool = False
    rival: Callable[[LabelledRows, Spec], Model] | None = None

    @property
    def logistic(self) -> bool:
        """Then the model has no densities."""
        return self.rival is fit_logistic

    def fit(self, trial: Trial) -> Fit:
        if not self.known:
            return trial.fit(lambda training: self._learn(training, trial))
        if not isinstance(trial, GeneratedTrial):
            raise InputError("A table has no true parameters. Choose another estimator.")
        return trial.tried(trial.scenario.true_model(self.spec))

    def _learn(self, training: TrainingSet, trial: Trial) -> Model:
        spec, present = self.spec, training.rows.classes
        if spec.priors and len(present) < len(spec.priors):  # a fold may lack a class
            priors = np.array(spec.priors)[np.isin(trial.names, list(map(str, present)))]
            spec = replace(spec, priors=tuple(priors / priors.sum()))
        return self.rival(training.rows, spec) if self.rival else training.fit(spec)


def recipes(settings: Settings, trial: Trial) -> dict[str, Recipe]:
    """By the keys of `MODEL_NAMES`, and "bayes" on generated data."""
    s, generated = settings, isinstance(trial, GeneratedTrial)
    priors = None if s.priors == "shares" else tuple(priors_in_use(s, trial).tolist())

    def recipe(key: str, estimator: str, **fields: Any) -> Recipe:
        known = estimator == "true"
        estimator = "sample" if known else estimator
        return Recipe(
            replace(MODELS[key].spec, estimator=estimator, priors=priors, **fields), known
        )

    alpha: float | str = s.model_tail
    if s.tail_source != "slider":
        knowable = generated and (s.tail_source == "data" or s.estimator == "true")
        alpha = s.tail if knowable else "fit"
    components = "auto" if s.components == "auto" else int(s.components)
    law = {"likelihood": s.likelihood, "alpha": alpha}
    chosen = {
        "lda": recipe("lda", s.gaussian_estimator),
        "qda": recipe("qda", s.gaussian_estimator),
        "rda": recipe("rda", s.gaussian_estimator, pooling=s.pooling, shrinkage=s.shrinkage),
        "stable": recipe("stable", s.estimator, **law, components=components, skew=s.model_skew),
        "logistic": Recipe(Spec(priors=priors), rival=fit_logistic),
        "naive": Recipe(
            Spec(priors=priors, scatter="diagonal"), s.gaussian_estimator == "true", fit_naive_bayes
        ),
    }
    if generated:
        chosen["bayes"] = Recipe(s.scenario.bayes_spec, known=True)
    return chosen


def priors_in_use(settings: Settings, trial: Trial) -> Floats:
    weights = trial.shares
    if settings.priors == "equal":
        weights = np.ones_like(weights)
    elif settings.priors == "chosen" and len(settings.chosen_priors) == len(weights):
        weights = np.array(settings.chosen_priors)
    return weights / weights.sum()
