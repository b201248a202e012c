"""Fit entries on one set of training rows, and score other rows as those were treated."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from stableqda.analysis.entries import Aim, Recipe
from stableqda.analysis.labelled import Labelled, column_medians, fill_gaps
from stableqda.analysis.logistic import Logistic
from stableqda.analysis.plan import Plan
from stableqda.core.arrays import Floats, Ints
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import Model, score_together
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError

Fitted = Model | Logistic


class Trainer:
    """One set of training rows. It keeps what was learnt about their gaps, but no copy of them."""

    def __init__(self, data: Labelled, plan: Plan, rows: Ints, fill: bool = False) -> None:
        """With `fill`, rows to be scored may have gaps even if the table has none."""
        self._data, self._plan = data, plan
        counts = np.bincount(data.codes[rows], minlength=len(data.classes))
        present = np.flatnonzero(counts)
        self.present = present[np.argsort(data.classes[present])]  # as the models sort them
        self.shares = counts[self.present] / len(rows)
        self._medians = None
        if fill or data.has_gaps:
            self._medians = column_medians(self.treated(data.X[rows]))

    def treated(self, X: Floats) -> Floats:
        """X has all the features, and may be overwritten."""
        X = self._plan.columns(X, self._data.features)
        return X if self._medians is None else fill_gaps(X, self._medians)

    def fit_each(self, rows: Ints, recipes: Sequence[Recipe]) -> Iterator[Fitted | InputError]:
        """A model, or the reason for none, for each recipe. All share one TrainingSet."""
        data, training = self._data, None
        labels = data.classes[data.codes[rows]]
        for recipe in recipes:
            try:
                if isinstance(recipe, Spec):
                    names = self._plan.used(data.features)
                    training = training or TrainingSet(
                        LabelledRows.of(self.treated(data.X[rows]), labels, names)
                    )
                    yield training.fit(recipe)
                elif recipe == "logistic":
                    yield Logistic(self.treated(data.X[rows]), labels)
                elif isinstance(recipe, Aim) or recipe == "recommended":
                    aim = recipe if isinstance(recipe, Aim) else Aim()
                    yield self._recommend(self.treated(data.X[rows]), labels, aim)
                else:
                    raise InputError(f"'{recipe}' is not a Spec, 'logistic' or 'recommended'.")
            except InputError as error:
                # A fresh error has no traceback, which would keep the fold's rows alive.
                yield InputError(str(error))

    def completed(self, scores: Floats, priors: tuple[float, ...] | None) -> Floats:
        """Scores for all the table's classes, under `priors`. An unseen class gets no chance."""
        if priors is not None:
            scores = scores + np.log(np.array(priors)[self.present] / self.shares)
        full = np.full((len(scores), len(self._data.classes)), -np.inf, order="F")
        full[:, self.present] = scores
        return full

    def _recommend(self, X: Floats, labels: NDArray, aim: Aim) -> Model:
        # scikit-learn is slow to import, and the first answers need none of it.
        from stableqda.analysis.recommended import recommend

        return recommend(X, labels, self._plan, aim.metric, self._data.classes[aim.positive])


def score_all(models: Sequence[Fitted], X: Floats) -> list[Floats]:
    together = iter(score_together([each for each in models if isinstance(each, Model)], X))
    return [next(together) if isinstance(each, Model) else each.scores(X) for each in models]
