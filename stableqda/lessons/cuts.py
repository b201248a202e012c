"""What a threshold on one class's posterior does: the confusion matrix and the ROC curve."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.metrics.ranking import confusion, ranking_curve
from stableqda.live.charts import Axis, Curve, Handle, Plot, TextTable
from stableqda.live.charts.parts import Mark


class Ranked(NamedTuple):
    """Rows with their posteriors of the class of interest. `truth` marks that class's own."""

    truth: Bools
    chances: Floats

    def counts(self, threshold: float) -> Ints:
        """As in the book: the predicted class down, and the true class across."""
        flagged = self.chances > threshold
        return confusion(flagged.astype(np.intp), self.truth.astype(np.intp), 2)

    def rates(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """At each threshold, the share flagged of the other rows, and of the class's own."""
        others, own = np.sort(self.chances[~self.truth]), np.sort(self.chances[self.truth])
        return (
            1 - others.searchsorted(thresholds, "right") / len(others),
            1 - own.searchsorted(thresholds, "right") / len(own),
        )

    def errors(self, thresholds: Floats) -> Floats:
        false_alarms, found = self.rates(thresholds)
        share = self.truth.mean()
        return (1 - share) * false_alarms + share * (1 - found)


def confusion_table(counts: Ints, names: Sequence[str], title: str) -> TextTable:
    """The two kinds of error are in bold."""
    rows = [["", *(f"Truly {name}" for name in names)]]
    rows += [
        [f"Called {name}", *(f"{count:,}" for count in row)]
        for name, row in zip(names, counts, strict=True)
    ]
    return TextTable(rows, title, strong=((1, 2), (2, 1)))


def roc_plot(ranked: Ranked, threshold: float, stops: Floats) -> Plot:
    """Its grip sets the control "threshold" to one of the `stops`."""
    curve = ranking_curve(ranked.truth, ranked.chances, most_points=200)
    marks: list[Mark] = [
        Curve([0, 1], [0, 1], colour="grey", dash="dot", width=1.5),
        Curve(np.r_[0, curve.false_alarm_rate], np.r_[0, curve.recall]),
        Handle("threshold", threshold, stops, *ranked.rates(stops)),
    ]
    axis = Axis(limits=(-0.05, 1.05), percent=True)
    across, up = axis._replace(title="False alarms"), axis._replace(title="Sensitivity")
    return Plot(marks, across, up, f"ROC curve, area {curve.roc_auc:.2f}")
