"""Two columns of a table, held out as the whole table would be: the Playground's real data."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import Split, given_split, stratified_splits
from stableqda.live.plane.trial import FOLDS
from stableqda.tables.dataset import prepare, suggest
from stableqda.tables.holding_out import ways_to_hold_out
from stableqda.tables.table import Table


class TwoColumns(NamedTuple):
    """(n, 2) values, n labels, each row's group if rows belong together, and (train, test) rows."""

    X: Floats
    y: NDArray
    groups: Ints | None
    splits: list[Split]


def two_columns(table: Table, label: str, columns: Sequence[str]) -> TwoColumns:
    """The rows that have both values, with the folds on which the Playground scores them.

    Groups, copies and a train/test column are looked for among all the table's columns.
    """
    shown, choice = prepare(table, label, columns, missing="drop"), suggest(table, label)
    whole = prepare(table, label, list(dict.fromkeys([*choice.features, *columns])))
    way = ways_to_hold_out(table, choice, whole)[0]
    kept = np.searchsorted(whole.rows, shown.rows)
    groups = None if way.groups is None else way.groups[kept]
    if way.test is None:
        splits = stratified_splits(shown.codes, FOLDS, groups=groups)
    else:
        splits = given_split(way.test[kept])
    return TwoColumns(shown.X, np.asarray(shown.classes)[shown.codes], groups, splits)
