"""One table under one set of choices: its rows, its diagnosis and its comparison."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from stableqda.analysis.comparison import Comparison
from stableqda.analysis.cross_validation import CrossValidation
from stableqda.analysis.diagnosis import Diagnosis, diagnose_rows
from stableqda.analysis.entries import Entry, standard_entries
from stableqda.analysis.labelled import Labelled
from stableqda.analysis.plan import Plan
from stableqda.core.arrays import Ints
from stableqda.errors import InputError
from stableqda.tables import Table
from stableqda.tables.dataset import Dataset, prepare
from stableqda.tables.phrases import quoted


@dataclass(frozen=True)
class Settings:
    """`order_by` is a column of numbers or dates to sort the rows by; None keeps their order."""

    label: str
    features: tuple[str, ...]
    positive: str | None = None
    missing: str = "drop"
    order_by: str | None = None
    plan: Plan = field(default_factory=Plan)
    metric: str | None = None
    pooling: float = 0.0
    shrinkage: float = 0.0
    symmetrize: bool = False
    calibrate: bool = False
    priors: tuple[float, ...] | None = None

    @property
    def row_choices(self) -> tuple[object, ...]:
        return self.label, self.features, self.missing, self.order_by


class Study:
    """Whatever still holds of `previous`, an earlier study, is taken over and not redone."""

    dataset: Dataset
    comparison: Comparison
    data: Labelled
    diagnosis: Diagnosis | None

    def __init__(self, table: Table, settings: Settings, previous: "Study | None" = None) -> None:
        self.table, self.settings = table, settings
        same_table = previous is not None and previous.table is table
        if previous and same_table and previous.settings.row_choices == settings.row_choices:
            self.dataset, self.data = previous.dataset, previous.data
            self.diagnosis = previous.diagnosis
        else:
            rows = prepare(table, settings.label, settings.features, settings.missing)
            if settings.order_by is not None:
                order = _time_order(table, settings.order_by, rows.rows)
                rows = replace(
                    rows, X=rows.X[order], codes=rows.codes[order], rows=rows.rows[order]
                )
            labels = pd.Categorical.from_codes(rows.codes, pd.Index(rows.classes))
            self.dataset, self.data = rows, Labelled(rows.X, labels, rows.features)
            self.diagnosis = None
        options = (settings.pooling, settings.shrinkage, settings.symmetrize, settings.calibrate)
        entries = standard_entries(*options, settings.priors)
        validation = CrossValidation(self.data, settings.plan)
        self.comparison = Comparison(validation, entries, settings.positive, settings.metric)
        if previous:
            recipes = [each.model for each in self.comparison.entries.values()]
            validation.adopt(previous.comparison.validation, recipes)

    @property
    def notes(self) -> list[str]:
        return [*self.dataset.notes, *self.comparison.folds.notes]

    @property
    def positive(self) -> str:
        return self.dataset.classes[self.comparison.positive]

    def diagnosed(self) -> Diagnosis:
        self.diagnosis = self.diagnosis or diagnose_rows(self.data)
        return self.diagnosis

    def steps(self) -> Iterator[tuple[float, str]]:
        yield 0.0, "the diagnosis"
        self.diagnosed()
        yield from self.comparison.steps()

    def run(self) -> "Study":
        self.diagnosed()
        self.comparison.run()
        return self

    def what_if(self, entry: Entry, plan: Plan, *earlier: Comparison) -> Comparison:
        """One changed model on the same held-out rows, not yet run. It reuses what fits it can."""
        validation = CrossValidation(self.data, plan)
        for each in (self.comparison, *earlier):
            validation.adopt(each.validation, [entry.model])
        return Comparison(validation, [entry], self.positive, self.comparison.metric)


def _time_order(table: Table, column: str, rows: Ints) -> Ints:
    name = table.column_name(column)
    values = table.frame[name].iloc[rows]
    if values.dtype.kind not in "iufM":
        # Only year-first dates are sure: 03/04/2021 is two different days.
        values = pd.to_datetime(values.astype(str), format="ISO8601", errors="coerce", utc=True)
    if values.isna().any():
        raise InputError(
            f"Row {rows[values.isna().argmax()] + 1} of {quoted(name)} is not a number or a date "
            "such as 2021-04-03, so the rows cannot be ordered by it. Choose another column, or "
            "sort the file oldest first and use its own order."
        )
    return np.asarray(values.argsort(kind="stable"))
