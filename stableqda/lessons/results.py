"""What the lessons need but cannot compute with NumPy alone, such as a table or a comparison.

The host supplies it as plain data: a server from its background work, the site from its export.
`hosts/lesson_results.py` says how each result is made. All of it is public, so visitors share it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.labelled import LabelledRows
from stableqda.live.plane.trial import TableTrial


def _nothing(name: str) -> Any:
    return None


_source: Callable[[str], Any] = _nothing


class NotReady(Exception):
    """The host is still working on a result. The browser will ask again."""


def supply(source: Callable[[str], Any]) -> None:
    """From now on `source(name)` gives each result, or None while it is not ready."""
    global _source
    _source = source


def result(name: str) -> Any:
    if (data := _source(name)) is None:
        raise NotReady(name)
    return data


def table_columns(data_set: str, *columns: str) -> tuple[Floats, np.ndarray]:
    """Some columns of a bundled set, and its labels, from the result "<data set>-rows"."""
    rows = result(f"{data_set}-rows")
    X = np.column_stack([rows["columns"][name] for name in columns]).astype(float)
    return X, np.array(rows["classes"])[rows["codes"]]


class Plane(NamedTuple):
    """Two columns of a bundled set, for a step's panels."""

    data_set: str
    across: str
    up: str

    def trial(self) -> TableTrial:
        return _trial(self)


@cache
def _trial(plane: Plane) -> TableTrial:
    data_set, *columns = plane
    groups = result(f"{data_set}-rows")["groups"]
    return TableTrial(LabelledRows.of(*table_columns(data_set, *columns), columns, groups=groups))
