"""Rows to fit models on, and a fair way to score them: fresh draws, or cross-validation."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.holdout.folds import Split, stratified_splits, thin
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.core.metrics.tails import recall_counts, remoteness, tail_rows
from stableqda.core.model import Model
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError
from stableqda.live.plane.scenario import PlaneRows, Scenario

FOLDS = 3
MOST_DRAWN = 5000
FARTHEST_DRAWN = 25  # of each class, kept whatever the sample
CLASS_LETTERS = "ABCDE"

Learner = Callable[[TrainingSet], Model]
# From training rows, the function that gives any rows their two columns.
PlaneLearner = Callable[[LabelledRows], Callable[[LabelledRows], LabelledRows]]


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


class TableSource(NamedTuple):
    """Where a table came from, for its downloads.

    `lines` of Python define `X`, `y`, `groups` and `splits`, with these `imports` from `stableqda`.
    """

    label: str
    imports: tuple[str, ...]
    lines: str


class Trial(ABC):
    names: Sequence[str]
    columns: Sequence[str]
    training: PlaneRows
    held_out: PlaneRows

    @abstractmethod
    def fit(self, learn: Learner) -> Fit: ...

    def drawn(self, held_out: bool) -> Ints:
        """Which of the training or held-out rows to draw."""
        return np.arange(len(self.rows(held_out).codes))

    def rows(self, held_out: bool) -> PlaneRows:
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
        self._clean = Scenario(scenario.tail, scenario.classes, seed=scenario.seed)
        self.training, self.held_out = scenario.training(), _held_out(self._clean)

    def fit(self, learn: Learner) -> Fit:
        return self.tried(learn(self._training_set()))

    @memo
    def tail(self, held_out: bool, share: float) -> Bools:
        if not held_out:
            return tail_rows(*self.training, share)
        packed = _held_out_tail(self._clean, share)
        return np.unpackbits(packed, count=len(self.held_out.codes)).astype(bool)

    def tried(self, model: Model) -> Fit:
        return Fit(model, model.predict(self.held_out.X))

    @memo
    def _training_set(self) -> TrainingSet:
        rows = LabelledRows(*self.training, np.array(self.names), self.columns)
        # Each estimator is shown as it is, since its failures are among the things to see.
        return TrainingSet(rows, copies_together=False, fall_back=False)


@lru_cache(maxsize=2)
def _held_out(scenario: Scenario) -> PlaneRows:
    """Shared, so never to be written to."""
    return scenario.held_out()


@lru_cache(maxsize=1024)
def _held_out_tail(scenario: Scenario, share: float) -> NDArray[np.uint8]:
    """The tail rows as bits, kept because finding them is a fifth of a frame.

    They are the same for every visitor, whatever is done to the training rows.
    """
    return np.packbits(tail_rows(*_held_out(scenario), share))


class _Fold(NamedTuple):
    training: TrainingSet
    classes: Ints  # those that it has rows of
    held: Floats


class TableTrial(Trial):
    """A table in the plane. Each row is scored by a model that saw neither it nor its group.

    `rows` have two columns, unless `learn_plane` makes two of them: that is done on all the rows
    for the picture, and again inside each fold for the numbers. `splits` replace the usual folds.
    """

    def __init__(
        self,
        rows: LabelledRows,
        splits: Sequence[Split] | None = None,
        learn_plane: PlaneLearner | None = None,
        source: TableSource | None = None,
    ) -> None:
        self._rows, self._learn_plane = rows.without_empty_classes(), learn_plane
        self.splits = splits or stratified_splits(self._rows.codes, FOLDS, groups=rows.groups)
        self._rows = in_natural_order(self._rows)
        self.source, self.grouped = source, rows.groups is not None
        flat = learn_plane(self._rows)(self._rows) if learn_plane else self._rows
        self._all = TrainingSet(flat)
        if not self.splits:
            unit = "rows that do not belong together" if self.grouped else "rows"
            raise InputError(f"Held-out numbers need a class with at least 3 {unit}. Add rows.")
        self.names, self.columns = tuple(map(str, flat.classes)), flat.column_names
        held = np.concatenate([held for _, held in self.splits])
        self.training = PlaneRows(flat.X, flat.codes)
        self.held_out = PlaneRows(flat.X[held], flat.codes[held])
        classes = crc32(flat.codes.tobytes(), crc32(ascii(self.names).encode()))
        # Tells a view that its priors, or its inspected point, were chosen for other rows.
        self.subject = (classes, crc32(flat.X.tobytes(), classes))

    @classmethod
    def of(cls, X: ArrayLike, labels: ArrayLike, columns: Sequence[str]) -> Self:
        return cls(LabelledRows.of(np.asarray(X, dtype=float), labels, columns))

    @property
    def projected(self) -> bool:
        return self._learn_plane is not None

    def fit(self, learn: Learner) -> Fit:
        model = learn(self._all)
        parts = [fold.classes[learn(fold.training).predict(fold.held)] for fold in self._folds()]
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
    def _folds(self) -> list[_Fold]:
        """Kept, so that all the models and all the frames share each fold's plane and estimates."""
        folds = []
        for train, held in self.splits:
            training, scored = self._rows.subset(train), self._rows.subset(held)
            classes, training = np.flatnonzero(training.counts), training.without_empty_classes()
            if self._learn_plane:
                flatten = self._learn_plane(training)
                training, scored = flatten(training), flatten(scored)
            folds.append(_Fold(TrainingSet(training), classes, scored.X))
        return folds


def in_natural_order(rows: LabelledRows) -> LabelledRows:
    """With the classes as a reader sorts them: 1, 2, 10, and "type 2" before "type 10"."""
    names = list(map(str, rows.classes))
    try:
        keys: list = [float(name) for name in names]
    except ValueError:
        keys = [re.sub(r"\d+", lambda digits: digits[0].zfill(30), name) for name in names]
    order = np.array(sorted(range(len(names)), key=keys.__getitem__))
    return replace(rows, classes=rows.classes[order], codes=np.argsort(order)[rows.codes])
