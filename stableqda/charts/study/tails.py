"""The poster's diagnostic: how heavy the tails are, and who is lost in them."""

import numpy as np

from stableqda.analysis import Comparison, Diagnosis
from stableqda.analysis.measures import BANDS
from stableqda.charts.study.looks import label, labels, model_line, of_shown, shown_classes
from stableqda.live.charts import Axis, Chart, Curve, Plot, Points
from stableqda.live.charts.intervals import tail_index_plot
from stableqda.live.charts.parts import Mark

MOST_FEATURES = 15
_DISTANCE = "Robust distance from the centre"


def tail_index_chart(diagnosis: Diagnosis) -> Chart | None:
    """The heaviest features' indices by class, or None if no index can be estimated."""
    shape = (len(diagnosis.classes), len(diagnosis.features))
    index, low, high = (
        diagnosis.tails[name].to_numpy(float).reshape(shape)
        for name in ("tail_index", "low", "high")
    )
    if np.isnan(index).all():
        return None
    order = np.argsort(np.fmin.reduce(index), kind="stable")[:MOST_FEATURES]
    tails = {
        label(diagnosis.classes[k]): (k, index[k, order], low[k, order], high[k, order])
        for k in shown_classes(diagnosis.counts)
    }
    some = f", the {len(order)} heaviest" if len(order) < shape[1] else ""
    plot = tail_index_plot(labels(diagnosis.features[j] for j in order), tails)
    return Chart(of_shown(f"Tail index by feature{some}", diagnosis.counts), [plot])


def distances_chart(diagnosis: Diagnosis) -> Chart:
    """The QQ plot and the log-log tail plot of each class's distances."""
    qq: list[Mark] = []
    tail: list[Mark] = []
    for k in shown_classes(diagnosis.counts):
        curve, name = diagnosis.curves[k], label(diagnosis.classes[k])
        qq.append(Points(curve.gaussian, curve.observed, name, k, 3))
        tail.append(Points(curve.observed, curve.beyond, name, k, 3))
    largest = diagnosis.curves[diagnosis.counts.argmax()]
    qq.append(Curve(largest.gaussian, largest.gaussian, "Gaussian", "grey", width=1.5))
    tail.append(Curve(largest.gaussian, largest.beyond, "Gaussian", "grey", width=1.5))
    distance = Axis(_DISTANCE, log=True)
    plots = [
        Plot(qq, Axis("Distance if Gaussian"), distance, "Distance QQ plot"),
        Plot(tail, distance, Axis("Share of rows beyond", log=True), "Log-log tail plot"),
    ]
    return Chart(of_shown("How far the rows lie from their class", diagnosis.counts), plots, 2)


def bands_chart(comparison: Comparison, names: list[str]) -> Chart:
    totals, data, marks = comparison.marker().band_total, comparison.data, list[Mark]()
    for position, name in enumerate(names):
        correct, (_, dash) = comparison.results[name].band_correct, model_line(position)
        marks.append(Curve([], [], name, "grey", dash, 2))
        for k in shown_classes(data.counts):
            at = np.flatnonzero(totals[k])
            recall = correct[k, at] / totals[k, at]
            marks += [
                Curve(at, recall, "", k, dash, 2),
                Points(at, recall, label(data.classes[k]), k),
            ]
    across = Axis(
        "Distance from the row's own class", (-0.5, len(BANDS) - 0.5), ticks=list(enumerate(BANDS))
    )
    plot = Plot(marks, across, Axis("Recall", (-0.03, 1.03), percent=True))
    return Chart(of_shown("Recall by distance band", data.counts), [plot])
