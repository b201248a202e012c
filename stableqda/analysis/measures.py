"""The measures of the comparison, and everything else that is counted on held-out rows."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from stableqda.analysis.cuts import likeliest_other
from stableqda.analysis.intervals import (
    MOST_GROUPS,
    Difference,
    Measure,
    mean_measure,
    own_interval,
)
from stableqda.core.arrays import Floats, Ints
from stableqda.core.memo import memo
from stableqda.core.metrics.ranking import (
    confusion,
    pr_auc_influence,
    roc_auc_influence,
    row_losses,
)
from stableqda.core.posteriors import log_odds

RARE = 0.1
# Each class's rows by distance from its centre: the share that lies beyond each band's start.
BANDS = {"Nearest half": 1.0, "50–75%": 0.5, "75–90%": 0.25, "90–97%": 0.1, "Farthest 3%": 0.03}
FIRST_TAIL_BAND = 3


class Metric(NamedTuple):
    name: str
    best: str
    percent: bool

    @property
    def sign(self) -> int:
        return 1 if self.best == "highest" else -1

    @property
    def phrase(self) -> str:
        return self.name if self.name.isupper() else self.name.lower()

    def show(self, value: float) -> str:
        if np.isnan(value):
            return "n/a"
        return f"{value:.{3 if 0 < value < 0.01 else 2}%}" if self.percent else f"{value:.4f}"

    def show_gap(self, value: float, sign: str = "+") -> str:
        """Differences of percentages are in points."""
        shown, digits = (100 * value, 2) if self.percent else (value, 4)
        return f"{shown + 0:{sign}.{digits + (0 < abs(value) < 1e-3)}f}"

    @property
    def unit(self) -> str:
        return " points" if self.percent else ""


METRICS = {
    "error": Metric("Error", "lowest", True),
    "balanced_accuracy": Metric("Balanced accuracy", "highest", True),
    "pr_auc": Metric("PR-AUC", "highest", False),
    "roc_auc": Metric("ROC-AUC", "highest", False),
    "log_loss": Metric("Log loss", "lowest", False),
    "tail_recall": Metric("Tail recall", "highest", True),
}
RANKING_METRICS = ("pr_auc", "roc_auc")


def usual_metric(counts: Ints, positive: int) -> str:
    """Error, unless never naming a rare class of interest would score well on it."""
    return "pr_auc" if counts[positive] / counts.sum() < 2 * RARE / len(counts) else "error"


class Predictions(NamedTuple):
    """For each held-out row, all that the measures and the decision rules need of its scores."""

    predicted: Ints
    odds: Floats  # the log-odds of the class of interest
    losses: Floats
    otherwise: Ints  # the likeliest class but that one

    @classmethod
    def empty(cls, n_rows: int, n_classes: int) -> Self:
        small = np.min_scalar_type(n_classes)
        return cls(*(np.empty(n_rows, kind) for kind in (small, float, float, small)))

    def of_rows(self, at: Ints) -> "Predictions":
        """A copy."""
        return Predictions(self.predicted[at], self.odds[at], self.losses[at], self.otherwise[at])

    def fill(self, at: Ints, scores: Floats, codes: Ints, positive: int) -> None:
        self.predicted[at] = scores.argmax(axis=1)
        self.odds[at] = log_odds(scores, positive).round(12)  # so that equal votes still tie
        self.losses[at] = row_losses(scores, codes)
        self.otherwise[at] = likeliest_other(scores, positive)


@dataclass(frozen=True, eq=False)
class Result:
    """One model's held-out record. `band_correct` is by class and distance band."""

    predictions: Predictions
    measures: dict[str, Measure]
    confusion: Ints
    band_correct: Ints

    @property
    def tail_correct(self) -> Ints:
        return self.band_correct[:, FIRST_TAIL_BAND:].sum(axis=1)


