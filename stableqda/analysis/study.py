"""One table under one set of choices: its rows, its diagnosis and its comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from stableqda.analysis.comparison import Comparison, Contender
from stableqda.analysis.cross_validation import CrossValidation
from stableqda.analysis.diagnosis import Diagnosis, diagnose_rows
from stableqda.analysis.entries import Entry, standard_entries
from stableqda.analysis.folds import Folds
from stableqda.analysis.plan import Plan
from stableqda.analysis.settings import Settings
from stableqda.core.arrays import Ints
from stableqda.core.memo import memo
from stableqda.core.spec import Spec
from stableqda.errors import InputError
from stableqda.tables import Table
from stableqda.tables.dataset import Choice, Dataset, prepare, suggest
from stableqda.tables.holding_out import HoldOut, ways_to_hold_out
from stableqda.tables.phrases import named, quoted
from stableqda.tables.reliance import near_perfect_note
from stableqda.threads import serial_blas

_IN_TIME = "Later rows are held out, and each is scored by a model of the rows before it."


class Study:
    """A table's analysis: `run()` it, or go through its `steps()`.

    Whatever still holds of `previous`, an earlier study, is taken over and not redone.

    Attributes
    ----------
    data : the labelled rows, with their groups.
    choice : each column's role.
    ways, way : how the rows can be held out, the default first, and how they are.
    comparison, diagnosis : they fill in as the study is run.
    """

    data: Dataset
    choice: Choice
    ways: list[HoldOut]
    way: HoldOut
    diagnosis: Diagnosis | None

    def __init__(self, table: Table, settings: Settings, previous: "Study | None" = None) -> None:
        self.table, self.settings = table, settings
        same_table = previous is not None and previous.table is table
        if previous and same_table and previous.settings.row_choices == settings.row_choices:
            self.data, self.choice = previous.data, previous.choice
            self.ways, self.way, self.diagnosis = previous.ways, previous.way, previous.diagnosis
        else:
            self._prepare_rows()
        options = (settings.pooling, settings.shrinkage, settings.symmetrize, settings.calibrate)
        entries = standard_entries(*options, settings.priors, settings.grid)
        folds = Folds(self.data, settings.plan, self.way.test)
        validation = CrossValidation(self.data, settings.plan, folds)
        self.comparison = Comparison(validation, entries, settings.positive, settings.metric)
        if previous:
            self.comparison.adopt(previous.comparison)

    @property
    def notes(self) -> list[str]:
        return [*self.data.notes, *self.comparison.folds.notes]

    @property
    def positive(self) -> str:
        return str(self.data.classes[self.comparison.positive])

    @property
    def held_out_sentence(self) -> str:
        """What was held out, and why."""
        if not self.settings.plan.time_ordered:
            return self.way.sentence
        return _IN_TIME if self.way.groups is None else f"{_IN_TIME} {self.way.sentence}"

    @property
    def warning(self) -> str | None:
        """For a near-perfect score, the columns that it rests on."""
        errors = [each.measures["error"].value for each in self.comparison.results.values()]
        return self._near_perfect(min(errors)) if errors else None

    def model(self, name: str | None = None) -> Contender:
        """A finished model of the comparison; by default the best so far."""
        comparison, finished = self.comparison, self.comparison.ranking()
        if name in comparison.refusals:
            raise InputError(f"{name} could not be fitted. {comparison.refusals[name]}")
        if not finished:
            reason = next(iter(comparison.refusals.values()), "None has finished.")
            raise InputError(f"No model could be fitted. {reason}")
        if name is not None and name not in finished:
            raise InputError(
                f"There is no finished model {name!r}. They are: {named(finished, 30)}."
            )
        return Contender(comparison, name or finished[0])

    def density_model(self, model: Contender, column: str) -> Contender | None:
        """`model` if it has class densities of `column`, or else the best one that has."""
        others = [Contender(self.comparison, name) for name in self.comparison.ranking()]
        for each in (model, *others):
            if isinstance(each.entry.model, Spec) and column not in each.comparison.plan.left_out:
                return each
        return None

    def position(self, column: str) -> int:
        if column not in self.data.column_names:
            raise InputError(f"{quoted(column)} is not one of the features.")
        return self.data.column_names.index(column)

    def diagnosed(self) -> Diagnosis:
        self.diagnosis = self.diagnosis or diagnose_rows(self.data)
        return self.diagnosis

    def steps(self) -> Iterator[tuple[float, str]]:
        """The closed-form models, the diagnosis, and then the slower models."""
        comparison = self.comparison
        first = {name for name, entry in comparison.entries.items() if entry.stage == 0}
        for share, what in comparison.steps():
            if self.diagnosis is None and first.isdisjoint(comparison.pending):
                yield share, "the diagnosis"
                self.diagnosed()
            yield share, what
        self.diagnosed()

    def run(self) -> "Study":
        with serial_blas:
            for _ in self.steps():
                pass
        return self

    def what_if(
        self, changed: Entry | Sequence[Entry], plan: Plan, *earlier: Comparison
    ) -> Comparison:
        """Changed models on the same held-out rows, not yet run. It reuses what fits it can."""
        validation = CrossValidation(self.data, plan, self.comparison.folds)
        entries = [changed] if isinstance(changed, Entry) else changed
        comparison = Comparison(validation, entries, self.positive, self.comparison.metric)
        for each in (self.comparison, *earlier):
            comparison.adopt(each)
        return comparison

    @memo
    def _near_perfect(self, error: float) -> str | None:
        return near_perfect_note(self.data, error)

    def _prepare_rows(self) -> None:
        table, settings = self.table, self.settings
        self.choice = suggest(table, settings.label, settings.overrides)
        rows = prepare(
            table, settings.label, settings.features, settings.missing, settings.overrides
        )
        if settings.order_by is not None:
            rows = rows.subset(_time_order(table, settings.order_by, rows.rows))
        self.ways = ways_to_hold_out(table, self.choice, rows)
        self.way = _chosen_way(self.ways, settings)
        self.data, self.diagnosis = replace(rows, groups=self.way.groups), None


def _chosen_way(ways: list[HoldOut], settings: Settings) -> HoldOut:
    """Time order stands in for the default way, but not for a group or split that was named."""
    by_key, key = {way.key: way for way in ways}, settings.hold_out
    named_by_user = any(role in ("group", "split") for _, role in settings.roles)
    if key is None and settings.plan.time_ordered and not named_by_user:
        key = "rows"
    if key is not None and key not in by_key:
        raise InputError(f"This table's rows can be held out by {named(list(by_key), 10)}.")
    return ways[0] if key is None else by_key[key]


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
