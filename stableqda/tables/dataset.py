"""From a table to labelled rows: `suggest` a role for each column, and `prepare` the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.errors import InputError
from stableqda.tables.categories import distinct_cells, level_codes, levels_of
from stableqda.tables.choice import Choice, suggest
from stableqda.tables.classes import classes_of, label_notes
from stableqda.tables.gap_codes import without_codes
from stableqda.tables.groups import best_identifier
from stableqda.tables.kinds import MIXED
from stableqda.tables.label_guess import label_candidates
from stableqda.tables.phrases import counted, listed, named, quoted
from stableqda.tables.roles import CATEGORY, MEASUREMENT, Column, Overrides, checked_overrides
from stableqda.tables.survey import number_columns, surveyed
from stableqda.tables.table import Table
from stableqda.tables.treatment import Feature, Treatment, at_most, usual_ranges

__all__ = ["Choice", "Dataset", "label_candidates", "prepare", "suggest"]


class ClassNames(list[str]):
    """A list of the classes that, like an array, can also be indexed by the rows' codes."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, np.ndarray | list):
            return np.array(self)[index]
        return super().__getitem__(index)

    def tolist(self) -> list[str]:
        return list(self)


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(LabelledRows):
    """Labelled rows that know where in a table they came from, and how its columns were read."""

    label: str
    rows: Ints  # (n,) positions in the table
    lines: Ints  # (n,) lines in the file
    treatment: Treatment
    row_names: pd.Series | None = None  # the table's identifier column, as typed
    missing: dict[str, int] = field(default_factory=dict)  # by class, the rows that have a gap
    notes: list[str] = field(default_factory=list)

    @property
    def features(self) -> list[str]:
        return list(self.column_names)

    @property
    @memo
    def identifiers(self) -> NDArray:
        """(n,) each row's own identifier as typed or, if it has none, its line."""
        names = [""] * len(self) if self.row_names is None else self.row_names.iloc[self.rows]
        pairs = zip(list(names), self.lines.tolist(), strict=True)
        return np.array([name or f"line {line}" for name, line in pairs], object)

    def frame(self) -> pd.DataFrame:
        """The features with their names and categories, as the classifiers take them."""
        return self.treatment.frame(self.X)

    def subset(self, rows: Ints | Bools | slice) -> Self:
        return replace(super().subset(rows), rows=self.rows[rows], lines=self.lines[rows])

    def select(self, columns: Ints | Sequence[int]) -> Self:
        treatment = Treatment(tuple(self.treatment.features[j] for j in columns))
        return replace(super().select(columns), treatment=treatment)


def prepare(
    table: Table,
    label: str | int,
    features: Sequence[str | int],
    missing: str = "keep",
    overrides: Overrides | None = None,
) -> Dataset:
    """The rows that have a label, with NaN for gaps, or without such rows if `missing` is "drop".

    A category's column of `X` holds positions in its `levels`. `overrides` are as for `suggest`.
    """
    if missing not in ("keep", "drop", "impute"):
        raise InputError('Rows with missing values can be handled by "keep" or "drop".')
    label = table.column_name(label)
    names = list(dict.fromkeys(table.column_name(feature) for feature in features))
    if label in names:
        raise InputError(f"{quoted(label)} is the label. Remove it from the features.")
    if not names:
        raise InputError("There are no features. Choose at least one measurement or category.")
    codes, classes = classes_of(table, label)
    overrides = checked_overrides(table, overrides)
    roles = {name: role for name, role in overrides["roles"].items() if name != label}
    columns = surveyed(table, {**overrides, "roles": roles})
    labelled = codes >= 0
    X, treatment = _read_features(table, [columns[name] for name in names], labelled)
    absent = np.isnan(X)
    if empty := [names[j] for j in np.flatnonzero(absent[labelled].all(axis=0))]:
        raise InputError(f"There are no values in {named(empty)}. Remove it from the features.")

    incomplete = absent.any(axis=1)
    rows = np.flatnonzero(labelled & ~incomplete if missing == "drop" else labelled)
    left = np.bincount(codes[rows], minlength=len(classes))
    if not left.all():
        lost = int(left.argmin())
        worst = names[absent[codes == lost].sum(axis=0).argmax()]
        raise InputError(
            f"Every row of class {quoted(classes[lost])} has a missing value, most often in "
            f"{quoted(worst)}. Remove that feature, or keep incomplete rows."
        )
    by_class = np.bincount(codes[labelled & incomplete], minlength=len(classes))
    lacking = dict(zip(classes, by_class.tolist(), strict=True))
    identifier = best_identifier(columns.values(), roles)
    class_names: Any = ClassNames(classes)
    return Dataset(
        X if len(rows) == len(X) else X[rows],
        codes[rows],
        class_names,
        tuple(names),
        {j: each.levels for j, each in enumerate(treatment.features) if each.levels is not None},
        label=label,
        rows=rows,
        lines=table.lines[rows],
        treatment=treatment,
        row_names=None if identifier is None else table.text(identifier),
        missing=lacking,
        notes=[
            *label_notes(label, codes, classes),
            *at_most([columns[name].note for name in names if columns[name].note]),
            *_gap_notes(lacking, dropped=missing == "drop"),
        ],
    )


def _read_features(
    table: Table, columns: list[Column], labelled: Bools
) -> tuple[Floats, Treatment]:
    """The features of every row, (n, p), and the treatment that reads another table alike."""
    values = number_columns(table, [column.name for column in columns])
    levels = {}
    for j, column in enumerate(columns):
        if _is_category(column):
            positions, cells = distinct_cells(table, column.name)
            positions = np.where(np.isin(values[j], column.gap_codes), -1, positions)
            levels[j] = levels_of(positions[labelled], cells)
            values[j] = level_codes(positions, cells, levels[j])
        elif column.gap_codes:
            values[j] = without_codes(values[j], column.gap_codes)
    usual = usual_ranges(values)
    features = (
        Feature(
            c.name, levels.get(j), c.gap_codes, c.doubtful_codes, () if j in levels else usual[j]
        )
        for j, c in enumerate(columns)
    )
    return values.T, Treatment(tuple(features))


def _is_category(column: Column) -> bool:
    """How to read a column that was asked for as a feature, whatever role it had been given."""
    if column.role in (MEASUREMENT, CATEGORY):
        return column.role == CATEGORY
    if column.numeric or column.reason.startswith(MIXED):
        return False
    if CATEGORY not in column.allowed:
        raise InputError(
            f"Column {quoted(column.name)} holds text with "
            f"{counted(column.distinct, 'different value')}, so it cannot be a feature."
        )
    return True


def _gap_notes(lacking: dict[str, int], dropped: bool) -> list[str]:
    by_class = [f"{rows:,} of {quoted(name)}" for name, rows in lacking.items() if rows]
    if not by_class:
        return []
    return [
        f"{'Dropped' if dropped else 'Kept'} {counted(sum(lacking.values()), 'row')} with a "
        f"missing or infinite value: {listed(by_class, 10)}."
    ]
