"""Held-out scores: each row is scored by a model that was fitted without it.

`FoldModels` does this for any classifier. `HeldOut` does it for many specs at once.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import Split
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.core.spec import Spec
from stableqda.core.stopping import stop_if_unwanted
from stableqda.core.tuning.calibration import Calibration, CalibrationProblem
from stableqda.core.tuning.matrix_scaling import matrix_scaled
from stableqda.errors import InputError

if TYPE_CHECKING:
    from stableqda.core.training import TrainingSet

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


class Fold(NamedTuple):
    training: "TrainingSet"
    classes: Ints
    held: Floats


class HeldOut:
    """The folds of one table. Results list the held-out rows fold after fold, as in `parts`."""

    def __init__(self, table: "TrainingSet", splits: Sequence[Split]) -> None:
        self._shares = table.shares
        self._folds: list[Fold] = []
        rows: list[Ints] = []
        weights = table.row_weights(table.shares)
        refusal = "Cross-validation needs a class with at least 3 rows. Add rows."
        for train, held in splits:
            sizes = np.bincount(table.codes[train], weights[train])
            classes = np.flatnonzero(sizes)
            held = held[np.isin(table.codes[held], classes)]
            if not held.size:
                continue
            try:
                training = table.subset(train, sizes[classes] / sizes.sum())
            except InputError as error:
                refusal = f"No fold can be fitted. {error}"
                continue
            self._folds.append(Fold(training, classes, table.X[held]))
            rows.append(held)
        if not rows:
            raise InputError(refusal)
        self.rows = np.concatenate(rows)
        self.codes = table.codes[self.rows]
        self.weights = weights[self.rows]
        ends = np.cumsum([len(held) for held in rows]).tolist()
        self.parts = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def log_densities(self, specs: Sequence[Spec]) -> list[Floats]:
        """(K, n) for each of specs that agree in `symmetrize`, before priors and calibration."""
        results = [np.full((len(self._shares), len(self.rows)), ABSENT) for _ in specs]
        plain = [replace(spec, symmetrize=False, calibrate=False, priors=None) for spec in specs]
        folds = self._symmetrized() if specs[0].symmetrize else self._folds
        for (training, classes, held), part in zip(folds, self.parts, strict=True):
            models = [training.fit(spec) for spec in plain]
            distinct = {model.ellipsoids: model for model in models}
            distances = {key: model.distances(held).T for key, model in distinct.items()}
            for result, model in zip(results, models, strict=True):
                result[classes, part] = model.log_densities(distances[model.ellipsoids])
        return results

    def calibration(self, spec: Spec) -> Calibration:
        (logs,) = self.log_densities([spec])
        base = CalibrationProblem(logs, self.codes, self.weights, self._shares).calibration()
        return self._refined(spec, base, logs, slice(0))

    def scores(self, specs: Sequence[Spec]) -> Iterator[tuple[Spec, Floats]]:
        """(n, K) scores of each spec that can be fitted in every fold.

        Neighbours that differ only in likelihood or calibration share their distances.
        """
        for _, group in groupby(
            specs, lambda s: (s.symmetrize, s.estimator, s.pooling, s.shrinkage)
        ):
            sharing = list(group)
            plain = list(dict.fromkeys(replace(spec, calibrate=False) for spec in sharing))
            try:
                densities = dict(zip(plain, self.log_densities(plain), strict=True))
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

    @memo
    def _symmetrized(self) -> list[Fold]:
        folds = []
        for training, classes, held in self._folds:
            transform, symmetric = training.symmetrized()
            folds.append(Fold(symmetric, classes, transform(held)))
        return folds
