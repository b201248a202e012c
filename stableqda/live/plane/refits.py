"""One scenario sampled many times: how much of a result is the method, and how much is luck."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.core.model import Model
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError
from stableqda.live.plane.scenario import Scenario

SAMPLES = 20
_SEED_STRIDE = 1_000_003  # beyond every scenario's own seed, so that no two share a sample


class Refits:
    """The scenario's own training rows and 19 more samples, all scored on its held-out rows."""

    def __init__(self, scenario: Scenario) -> None:
        seeds = range(scenario.seed, scenario.seed + SAMPLES * _SEED_STRIDE, _SEED_STRIDE)
        self._samples = [
            TrainingSet(
                LabelledRows.of(*replace(scenario, seed=seed).training()),
                copies_together=False,
                fall_back=False,
            )
            for seed in seeds
        ]
        self._held_out = scenario.held_out()

    def models(self, spec: Spec) -> list[Model]:
        """One for each sample on which the model can be fitted."""
        models = []
        for sample in self._samples:
            try:
                models.append(sample.fit(spec))
            except InputError:
                continue
        return models

    @memo
    def errors(self, spec: Spec) -> Floats:
        X, codes = self._held_out
        return np.array([np.mean(model.predict(X) != codes) for model in self.models(spec)])

    def mean_error(self, spec: Spec) -> float:
        errors = self.errors(spec)
        return float(errors.mean()) if errors.size else np.nan

    def error_map(self, spec: Spec, stops: Sequence[float]) -> Floats:
        """The mean error for each shrinkage (rows) and pooling (columns) among `stops`."""

        def error(pooling: float, shrinkage: float) -> float:
            # Without pooling there is nothing to shrink, so that column is one model.
            return self.mean_error(replace(spec, pooling=pooling, shrinkage=pooling and shrinkage))

        return np.array([[error(pooling, shrinkage) for pooling in stops] for shrinkage in stops])
