"""Each model's fit in each fold, kept so that new priors or thresholds refit nothing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stableqda.analysis.entries import Recipe
from stableqda.analysis.fitting import Fitted, Trainer, score_all
from stableqda.analysis.labelled import Labelled
from stableqda.analysis.plan import Folds, Plan
from stableqda.core.arrays import Floats, Ints
from stableqda.core.memo import memo
from stableqda.core.model import Model
from stableqda.core.spec import Spec
from stableqda.errors import InputError

VALUES_AT_ONCE = 400_000


class FoldFit(NamedTuple):
    """Whichever is smaller is kept: the model of a long table, the scores of a wide one."""

    kept: Fitted | Floats
    spec: Spec | None


class CrossValidation:
    def __init__(self, data: Labelled, plan: Plan) -> None:
        self.data, self.plan = data, plan
        self._width = len(plan.used(data.features))
        self.folds = Folds(data, plan)
        self.fits: dict[Recipe, list[FoldFit]] = {}
        self.refusals: dict[Recipe, str] = {}

    def adopt(self, other: "CrossValidation", recipes: Sequence[Recipe]) -> None:
        """Take over whichever of these fits `other` has made on the same rows and folds."""
        if other.data is self.data and other.plan == self.plan:
            self.fits.update({each: other.fits[each] for each in recipes if each in other.fits})

    def fit(self, recipes: Sequence[Recipe]) -> Iterator[int]:
        """Fit what is new, one fold in memory at a time. Yields the fold after each model."""
        fits: dict[Recipe, list[FoldFit]] = {
            each: [] for each in recipes if each not in self.fits and each not in self.refusals
        }
        for fold in range(self.folds.count):
            models: dict[Recipe, Fitted] = {}
            wanted = list(fits)
            outcomes = self.trainer(fold).fit_each(self.folds.training(fold), wanted)
            for recipe, outcome in zip(wanted, outcomes, strict=True):
                if isinstance(outcome, InputError):
                    self.refusals[recipe] = f"In the training rows of fold {fold + 1}: {outcome}"
                    del fits[recipe]
                else:
                    models[recipe] = outcome
                yield fold
            for recipe, fit in zip(models, self._keep(fold, list(models.values())), strict=True):
                fits[recipe].append(fit)
        self.fits.update(fits)

    def scores(
        self, recipes: Sequence[Recipe], priors: Sequence[tuple[float, ...] | None]
    ) -> Iterator[tuple[Ints, list[Floats]]]:
        """Block by block: positions among the held-out rows, and each recipe's scores there."""
        size = max(1, VALUES_AT_ONCE // max(len(self.data.classes), self._width))
        numbers = self.folds.number[self.folds.rows]
        for fold in range(self.folds.count):
            trainer, positions = self.trainer(fold), np.flatnonzero(numbers == fold)
            kept = [self.fits[recipe][fold].kept for recipe in recipes]
            models = [each for each in kept if not isinstance(each, np.ndarray)]
            for start in range(0, len(positions), size):
                part = slice(start, start + size)
                if models:
                    rows = self.data.X[self.folds.rows[positions[part]]]
                    scores = score_all(models, trainer.treated(rows))
                else:
                    scores = [np.asarray(each)[part] for each in kept]
                yield positions[part], list(map(trainer.completed, scores, priors))

    @memo
    def trainer(self, fold: int) -> Trainer:
        return Trainer(self.data, self.plan, self.folds.training(fold))

    def _keep(self, fold: int, models: list[Fitted]) -> list[FoldFit]:
        held = self.folds.held_out(fold)
        kept: Sequence[Fitted | Floats] = models
        if models and len(held) < self._width**2:
            kept = score_all(models, self.trainer(fold).treated(self.data.X[held]))
        specs = [each.spec if isinstance(each, Model) else None for each in models]
        return list(map(FoldFit, kept, specs))
