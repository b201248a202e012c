"""The comparison's folds, with notes on whatever about them is not plain."""

import numpy as np

from stableqda.analysis.plan import Plan
from stableqda.core.arrays import Bools, Ints
from stableqda.core.holdout.folds import (
    FEWEST_TO_FIT,
    Split,
    fold_numbers,
    given_split,
    stratified_splits,
    time_splits,
)
from stableqda.core.labelled import LabelledRows
from stableqda.errors import InputError
from stableqda.tables.phrases import named

FEW_GROUPS = 10


class Folds:
    """`number` is the fold that holds each row out, or -1, and `rows` are those that one does.

    With `test`, the one fold holds out those rows.
    """

    def __init__(self, data: LabelledRows, plan: Plan, test: Bools | None = None) -> None:
        self._data, self.test = data, test
        self.notes: list[str] = []
        if test is not None:
            self.splits = self._given(test, plan)
        else:
            self.splits = self._in_time(plan) if plan.time_ordered else self._stratified(plan)
        self.count = len(self.splits)
        self.number = fold_numbers(self.splits, len(data))
        self.rows = np.flatnonzero(self.number >= 0)
        self._note_the_unscored()

    def training(self, fold: int) -> Ints:
        return self.splits[fold][0]

    def held_out(self, fold: int) -> Ints:
        return self.splits[fold][1]

    def _given(self, test: Bools, plan: Plan) -> list[Split]:
        if plan.time_ordered:
            raise InputError("Hold out either the file's own test rows or later rows, not both.")
        if not test.any() or len(np.unique(self._data.codes[~test])) < 2:
            raise InputError("The split needs test rows, and training rows of two classes or more.")
        return given_split(test)

    def _stratified(self, plan: Plan) -> list[Split]:
        data = self._data
        tiny = data.counts <= FEWEST_TO_FIT
        if (~tiny).sum() < 2:
            raise InputError(
                "Cross-validation needs two classes with at least 3 rows each. "
                "Add rows, or choose another label column."
            )
        splits = stratified_splits(data.codes, plan.folds, plan.seed, data.groups)
        scored = fold_numbers(splits, len(data)) >= 0
        if len(np.unique(data.codes[scored])) < 2:
            raise InputError(
                "With whole groups held out, two classes must each have rows in more than one "
                "group. Choose another group column, or hold out single rows."
            )
        if len(splits) < plan.folds and data.groups is not None:
            self.notes.append(f"The groups are enough for only {len(splits)} folds.")
        if (few := ~tiny & (data.counts < plan.folds)).any():
            self.notes.append(
                f"Fewer rows than folds in {self._named(few)}. Each row is still scored "
                "once, but figures for such a class are rough."
            )
        return splits

    def _in_time(self, plan: Plan) -> list[Split]:
        data = self._data
        if len(data) <= plan.folds:
            raise InputError(
                f"{len(data)} rows are too few for {plan.folds} folds. Use fewer folds."
            )
        splits = time_splits(data.codes, plan.folds, data.groups)
        if not splits and time_splits(data.codes, plan.folds):
            raise InputError(
                "The groups run through the whole period, so no earlier rows are left to learn "
                "from. Hold out either whole groups or later rows."
            )
        if not splits:
            raise InputError(
                "Until the last fold all rows are of one class, so there is nothing to learn from. "
                "The rows may be sorted by label: use stratified folds."
            )
        if len(splits) < plan.folds:
            self.notes.append(
                f"{plan.folds - len(splits)} of the {plan.folds} folds could not be scored, since "
                "the rows before them do not have two classes."
            )
        return splits

    def _note_the_unscored(self) -> None:
        data, unseen = self._data, np.zeros(len(self._data.classes), dtype=int)
        for training, held in self.splits:
            untrained = self._counts(training) == 0
            unseen += self._counts(held) * untrained
        if unseen.any():
            self.notes.append(
                f"{unseen.sum():,} held-out rows of {self._named(unseen > 0)} have no training "
                "row of their class. They count as errors for every model."
            )
        if (unscored := self._counts(self.rows) == 0).any():
            self.notes.append(
                f"No held-out row is of {self._named(unscored)}: "
                "such a class is trained on but never scored."
            )
        if (
            data.groups is not None
            and 1 < (n := len(np.unique(data.groups[self.rows]))) < FEW_GROUPS
        ):
            self.notes.append(
                f"The held-out rows are of only {n} groups, so the intervals are rough."
            )

    def _counts(self, rows: Ints) -> Ints:
        return np.bincount(self._data.codes[rows], minlength=len(self._data.classes))

    def _named(self, chosen: Bools) -> str:
        return named([str(label) for label in self._data.classes[chosen]])
