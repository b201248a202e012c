"""Compare models by cross-validation. The page, Python and the command all run this."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stableqda.analysis.cross_validation import CrossValidation
from stableqda.analysis.entries import Aim, Entry, describe, standard_entries
from stableqda.analysis.labelled import Labelled
from stableqda.analysis.measures import (
    METRICS,
    Marker,
    Predictions,
    Result,
    distance_bands,
    usual_metric,
)
from stableqda.analysis.plan import Plan
from stableqda.core.memo import memo
from stableqda.core.metrics.ranking import row_losses
from stableqda.core.model import class_priors
from stableqda.core.posteriors import log_odds
from stableqda.core.spec import Spec
from stableqda.errors import InputError
from stableqda.threads import serial_blas

REMEMBERED_ROWS = 2_000_000  # over all models, of the predictions that curves and alerts ask for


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
        self.positive = self.data.position(positive)
        scored = np.bincount(self.data.codes[self.folds.rows], minlength=len(self.data.counts))
        usual = usual_metric(self.data.counts, self.positive) if scored[self.positive] else "error"
        self.metric = metric or usual
        if self.metric not in METRICS:
            raise InputError(f"The metric must be one of {', '.join(METRICS)}, not '{metric}'.")
        if self.metric == "pr_auc" and not scored[self.positive]:
            raise InputError(
                f"No held-out row is of class '{self.data.classes[self.positive]}', so it has no "
                "PR-AUC. Choose another class of interest or another metric."
            )
        aim = Aim(self.metric, self.positive if self.metric == "pr_auc" else 0)
        aimed = (replace(e, model=aim) if isinstance(e.model, Aim) else e for e in entries)
        self.entries = {entry.name: entry for entry in aimed}
        for entry in entries:
            class_priors(Spec(priors=entry.priors), self.data.counts / len(self.data.codes))
        self.results: dict[str, Result] = {}
        self.refusals: dict[str, str] = {}
        self._recent: dict[str, Predictions] = {}

    @property
    def pending(self) -> list[str]:
        return [name for name in self.entries if name not in self.results | self.refusals]

    def steps(self) -> Iterator[tuple[float, str]]:
        """Do the work in short steps, yielding the share done and what is being fitted."""
        by_stage = sorted(self.entries.values(), key=lambda entry: entry.stage)
        stages = [list(stage) for _, stage in groupby(by_stage, lambda entry: entry.stage)]
        for number, stage in enumerate(stages):
            if stage[0].name not in self.pending:
                continue
            what = stage[0].name + (f" and {len(stage) - 1} more" if len(stage) > 1 else "")
            done = number / len(stages)
            yield done, what
            for fold in self.validation.fit([entry.model for entry in stage]):
                done = (number + (fold + 0.5) / self.folds.count) / len(stages)
                yield done, f"{what}, fold {fold + 1} of {self.folds.count}"
            reasons = {e.name: self.validation.refusals.get(e.model) for e in stage}
            results: dict[str, Result] = {}
            for _, sharing in groupby((e for e in stage if not reasons[e.name]), _estimate):
                names = [entry.name for entry in sharing]
                results.update(
                    zip(names, map(self.marker().mark, self._predict(names)), strict=True)
                )
                yield done, what
            self.results = self.results | results
            self.refusals = self.refusals | {name: why for name, why in reasons.items() if why}

    def run(self) -> "Comparison":
        with serial_blas:
            for _ in self.steps():
                pass
        return self

    @memo
    def marker(self) -> Marker:
        data, rows = self.data, self.folds.rows
        bands = distance_bands(data.remoteness(), data.codes)[rows]
        ordered = self.plan.time_ordered
        return Marker(data.codes[rows], bands, len(data.classes), self.positive, ordered)

    def predictions(self, name: str) -> Predictions:
        """For the held-out rows, `folds.rows`, in the table's order."""
        found = self._recent.get(name) or self._predict([name])[0]
        room = max(1, REMEMBERED_ROWS // len(self.folds.rows) - 1)
        others = [(key, each) for key, each in self._recent.items() if key != name]
        self._recent = dict([*others[-room:], (name, found)])
        return found

    def choices(self, name: str) -> Counter[Spec]:
        """The settings that the entry ended with, and in how many folds."""
        fits = self.validation.fits[self.entries[name].model]
        return Counter(fit.spec for fit in fits if fit.spec is not None)

    def remark(self, name: str) -> str:
        """Why a row is empty, or what a row that chooses for itself chose."""
        if name in self.refusals:
            return self.refusals[name]
        model = self.entries[name].model
        for spec, folds in self.choices(name).most_common(1):
            if spec != model:
                what = f"Chose {spec.estimator}"
                if not isinstance(model, Spec):
                    what = f"DiscriminantCV chose {describe(spec)}"
                return f"{what} in {folds} of {self.folds.count} folds."
        return ""

    def ranking(self) -> list[str]:
        """The finished entries, best first."""
        results, sign = self.results, METRICS[self.metric].sign
        finished = [name for name in self.entries if name in results]
        return sorted(finished, key=lambda name: -sign * results[name].measures[self.metric].value)

    def table(self) -> pd.DataFrame:
        """One row a model, best first, with each metric and a remark."""
        names = self.ranking()
        rows = {n: {k: m.value for k, m in self.results[n].measures.items()} for n in names}
        index = pd.Index([*names, *self.refusals], name="model")
        table = pd.DataFrame(rows.values(), pd.Index(names), list(METRICS), float).reindex(index)
        return table.assign(remark=[self.remark(name) for name in index])

    def _predict(self, names: Sequence[str]) -> list[Predictions]:
        n, codes = len(self.folds.rows), self.marker().codes
        small = np.min_scalar_type(len(self.data.classes))
        found = [Predictions(np.empty(n, small), np.empty(n), np.empty(n)) for _ in names]
        priors = [self.entries[name].priors for name in names]
        for at, blocks in self.validation.scores(
            [self.entries[name].model for name in names], priors
        ):
            for each, scores in zip(found, blocks, strict=True):
                each.predicted[at] = scores.argmax(axis=1)
                each.odds[at] = log_odds(scores, self.positive)
                each.losses[at] = row_losses(scores, codes[at])
        return found


def _estimate(entry: Entry) -> object:
    """Neighbours with the same estimate are scored together, and share their distances."""
    spec = entry.model
    return (spec.estimator, spec.pooling, spec.shrinkage) if isinstance(spec, Spec) else spec


def compare(
    X: ArrayLike,
    y: ArrayLike,
    entries: Sequence[Entry] | None = None,
    plan: Plan | None = None,
    positive: object = None,
    metric: str | None = None,
) -> Comparison:
    """Cross-validate `entries` (by default all the standard ones) and return the finished result.

    `positive` is the label of the class of interest, by default the rarest. `metric` ranks the
    models: by default error, or PR-AUC if that class is rare.
    """
    validation = CrossValidation(Labelled(X, y), plan or Plan())
    return Comparison(validation, entries or standard_entries(), positive, metric).run()
