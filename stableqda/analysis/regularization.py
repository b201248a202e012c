"""The held-out score over pooling and shrinkage: the path from QDA to LDA and on to a sphere."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from stableqda.analysis.comparison import Comparison, Contender
from stableqda.analysis.entries import Entry
from stableqda.analysis.study import Study
from stableqda.core.spec import Spec

POOLINGS = (0.0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 1.0)
SHRINKAGES = (0.0, 0.1, 0.5, 1.0)


class RegularizationCurve:
    """`model` at each pooling and shrinkage, on the study's folds. `steps()` fills in `table`.

    A model that has no such settings is stood in for by the Gaussian one.
    """

    def __init__(self, study: Study, model: Contender) -> None:
        entry, self.metric = model.entry, model.comparison.metric
        spec, subject = Spec(), "Gaussian classes"
        if isinstance(entry.model, Spec):
            spec, subject = entry.model, model.name
            # Choosing an estimator afresh at each point would hide the effect of the settings.
            for chosen, _ in model.comparison.choices(model.name).most_common(1):
                spec = replace(spec, estimator=chosen.estimator)
        self.caption = (
            f"{subject}, from QDA at pooling 0 to LDA at pooling 1. The best of many points "
            "scores a little too well."
        )
        self._study, self._plan = study, model.comparison.plan
        self._entries = {
            shrinkage: [
                Entry(str(p), replace(spec, pooling=p, shrinkage=shrinkage), entry.priors)
                for p in POOLINGS
            ]
            for shrinkage in SHRINKAGES
        }
        self._lines: dict[float, list[tuple[float, ...]]] = {}

    @property
    def table(self) -> pd.DataFrame:
        """pooling, shrinkage, value, low, high; NaN where the model cannot be fitted."""
        points = [point for line in self._lines.copy().values() for point in line]
        return pd.DataFrame(points, columns=["pooling", "shrinkage", "value", "low", "high"])

    def steps(self) -> Iterator[tuple[float, str]]:
        for done, (shrinkage, entries) in enumerate(self._entries.items()):
            if shrinkage not in self._lines:
                comparison = self._study.what_if(entries, self._plan)
                for share, _ in comparison.steps():
                    yield (done + share) / len(SHRINKAGES), f"the curve at shrinkage {shrinkage:g}"
                self._lines[shrinkage] = [
                    (p, shrinkage, *_figures(comparison, str(p))) for p in POOLINGS
                ]

    def run(self) -> "RegularizationCurve":
        for _ in self.steps():
            pass
        return self


def _figures(comparison: Comparison, name: str) -> tuple[float, ...]:
    return comparison.interval(name) if name in comparison.results else (np.nan,) * 3
