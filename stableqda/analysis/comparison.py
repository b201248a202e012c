"""Compare models by cross-validation. The page, Python and the command all run this."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stableqda.analysis.cross_validation import CrossValidation, FoldModel
from stableqda.analysis.entries import Entry, as_entries, standard_entries
from stableqda.analysis.intervals import Difference, Measure, row_groups
from stableqda.analysis.labels import class_position, labelled_rows
from stableqda.analysis.measures import (
    METRICS,
    RANKING_METRICS,
    Marker,
    Predictions,
    Result,
    usual_metric,
)
from stableqda.analysis.plan import Plan
from stableqda.analysis.remarks import remark_on
from stableqda.analysis.remote import row_bands
from stableqda.core.holdout.copies import copy_groups
from stableqda.core.holdout.folds import joined_groups
from stableqda.core.holdout.neighbours import neighbour_blocks
from stableqda.core.memo import memo
from stableqda.core.model import Model, class_priors
from stableqda.core.spec import Spec
from stableqda.core.stopping import stop_if_unwanted
from stableqda.errors import InputError
from stableqda.tables.phrases import quoted
from stableqda.threads import serial_blas

VALUES_AT_ONCE = 1_000_000


class Comparison:
    """Fills in as `steps()` is run: `results` by entry name, or a reason in `refusals`.

    Both are replaced, never changed, so that another thread can read them meanwhile.
    """

    def __init__(
        self,
        validation: CrossValidation,
        entries: Sequence[Entry],
        positive: object = None,
        metric: str | None = None,
    ) -> None:
        self.validation, self.data = validation, validation.data
        self.plan, self.folds = validation.plan, validation.folds
        self.positive = class_position(self.data, positive)
        self.metric = self._checked_metric(metric)
        self.entries = {entry.name: entry for entry in entries}
        self.listed = [entry.name for entry in entries if entry.listed]
        for entry in entries:
            class_priors(Spec(priors=entry.priors), self.data.shares)
        self.results: dict[str, Result] = {}
        self.refusals: dict[str, str] = {}

    @property
    def pending(self) -> list[str]:
        return [name for name in self.entries if name not in self.results | self.refusals]

    def adopt(self, other: "Comparison") -> None:
        """Take over the fits of `other`, and its results too where they would be the same."""
        found = other.results  # first, since it may still be running: a result needs its fit
        self.validation.adopt(other.validation, [each.model for each in self.entries.values()])
        if (other.data, other.plan, other.positive) == (self.data, self.plan, self.positive):
            known = {(e.model, e.priors): name for name, e in other.entries.items()}
            same = {name: known.get((e.model, e.priors)) for name, e in self.entries.items()}
            self.results |= {name: found[old] for name, old in same.items() if old in found}

    def steps(self) -> Iterator[tuple[float, str]]:
        """Do the work in short steps, yielding the share done and what is being fitted."""
        by_stage = sorted(self.entries.values(), key=lambda entry: entry.stage)
        stages = [list(stage) for _, stage in groupby(by_stage, lambda entry: entry.stage)]
        for number, stage in enumerate(stages):
            waiting = [entry for entry in stage if entry.name in self.pending]
            more = sum(entry.listed for entry in waiting[1:])
            what = stage[0].name + (f" and {more} more" if more else "")
            for fold in self.validation.fit([entry.model for entry in waiting]):
                done = (number + fold / self.folds.count) / len(stages)
                yield done, f"{what}, fold {fold + 1} of {self.folds.count}"
            for entry in waiting:
                yield (number + 1 - 0.5 / self.folds.count) / len(stages), what
                self._settle(entry)

    def run(self) -> "Comparison":
        with serial_blas:
            for _ in self.steps():
                pass
        return self

    @memo
    def marker(self) -> Marker:
        data, rows = self.data, self.folds.rows
        own = None if data.groups is None else data.groups[rows]
        groups = row_groups(len(rows), self.plan.time_ordered, own)
        codes, bands, n_classes = data.codes[rows], row_bands(data)[rows], len(data.classes)
        return Marker(codes, bands, groups, n_classes, self.positive, clustered=own is not None)

    def predictions(self, name: str) -> Predictions:
        """For the held-out rows, `folds.rows`, in the table's order."""
        return self.results[name].predictions

    def interval(self, name: str) -> Difference:
        """A model's score by the deciding measure, with its 95% interval."""
        return self.marker().interval(self.metric, self.results[name].measures[self.metric])

    def fitted(self, name: str) -> list[Any]:
        """The entry's model in each fold."""
        return [each.fitted for each in self.validation.fits[self.entries[name].model].models]

    def choices(self, name: str) -> Counter[Spec]:
        """The settings that the entry ended with, and in how many folds."""
        return Counter(each.spec for each in self.fitted(name) if isinstance(each, Model))

    def remark(self, name: str) -> str:
        """Why a row is empty, or what a row that chooses for itself chose."""
        return self.refusals.get(name) or remark_on(self.entries[name], self.fitted(name))

    def ranking(self) -> list[str]:
        """The finished entries that are listed, best first."""
        results, sign = self.results, METRICS[self.metric].sign
        finished = [name for name in self.listed if name in results]
        return sorted(finished, key=lambda name: -sign * results[name].measures[self.metric].value)

    def table(self) -> pd.DataFrame:
        """One row a model, best first, with each metric and a remark."""
        names, refused = self.ranking(), [name for name in self.listed if name in self.refusals]
        rows = {n: {k: m.value for k, m in self.results[n].measures.items()} for n in names}
        index = pd.Index([*names, *refused], name="model")
        table = pd.DataFrame(rows.values(), pd.Index(names), list(METRICS), float).reindex(index)
        return table.assign(remark=[self.remark(name) for name in index])

    def _checked_metric(self, metric: str | None) -> str:
        scored = self.data.codes[self.folds.rows] == self.positive
        can_rank = scored.any() and not scored.all()
        if metric is None:
            return usual_metric(self.data.counts, self.positive) if can_rank else "error"
        if metric not in METRICS:
            raise InputError(f"The metric must be one of {', '.join(METRICS)}, not '{metric}'.")
        if metric in RANKING_METRICS and not can_rank:
            raise InputError(
                f"{'Every' if scored.any() else 'No'} held-out row is of class "
                f"{quoted(str(self.data.classes[self.positive]))}, so it has no "
                f"{METRICS[metric].name}. Choose another class of interest or another metric."
            )
        if metric == "tail_recall" and not self.data.numeric.size:
            raise InputError("Categories have no tails, so no tail recall. Choose another metric.")
        return metric

    def _settle(self, entry: Entry) -> None:
        try:
            self.results = self.results | {entry.name: self._result(entry)}
        except InputError as error:
            self.refusals = self.refusals | {entry.name: str(error)}

    def _result(self, entry: Entry) -> Result:
        if entry.model in self.validation.refusals:
            raise InputError(self.validation.refusals[entry.model])
        if self.metric == "log_loss" and not entry.has_probabilities:
            raise InputError("It gives no probabilities, so it has no log loss.")
        data, marker = self.data, self.marker()
        predictions = Predictions.empty(len(marker.codes), len(data.classes))
        size = max(1, VALUES_AT_ONCE // max(len(data.classes), data.X.shape[1]))
        for fold, (_, held) in enumerate(self.folds.splits):
            model = Contender(self, entry.name).in_fold(fold)
            for rows in np.split(held, range(size, len(held), size)):
                stop_if_unwanted()
                at = self.folds.rows.searchsorted(rows)
                predictions.fill(at, model.scores(data.X[rows]), data.codes[rows], self.positive)
        result = marker.mark(predictions)
        if not entry.has_probabilities:
            result.measures["log_loss"] = Measure(np.nan, result.measures["log_loss"].parts)
        return result


class Contender(NamedTuple):
    """One finished model of a comparison."""

    comparison: Comparison
    name: str

    @property
    def entry(self) -> Entry:
        return self.comparison.entries[self.name]

    @property
    def predictions(self) -> Predictions:
        return self.comparison.predictions(self.name)

    def in_fold(self, fold: int) -> FoldModel:
        return FoldModel(self.comparison.validation.fits[self.entry.model], fold, self.entry.priors)

    def for_row(self, row: int) -> FoldModel:
        """The model that held the row out or, if none did, the last fold's."""
        folds = self.comparison.folds
        return self.in_fold(int(folds.number[row]) % folds.count)


def compare(
    X: ArrayLike,
    y: ArrayLike,
    entries: Iterable[Any] | Mapping[str, Any] | None = None,
    plan: Plan | None = None,
    positive: object = None,
    metric: str | None = None,
    groups: ArrayLike | None = None,
) -> Comparison:
    """Cross-validate models on the same folds, and return the finished comparison.

    Parameters
    ----------
    X, y : the rows and their labels. A DataFrame may hold categories and gaps.
    entries : `Entry`s or scikit-learn classifiers, in a list or by name. By default the seven.
    positive : the label of the class of interest; by default the rarest.
    metric : what ranks the models; by default error, or PR-AUC if that class is rare.
    groups : rows that share one are held out together. By default those are copies of a row, and
        blocks of rows if neighbours are alike; `range(len(y))` holds out single rows.
    """
    data, plan = labelled_rows(X, y, groups), plan or Plan()
    if groups is None and not plan.time_ordered:
        found = (find(data.X, data.codes) for find in (copy_groups, neighbour_blocks))
        data = replace(data, groups=joined_groups(*found))
    elif data.groups is not None and len(np.unique(data.groups)) == len(data):
        data = replace(data, groups=None)
    chosen = standard_entries() if entries is None else as_entries(entries)
    return Comparison(CrossValidation(data, plan), chosen, positive, metric).run()
