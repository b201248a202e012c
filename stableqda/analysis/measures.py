"""The five measures of the comparison, and everything else that is counted on held-out rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stableqda.analysis.intervals import Measure, mean_measure, row_groups
from stableqda.core.arrays import Floats, Ints
from stableqda.core.memo import memo
from stableqda.core.metrics.ranking import confusion, pr_auc_influence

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
    "log_loss": Metric("Log loss", "lowest", False),
    "tail_recall": Metric("Tail recall", "highest", True),
}


def usual_metric(counts: Ints, positive: int) -> str:
    """Error, unless never naming a rare class of interest would score well on it."""
    return "pr_auc" if counts[positive] / counts.sum() < 2 * RARE / len(counts) else "error"


class Predictions(NamedTuple):
    """For each held-out row: the class, the log-odds of the class of interest, the log loss."""

    predicted: Ints
    odds: Floats
    losses: Floats


@dataclass(frozen=True, eq=False)
class Result:
    """One model's held-out record. `band_correct` is by class and distance band."""

    measures: dict[str, Measure]
    confusion: Ints
    band_correct: Ints

    @property
    def tail_correct(self) -> Ints:
        return self.band_correct[:, FIRST_TAIL_BAND:].sum(axis=1)


def distance_bands(distances: Floats, codes: Ints) -> Ints:
    """Each row's position in BANDS. The last two bands together are `tails.tail_rows`."""
    bands = np.zeros(len(codes), dtype=np.intp)
    for code in np.flatnonzero(np.bincount(codes)):
        index = np.flatnonzero(codes == code)
        outward = index[np.argsort(distances[index])]
        for band, beyond in enumerate(BANDS.values()):
            bands[outward[-int(np.ceil(beyond * len(index) * (1 - 1e-12))) :]] = band
    return bands


class Marker:
    """Marks predictions against the held-out rows' true classes."""

    def __init__(
        self, codes: Ints, bands: Ints, n_classes: int, positive: int, time_ordered: bool
    ) -> None:
        self.codes, self.n_classes, self.truth = codes, n_classes, codes == positive
        self._groups = row_groups(len(codes), time_ordered)
        self._cells = codes * len(BANDS) + bands
        self._tail_strata = np.where(bands >= FIRST_TAIL_BAND, codes, -1)
        self.band_total = self._by_band(self._cells)
        self.tail_total = self.band_total[:, FIRST_TAIL_BAND:].sum(axis=1)
        self.base_rate = float(self.truth.mean())

    def mark(self, predictions: Predictions) -> Result:
        correct = predictions.predicted == self.codes
        hits, groups = correct.astype(float), self._groups
        area, influence = pr_auc_influence(self.truth, predictions.odds)
        tail = mean_measure(hits, groups, self._tail_strata)
        measures = {
            "error": mean_measure(1 - hits, groups),
            "balanced_accuracy": mean_measure(hits, groups, self.codes),
            "pr_auc": Measure(area, np.bincount(groups, influence).astype(float)),
            "log_loss": mean_measure(predictions.losses, groups),
            "tail_recall": tail if self.tail_total.any() else tail._replace(value=np.nan),
        }
        counts = confusion(self.codes, predictions.predicted, self.n_classes)
        return Result(measures, counts, self._by_band(self._cells[correct]))

    @memo
    def blind(self) -> Result:
        """The record of ignoring the features, and knowing only the classes' shares."""
        n, shares = len(self.codes), np.bincount(self.codes) / len(self.codes)
        commonest = np.full(n, shares.argmax())
        return self.mark(Predictions(commonest, np.zeros(n), -np.log(shares[self.codes])))

    def _by_band(self, cells: Ints) -> Ints:
        return np.bincount(cells, minlength=self.n_classes * len(BANDS)).reshape(-1, len(BANDS))
