"""Held-out scores: each row is scored by a model that was fitted without it.

`FoldModels` does this for any classifier. `HeldOut` does it for many specs at once.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import Split
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.core.model import Model, log_probs_together
from stableqda.core.spec import Spec
from stableqda.core.stopping import stop_if_unwanted
from stableqda.core.tuning.calibration import Calibration, CalibrationProblem
from stableqda.core.tuning.matrix_scaling import matrix_scaled
from stableqda.errors import InputError

NOTHING_TO_HOLD_OUT = (
    "Cross-validation needs a class with at least 3 rows, and in at least 2 groups if rows are "
    "grouped or copied. Add rows."
)
ABSENT = -1e300  # the log density of a class that a fold's training rows lack


class Scorer(Protocol):
    def scores(self, X: Floats, /) -> Floats:
        """(n, K) log posteriors of the classes that it was fitted on, up to a constant a row."""


Fitted = TypeVar("Fitted", bound=Scorer)


@dataclass(frozen=True, eq=False)
class FoldModels(Generic[Fitted]):
    """One classifier as fitted in each fold. `classes` are those that each fold could learn."""

    rows: LabelledRows
    splits: Sequence[Split]
    models: Sequence[Fitted]
    classes: Sequence[Ints]

    @classmethod
    def fit(
        cls, rows: LabelledRows, splits: Sequence[Split], fit: Callable[[LabelledRows], Fitted]
    ) -> Self:
        """`fit` gets one fold's training rows at a time, with their groups and no empty class."""
        models, classes = [], []
        for train, _ in splits:
            stop_if_unwanted()
            training = rows.subset(train)
            models.append(fit(training.without_empty_classes()))
            classes.append(np.flatnonzero(training.counts))
        return cls(rows, splits, models, classes)

    @property
    def held(self) -> Ints:
        """The rows that `scores` lists, fold after fold."""
        return np.concatenate([held for _, held in self.splits])

    def scores(self) -> Floats:
        """(n, K) scores of the `held` rows."""
        parts = enumerate(self.splits)
        return np.vstack([self.fold_scores(fold, self.rows.X[held]) for fold, (_, held) in parts])

    def fold_scores(self, fold: int, X: Floats) -> Floats:
        """(n, K) scores of any rows by one fold's model. A class that it never saw gets -inf."""
        scores = np.full((len(X), len(self.rows.classes)), -np.inf)
        scores[:, self.classes[fold]] = self.models[fold].scores(X)
        return scores


class Trainer(Protocol):
    """Rows to which specs can be fitted, as `TrainingSet` holds them."""

    rows: LabelledRows
    shares: Floats

    def fit(self, spec: Spec, /) -> Model: ...

    def fit_as_given(self, spec: Spec, /) -> Model: ...

    def subset(self, rows: Ints, shares: Floats, /) -> "Trainer": ...


class Fold(NamedTuple):
    training: Trainer
    classes: Ints
    held: Floats


class HeldOut:
    """The folds of one table. Results list the held-out rows fold after fold, as in `parts`."""

    def __init__(self, table: Trainer, splits: Sequence[Split]) -> None:
        self._shares = table.shares
        self._folds: list[Fold] = []
        rows: list[Ints] = []
        weights = table.rows.weights_for(table.shares) * table.rows.sizes.sum() / len(table.rows)
        refusal = NOTHING_TO_HOLD_OUT
        for train, held in splits:
            sizes = np.bincount(table.rows.codes[train], weights[train])
            classes = np.flatnonzero(sizes)
            held = held[np.isin(table.rows.codes[held], classes)]
            if not held.size:
                continue
            try:
                training = table.subset(train, sizes[classes] / sizes.sum())
            except InputError as error:
                refusal = f"No fold can be fitted. {error}"
                continue
            self._folds.append(Fold(training, classes, table.rows.X[held]))
            rows.append(held)
        if not rows:
            raise InputError(refusal)
        self.rows = np.concatenate(rows)
        self.codes = table.rows.codes[self.rows]
        self.weights = weights[self.rows]
        ends = np.cumsum([len(held) for held in rows]).tolist()
        self.parts = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def log_densities(self, specs: Sequence[Spec], as_given: bool = False) -> list[Floats]:
        """(K, n) for each spec, before priors and calibration."""
        results = [np.full((len(self._shares), len(self.rows)), ABSENT) for _ in specs]
        plain = [replace(spec, calibrate=False, priors=None) for spec in specs]
        for (training, classes, held), part in zip(self._folds, self.parts, strict=True):
            stop_if_unwanted()
            models = [(training.fit_as_given if as_given else training.fit)(spec) for spec in plain]
            for result, logs in zip(results, log_probs_together(models, held), strict=True):
                result[classes, part] = logs
        return results

    def calibration(self, spec: Spec) -> Calibration:
        (logs,) = self.log_densities([spec])
        base = CalibrationProblem(logs, self.codes, self.weights, self._shares).calibration()
        return self._refined(spec, base, logs, slice(0))

    def scores(
        self, specs: Sequence[Spec], as_given: bool = False
    ) -> Iterator[tuple[Spec, Floats]]:
        """(n, K) scores of each spec that can be fitted in every fold.

        Neighbours that differ only in likelihood or calibration share their distances.
        With `as_given`, each is fitted by `Trainer.fit_as_given`.
        """
        for _, group in groupby(specs, _but_for_the_law):
            sharing = list(group)
            plain = list(dict.fromkeys(replace(spec, calibrate=False) for spec in sharing))
            try:
                densities = dict(zip(plain, self.log_densities(plain, as_given), strict=True))
            except InputError:
                continue
            for spec in sharing:
                logs = densities[replace(spec, calibrate=False)]
                if spec.calibrate:
                    yield spec, self._calibrated(spec, logs).T + np.log(spec.priors or self._shares)
                else:
                    yield (
                        spec,
                        logs.T + (np.log(spec.priors) if spec.priors else self._log_shares()),
                    )

    @memo
    def _log_shares(self) -> Floats:
        """(n, K): for each held-out row, the classes' shares of its fold's training rows."""
        logs = np.zeros((len(self._shares), len(self.rows)))
        for fold, part in zip(self._folds, self.parts, strict=True):
            logs[fold.classes, part] = np.log(fold.training.shares)[:, None]
        return logs.T

    def _calibrated(self, spec: Spec, logs: Floats) -> Floats:
        """Each fold is recalibrated by what the other folds' rows show."""
        problem = CalibrationProblem(logs, self.codes, self.weights, self._shares)
        pairs = zip(problem.without_each(self.parts), self.parts, strict=True)
        return np.hstack([self._refined(spec, c, logs, part)(logs[:, part]) for c, part in pairs])

    def _refined(self, spec: Spec, base: Calibration, logs: Floats, left_out: slice) -> Calibration:
        """Matrix scaling needs other rows to learn from, and every class's density at each."""
        if spec.calibrate != "matrix" or len(self.parts) == 1 or logs.min() == ABSENT:
            return base
        rest = np.delete(np.arange(len(self.rows)), left_out)
        return matrix_scaled(
            base, logs[:, rest], self.codes[rest], self.weights[rest], self._shares
        )


def _but_for_the_law(spec: Spec) -> Spec:
    return replace(spec, likelihood="gaussian", alpha=2.0, calibrate=False)