class Marker:
    """Marks predictions against the held-out rows' true classes.

    `bands` has each row's position in BANDS, and `groups` the observation that it is part of.
    `weights`, with a mean of 1, make up for a sample that has too many of the rare classes.
    With `clustered` groups, which may be few, the standard errors get the usual allowance.
    """

    def __init__(
        self,
        codes: Ints,
        bands: Ints,
        groups: Ints,
        n_classes: int,
        positive: int,
        weights: Floats | None = None,
        clustered: bool = False,
    ) -> None:
        self.codes, self.groups, self.truth = codes, groups, codes == positive
        self.n_classes, self.positive = n_classes, positive
        self._bands, self._weights, self._clustered = bands, weights, clustered
        self._cells = codes * len(BANDS) + bands
        self._tail_strata = np.where(bands >= FIRST_TAIL_BAND, codes, -1)
        self.band_total = self._by_band(self._cells)
        self.tail_total = self.band_total[:, FIRST_TAIL_BAND:].sum(axis=1)
        self.base_rate = float(self.truth.mean())

    def of_sample(self, at: Ints) -> "Marker":
        """For these of the held-out rows, weighted so that the classes keep their shares."""
        codes, groups = self.codes[at], np.unique(self.groups[at], return_inverse=True)[1]
        weights = np.bincount(self.codes)[codes] / np.bincount(codes)[codes]
        weights /= weights.mean()
        bands = self._bands[at]
        return Marker(codes, bands, groups, self.n_classes, self.positive, weights, self._clustered)

    def mark(self, predictions: Predictions) -> Result:
        measures = {key: self.measure(key, predictions) for key in METRICS}
        counts = confusion(self.codes, predictions.predicted, self.n_classes)
        correct = self._by_band(self._cells[predictions.predicted == self.codes])
        return Result(predictions, measures, counts, correct)

    def measure(self, key: str, predictions: Predictions) -> Measure:
        value, parts = self._measure(key, predictions)
        allowance = np.sqrt(len(parts) / max(len(parts) - 1, 1)) if self._clustered else 1
        return Measure(value, allowance * parts)

    def _measure(self, key: str, predictions: Predictions) -> Measure:
        weights = 1.0 if self._weights is None else self._weights
        if key in RANKING_METRICS:
            if key == "pr_auc":
                area, influence = pr_auc_influence(self.truth, predictions.odds, self._weights)
            else:
                area, influence = roc_auc_influence(self.truth, predictions.odds, self._weights)
            return Measure(area, np.bincount(self.groups, influence * weights).astype(float))
        if key == "log_loss":
            return mean_measure(predictions.losses * weights, self.groups)
        hits = (predictions.predicted == self.codes).astype(float)
        if key == "error":
            return mean_measure((1 - hits) * weights, self.groups)
        if key == "balanced_accuracy":
            return mean_measure(hits, self.groups, self.codes)
        tail = mean_measure(hits, self.groups, self._tail_strata)
        return tail if self.tail_total.any() else Measure(np.nan, 0 * tail.parts)

    def interval(self, key: str, measure: Measure) -> Difference:
        """One model's own score, with its 95% interval."""
        if key == "log_loss":
            return own_interval(measure)
        by_key = {"tail_recall": self.tail_total.sum()} | dict.fromkeys(
            RANKING_METRICS, self.truth.sum()
        )
        rows = by_key.get(key, len(self.codes))
        groups = len(measure.parts) if len(measure.parts) < MOST_GROUPS else rows
        return own_interval(measure, max(int(min(rows, groups)), 1))

    @memo
    def blind(self) -> Result:
        """The record of ignoring the features, and knowing only the classes' shares."""
        counts = np.bincount(self.codes, minlength=self.n_classes)
        n, commonest = len(self.codes), np.full(len(self.codes), counts.argmax())
        losses = -np.log(counts[self.codes] / n)
        return self.mark(Predictions(commonest, np.zeros(n), losses, commonest))

    def _by_band(self, cells: Ints) -> Ints:
        return np.bincount(cells, minlength=self.n_classes * len(BANDS)).reshape(-1, len(BANDS))
