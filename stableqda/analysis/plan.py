"""What is the same for every model of a comparison: the folds and the treatment of the columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import check_range
from stableqda.errors import InputError
from stableqda.tables.phrases import named, quoted

FOLD_RANGE = (2, 20)


@dataclass(frozen=True)
class Plan:
    """How a comparison is run.

    Parameters
    ----------
    folds, seed : the number of folds, and their shuffle.
    time_ordered : train on earlier rows and score later ones.
    logged : features that become sign(x) log(1 + |x|).
    left_out : features that are not used.
    safeguards : False, for links of version 1, lets inner folds part copies and fits degenerate.
    """

    folds: int = 5
    time_ordered: bool = False
    seed: int = 0
    logged: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    safeguards: bool = True

    def __post_init__(self) -> None:
        check_range("The number of folds", self.folds, *FOLD_RANGE)
        check_range("The seed", self.seed, 0, 2**32 - 1)

    def used(self, features: Sequence[str]) -> list[str]:
        return [features[j] for j in self.positions(features)]

    def positions(self, features: Sequence[str]) -> Ints:
        """Of the features that are used."""
        for name in (*self.logged, *self.left_out):
            if name not in features:
                raise InputError(
                    f"{quoted(name)} is not one of the features: {named(features, 30)}."
                )
        used = np.flatnonzero([name not in self.left_out for name in features])
        if not used.size:
            raise InputError("Every feature is left out. Keep at least one.")
        return used

    def logged_positions(self, rows: LabelledRows) -> Ints:
        """Among the features that are used."""
        names = rows.column_names
        for j in rows.levels:
            if names[j] in self.logged:
                raise InputError(f"{quoted(names[j])} holds categories, which have no logarithm.")
        return np.flatnonzero([name in self.logged for name in self.used(names)])


def signed_log(values: Floats) -> Floats:
    return np.sign(values) * np.log1p(abs(values))
