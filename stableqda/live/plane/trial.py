"""Rows to fit models on, and a fair way to score them: fresh draws, or cross-validation."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.holdout.folds import stratified_splits, thin
from stableqda.core.memo import memo
from stableqda.core.metrics.tails import recall_counts, remoteness, tail_rows
from stableqda.core.model import Model, known_model
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError
from stableqda.live.plane.scenario import Rows, Scenario

FOLDS = 3
MOST_DRAWN = 5000
FARTHEST_DRAWN = 25  # of each class, kept whatever the sample
CLASS_LETTERS = "ABCDE"


class Fit(NamedTuple):
    """A model of all the training rows, and its predictions for the held-out rows."""

    model: Model
    predicted: Ints


class Score(NamedTuple):
    accuracy: float
    tail_correct: Ints
    tail_total: Ints

    @property
    def tail_recall(self) -> float:
        """The mean over the classes that have held-out rows."""
        scored = self.tail_total > 0
        return float(np.mean(self.tail_correct[scored] / self.tail_total[scored]))


class Trial(ABC):
    names: Sequence[str]
    columns: Sequence[str]
    training: Rows
    held_out: Rows

    @abstractmethod
    def fit(self, spec: Spec) -> Fit: ...

    def drawn(self, held_out: bool) -> Ints:
        """Which of the training or held-out rows to draw."""
        return np.arange(len(self.rows(held_out).codes))

    def rows(self, held_out: bool) -> Rows:
        return self.held_out if held_out else self.training

    @property
    def shares(self) -> Floats:
        return np.bincount(self.training.codes) / len(self.training.codes)

    @memo
    def tail(self, held_out: bool, share: float) -> Bools:
        return tail_rows(*self.rows(held_out), share)

    def score(self, fit: Fit, tail_share: float) -> Score:
        codes, tail = self.held_out.codes, self.tail(True, tail_share)
        counts = recall_counts(codes, fit.predicted, tail, len(self.names))
        return Score(float(np.mean(fit.predicted == codes)), *counts)


class GeneratedTrial(Trial):
    """Scored on further draws from the same laws, free of contamination and edits."""

    columns = ("x", "y")

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.names = scenario, tuple(CLASS_LETTERS[: len(scenario.classes)])
        self.training, self.held_out = scenario.training(), scenario.held_out()

    def fit(self, spec: Spec) -> Fit:
        return self._tried(self._training_set().fit(spec))

    def known(self, spec: Spec) -> Fit:
        """With the true parameters in place of estimates."""
        return self._tried(known_model(*self.scenario.truth(), spec))

    def _tried(self, model: Model) -> Fit:
        return Fit(model, model.predict(self.held_out.X))

    @memo
    def _training_set(self) -> TrainingSet:
        return TrainingSet(self.training.X, np.array(self.names)[self.training.codes], self.columns)


class TableTrial(Trial):
    """Two columns of a table. Each row is scored by a model that did not see it."""

    def __init__(self, X: ArrayLike, labels: ArrayLike, columns: Sequence[str]) -> None:
        self._all = TrainingSet(np.asarray(X, dtype=float), labels, columns)
        table, codes = self.training = Rows(self._all.X, self._all.codes)
        self.names, self.columns = tuple(map(str, self._all.classes)), tuple(map(str, columns))
        self._splits = stratified_splits(codes, FOLDS)
        if not self._splits:
            raise InputError("Held-out numbers need a class with at least 3 rows. Add rows.")
        held = np.concatenate([rows for _, rows in self._splits])
        self.held_out = Rows(table[held], codes[held])

    def fit(self, spec: Spec) -> Fit:
        model, X = self._all.fit(spec), self.training.X
        parts = [fold.fit(spec).predict(X[held]) for fold, held in self._folds()]
        return Fit(model, np.concatenate(parts))

    @memo
    def drawn(self, held_out: bool) -> Ints:
        """A sample that keeps the rare classes, and each class's farthest rows."""
        X, codes = self.rows(held_out)
        if len(codes) <= MOST_DRAWN:
            return np.arange(len(codes))
        order = np.argsort(-remoteness(X, codes))
        farthest = [order[codes[order] == k][:FARTHEST_DRAWN] for k in range(len(self.names))]
        return np.union1d(thin(codes, MOST_DRAWN), np.concatenate(farthest))

    @memo
    def _folds(self) -> list[tuple[TrainingSet, Ints]]:
        return [(self._all.subset(train), held) for train, held in self._splits]
