"""What is the same for every model of a comparison: the folds and the treatment of the columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stableqda.analysis.labelled import Labelled
from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import FEWEST_TO_FIT, stratified_splits
from stableqda.core.spec import check_range
from stableqda.errors import InputError
from stableqda.tables.phrases import named

FOLD_RANGE = (2, 20)


@dataclass(frozen=True)
class Plan:
    """Features in `logged` become sign(x) log(1 + |x|); those in `left_out` are not used."""

    folds: int = 5
    time_ordered: bool = False
    seed: int = 0
    logged: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_range("The number of folds", self.folds, *FOLD_RANGE)
        check_range("The seed", self.seed, 0, 2**32 - 1)

    def used(self, features: Sequence[str]) -> list[str]:
        for name in (*self.logged, *self.left_out):
            if name not in features:
                raise InputError(f"'{name}' is not one of the features: {named(features, 30)}.")
        used = [name for name in features if name not in self.left_out]
        if not used:
            raise InputError("Every feature is left out. Keep at least one.")
        return used

    def columns(self, X: Floats, features: Sequence[str]) -> Floats:
        """The used columns of X, which has all of `features` and may be overwritten."""
        if self.left_out:
            X = X[:, [name not in self.left_out for name in features]]
        for j, name in enumerate(self.used(features) if self.logged else ()):
            if name in self.logged:
                X[:, j] = np.sign(X[:, j]) * np.log1p(abs(X[:, j]))
        return X


class Folds:
    """`number` is the fold that holds each row out, or -1; `notes` say what was not plain."""

    def __init__(self, data: Labelled, plan: Plan) -> None:
        self.time_ordered = plan.time_ordered
        self.number = np.full(len(data.codes), -1, dtype=np.int8)
        self.notes: list[str] = []
        if plan.time_ordered:
            self._in_time(data, plan.folds)
        else:
            self._stratified(data, plan)
        self.count = int(self.number.max()) + 1
        self.rows = np.flatnonzero(self.number >= 0)

    def held_out(self, fold: int) -> Ints:
        return np.flatnonzero(self.number == fold)

    def training(self, fold: int) -> Ints:
        if self.time_ordered:
            return np.arange((self.number == fold).argmax())
        return np.flatnonzero(self.number != fold)

    def _stratified(self, data: Labelled, plan: Plan) -> None:
        tiny = data.counts <= FEWEST_TO_FIT
        if (~tiny).sum() < 2:
            raise InputError(
                "Cross-validation needs two classes with at least 3 rows each. "
                "Add rows, or choose another label column."
            )
        for fold, (_, held) in enumerate(stratified_splits(data.codes, plan.folds, plan.seed)):
            self.number[held] = fold
        if tiny.any():
            self.notes.append(
                f"Too few rows to hold one out in {data.named(tiny)}: "
                "such a class is trained on but never scored."
            )
        few = ~tiny & (data.counts < plan.folds)
        if few.any():
            self.notes.append(
                f"Fewer rows than folds in {data.named(few)}. Each row is still scored "
                "once, but figures for such a class are rough."
            )

    def _in_time(self, data: Labelled, folds: int) -> None:
        """scikit-learn's TimeSeriesSplit, less the folds whose past is all of one class."""
        n, size = len(data.codes), len(data.codes) // (folds + 1)
        if not size:
            raise InputError(f"{n} rows are too few for {folds} folds. Use fewer folds.")
        first_seen = np.unique(data.codes, return_index=True)[1]
        starts = [s for s in range(n - folds * size, n, size) if (first_seen < s).sum() > 1]
        if not starts:
            raise InputError(
                "Until the last fold all rows are of one class, so there is nothing to learn from. "
                "The rows may be sorted by label: use stratified folds."
            )
        unseen = np.zeros(len(data.classes), dtype=int)
        for fold, start in enumerate(starts):
            self.number[start : start + size] = fold
            held = np.bincount(data.codes[start : start + size], minlength=len(unseen))
            unseen += held * (first_seen >= start)
        if len(starts) < folds:
            self.notes.append(
                f"{folds - len(starts)} of the {folds} folds could not be scored, since all the "
                "rows before them are of one class."
            )
        if unseen.any():
            self.notes.append(
                f"{unseen.sum():,} held-out rows of {data.named(unseen > 0)} come before "
                "any training row of their class. They count as errors for every model."
            )
        unscored = np.bincount(data.codes[starts[0] :], minlength=len(unseen)) == 0
        if unscored.any():
            self.notes.append(
                f"No held-out row is of {data.named(unscored)}: "
                "such a class is trained on but never scored."
            )
