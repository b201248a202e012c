"""Each model as fitted in each fold, kept so that priors, cuts and explanations refit nothing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stableqda.analysis.entries import Recipe
from stableqda.analysis.fitting import Predictor, fit_each
from stableqda.analysis.folds import Folds
from stableqda.analysis.plan import Plan, signed_log
from stableqda.core.arrays import Floats
from stableqda.core.holdout.held_out import FoldModels
from stableqda.core.labelled import LabelledRows
from stableqda.core.stopping import stop_if_unwanted
from stableqda.errors import InputError


class CrossValidation:
    """`fits` has each finished recipe, and `refusals` the reason for each that cannot be fitted."""

    def __init__(self, data: LabelledRows, plan: Plan, folds: Folds | None = None) -> None:
        plan.logged_positions(data)  # refuses unknown features at once
        self.data, self.plan, self.folds = data, plan, folds or Folds(data, plan)
        self.fits: dict[Recipe, FoldModels[Predictor]] = {}
        self.refusals: dict[Recipe, str] = {}
        self._begun: dict[Recipe, list[Predictor]] = {}

    def adopt(self, other: "CrossValidation", recipes: Sequence[Recipe]) -> None:
        """Take over whichever of these fits `other` has made on the same rows and folds."""
        if other.data is self.data and other.plan == self.plan:
            self.fits.update({each: other.fits[each] for each in recipes if each in other.fits})

    def fit(self, recipes: Sequence[Recipe]) -> Iterator[int]:
        """Fit what is new, one fold's rows in memory at a time. Yields the fold before each fit."""
        classes = []
        for fold, (training, _) in enumerate(self.folds.splits):
            classes.append(np.unique(self.data.codes[training]))
            wanted = [
                r for r in self._unsettled(recipes) if len(self._begun.setdefault(r, [])) == fold
            ]
            if not wanted:
                continue
            rows = self.data.subset(training).without_empty_classes()
            outcomes = fit_each(rows, self.plan, wanted)
            for recipe in wanted:
                yield fold
                stop_if_unwanted()
                if isinstance(outcome := next(outcomes), InputError):
                    self.refusals[recipe] = f"In the training rows of fold {fold + 1}: {outcome}"
                    del self._begun[recipe]
                else:
                    self._begun[recipe].append(outcome)
        for recipe in self._unsettled(recipes):
            models = self._begun.pop(recipe)
            self.fits[recipe] = FoldModels(self.data, self.folds.splits, models, classes)

    def _unsettled(self, recipes: Sequence[Recipe]) -> list[Recipe]:
        return [r for r in dict.fromkeys(recipes) if r not in self.fits and r not in self.refusals]


class FoldModel(NamedTuple):
    """One fold's model under some priors, for all the table's features and classes."""

    models: FoldModels[Predictor]
    fold: int
    priors: tuple[float, ...] | None = None

    @property
    def predictor(self) -> Predictor:
        return self.models.models[self.fold]

    def scores(self, X: Floats) -> Floats:
        """(n, K). A class that the fold never saw gets no chance."""
        scores, classes = self.models.fold_scores(self.fold, X), self.models.classes[self.fold]
        if self.priors is not None:
            scores[:, classes] += self.predictor.prior_shift(np.array(self.priors)[classes])
        return scores

    def marginal(self, column: int, values: Floats) -> Floats:
        """(K, n) log densities of one feature, for a model that has class densities."""
        logs = np.full((len(self.models.rows.classes), len(values)), -np.inf)
        used = int(self.predictor.columns.searchsorted(column))
        logged = used in self.predictor.logged
        own = self.predictor.fitted.marginal(used, signed_log(values) if logged else values)
        logs[self.models.classes[self.fold]] = own - np.log1p(abs(values)) if logged else own
        return logs
