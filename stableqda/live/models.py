"""The four models and the Bayes rule that a set of settings asks for."""

from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.spec import Spec
from stableqda.errors import InputError
from stableqda.live.plane.trial import Fit, GeneratedTrial, Trial
from stableqda.live.settings import Settings


class Recipe(NamedTuple):
    """With `known`, the true parameters take the place of the spec's estimator."""

    spec: Spec
    known: bool = False

    def fit(self, trial: Trial) -> Fit:
        if not self.known:
            return trial.fit(lambda training: training.fit(self.spec))
        if not isinstance(trial, GeneratedTrial):
            raise InputError("A table has no true parameters. Choose another estimator.")
        return trial.tried(trial.scenario.true_model(self.spec))


def recipes(settings: Settings, trial: Trial) -> dict[str, Recipe]:
    """By the keys of `MODEL_NAMES`, and "bayes" on generated data."""
    s, generated = settings, isinstance(trial, GeneratedTrial)
    priors = None if s.priors == "shares" else tuple(priors_in_use(s, trial).tolist())

    def recipe(estimator: str, **fields: str | float) -> Recipe:
        known = estimator == "true"
        spec = Spec(estimator="sample" if known else estimator, priors=priors, **fields)  # type: ignore[arg-type]
        return Recipe(spec, known)

    alpha: float | str = s.model_tail
    if s.tail_source != "slider":
        knowable = generated and (s.tail_source == "data" or s.estimator == "true")
        alpha = s.tail if knowable else "fit"
    chosen = {
        "lda": recipe(s.gaussian_estimator, pooling=1.0),
        "qda": recipe(s.gaussian_estimator),
        "rda": recipe(s.gaussian_estimator, pooling=s.pooling, shrinkage=s.shrinkage),
        "stable": recipe(s.estimator, likelihood=s.likelihood, alpha=alpha),
    }
    if generated:
        chosen["bayes"] = Recipe(Spec(likelihood="exact", alpha=s.tail), known=True)
    return chosen


def priors_in_use(settings: Settings, trial: Trial) -> Floats:
    weights = trial.shares
    if settings.priors == "equal":
        weights = np.ones_like(weights)
    elif settings.priors == "chosen" and len(settings.chosen_priors) == len(weights):
        weights = np.array(settings.chosen_priors)
    return weights / weights.sum()
