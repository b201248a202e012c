"""Can the classes be told apart: their picture, and each model's score."""

from typing import Any

import numpy as np
import pandas as pd
from contourpy import contour_generator
from scipy.special import expit

from stableqda.analysis import Comparison, Conclusion
from stableqda.analysis.measures import METRICS
from stableqda.analysis.picture import FlatView
from stableqda.charts.study.looks import (
    label,
    measure_axis,
    model_line,
    of_shown,
    shown_classes,
)
from stableqda.charts.text import shortened
from stableqda.core.arrays import Floats
from stableqda.core.labelled import LabelledRows
from stableqda.core.metrics.ranking import ranking_curve, reliability
from stableqda.live.charts import Area, Axis, Chart, Curve, Handle, Label, Plot, Points, Rule
from stableqda.live.charts.intervals import interval_plot
from stableqda.live.charts.parts import Mark
from stableqda.tables.phrases import counted

_UNIT = (-0.02, 1.02)


def picture_chart(
    picture: FlatView, data: LabelledRows, positive: int, row: int | None = None, title: str = ""
) -> Chart:
    """The rows over the classes' regions. With `row`, a grip marks it and can choose another."""
    wanted = [positive] if row is None else [positive, int(data.codes[row])]
    shown, xs, ys = shown_classes(data.counts, *wanted), picture.xs, picture.ys
    shades: list[Mark] = []
    lines: list[Mark] = []
    for k, margin in enumerate(picture.margins):
        contours = contour_generator(
            xs, ys, margin, line_type="ChunkCombinedNan", fill_type="ChunkCombinedOffset"
        )
        if (edge := contours.lines(0)[0][0]) is not None:
            lines.append(Curve(edge[:, 0], edge[:, 1], width=1.5, opacity=0.8))
        filled: Any = contours.filled(0, np.inf)
        (points,), (offsets,) = filled
        if points is not None and k in shown:
            x, y = _one_outline(points, offsets).T
            shades.append(Area(x, y, colour=k, base=ys[0], opacity=0.1))
    x, y = _within_frame(picture).T
    radius = 3.6 if len(x) < 400 else 2.6
    sizes = np.bincount(picture.codes, minlength=len(data.classes))
    dots: list[Mark] = [
        Points(x[own], y[own], label(data.classes[k]), k, radius, 0.65)
        for k in sorted(shown, key=lambda k: -sizes[k] if len(shown) <= 3 else k)
        if (own := picture.codes == k).any()
    ]
    if (others := ~np.isin(picture.codes, shown)).any():
        dots.insert(0, Points(x[others], y[others], "Other classes", "grey", 2, 0.4))
    marks = [*shades, *dots, *lines]
    if row is not None:
        rows = picture.rows
        if row not in rows:  # a gap leaves it no place, so its grip lies off the plot
            rows, x, y = (
                np.append(rows, row),
                np.append(x, 3 * xs[0] - 2 * xs[-1]),
                np.append(y, y[0]),
            )
        marks.append(Handle("row", row, rows, x, y))
    across = Axis(shortened(picture.names[0], 44), (xs[0], xs[-1]))
    up = Axis(shortened(picture.names[1], 44), (ys[0], ys[-1]), ticks=() if picture.flat else None)
    return Chart(of_shown(title or "The classes", data.counts), [Plot(marks, across, up)])


def picture_caption(picture: FlatView) -> str:
    beyond = int((_within_frame(picture) != picture.points).any(axis=1).sum())
    edge = f" On its edge: {counted(beyond, 'row')} from farther out." if beyond else ""
    return picture.caption + edge


def _within_frame(picture: FlatView) -> Floats:
    """A row beyond the frame is drawn on its edge, so that no far row goes unseen."""
    xs, ys = picture.xs, picture.ys
    return np.clip(picture.points, (xs[0], ys[0]), (xs[-1], ys[-1]))


def _one_outline(points: Floats, offsets: np.ndarray) -> Floats:
    """Closed rings as one path, which returns to its start after each and so encloses no more."""
    rings = np.split(points, offsets[1:-1])
    return np.concatenate([part for ring in rings for part in (ring, points[:1])])


def scores_chart(comparison: Comparison, verdict: Conclusion | None, names: list[str]) -> Chart:
    """Each model's own score with its interval. A row still to come keeps its place."""
    metric, found = METRICS[comparison.metric], verdict.intervals if verdict else {}
    figures = np.array([found.get(name, (np.nan,) * 3) for name in names], dtype=float).T
    blind, known = verdict.blind.value if verdict else np.nan, figures[np.isfinite(figures)]
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
    # A baseline far from every model would squeeze their intervals into a corner.
    is_near = max(low - blind, blind - high) <= 1.5 * (high - low) or low == high
    if is_near:
        low, high = min(low, blind), max(high, blind)
    room = 0.1 * (high - low) or 0.05
    across = measure_axis(comparison.metric)._replace(limits=(low - room, high + room))
    key = f"Ignoring the features: {metric.show(blind)}{'' if is_near else ', off the scale'}"
    rule = Rule(x=blind, name=key) if verdict else None
    value, lower, upper = figures
    plot = interval_plot(
        names, value, lower, upper, across, [verdict.best, *verdict.tied] if verdict else [], rule
    )
    tied = verdict and verdict.tied
    words: list[Mark] = [Points([], [], "Best, or within chance", "accent")] if tied else []
    for row, name in enumerate(names):
        if name in found:
            words.append(Label(value[row], row - 0.33, metric.show(value[row])))
        else:
            fate = "could not be fitted" if name in comparison.refusals else "to come"
            words.append(Label((low + high) / 2, row, fate, "grey"))
    plot = plot._replace(
        marks=[*plot.marks, *words],
        up=plot.up._replace(
            limits=(len(names) - 0.6, -0.65), strong=[verdict.best] if verdict else []
        ),
    )
    return Chart("Held-out scores, with 95% intervals", [plot])


def gaps_chart(verdict: Conclusion, key: str) -> Chart:
    """Each model's gap to the best row on one measure, with its paired interval."""
    gaps, metric = verdict.gaps[key], METRICS[key]
    figures = np.array(list(gaps.values())).T * (100 if metric.percent else 1)
    unit, better = (
        (", in points" if metric.percent else ""),
        "higher" if metric.sign > 0 else "lower",
    )
    close = [name for name, gap in gaps.items() if not gap.is_clear]
    across, zero = Axis(f"Difference{unit} ({better} is better)"), Rule(x=0, dash="solid", width=1)
    value, lower, upper = figures
    plot = interval_plot(list(gaps), value, lower, upper, across, close, zero)
    return Chart(f"{metric.name} against the best row; bold is within chance", [plot])


def curves_chart(comparison: Comparison, names: list[str]) -> Chart:
    """Precision-recall, ROC and reliability, for the class of interest against the rest."""
    marker = comparison.marker()
    base = f"Base rate: {marker.base_rate:.3g}"
    pr: list[Mark] = [Rule(y=marker.base_rate, name=base, colour="grey", dash="solid", width=1)]
    roc: list[Mark] = [Curve([0, 1], [0, 1], "Chance", "grey", width=1)]
    honest: list[Mark] = [Curve([0, 1], [0, 1], "Perfect", "grey", width=1)]
    for position, name in enumerate(names):
        odds, look = comparison.predictions(name).odds, (*model_line(position), 2)
        curve, bins = ranking_curve(marker.truth, odds), reliability(marker.truth, expit(odds))
        area = comparison.results[name].measures["pr_auc"].value
        alarms, recall = np.r_[0, curve.false_alarm_rate], np.r_[0, curve.recall]
        off = f"{name}: off by {bins.calibration_error:.3f}"
        pr.append(Curve(curve.recall, curve.precision, f"{name}: {area:.3f}", *look))
        roc.append(Curve(alarms, recall, f"{name}: {curve.roc_auc:.3f}", *look))
        honest.append(Curve(bins.stated, bins.observed, off, *look))
    plots = [
        Plot(pr, Axis("Recall", _UNIT), Axis("Precision", _UNIT), "Precision and recall"),
        Plot(roc, Axis("False alarm rate", _UNIT), Axis("Recall", _UNIT), "ROC"),
        Plot(honest, Axis("Stated probability", _UNIT), Axis("Observed", _UNIT), "Reliability"),
    ]
    name = label(comparison.data.classes[comparison.positive])
    return Chart(f'"{name}" against the rest, with the area under each curve', plots, 3)


def regularization_chart(table: pd.DataFrame, key: str, pooling: float | None) -> Chart:
    """From `RegularizationCurve.table`. `pooling` is where the page's model stands, if anywhere."""
    marks: list[Mark] = []
    for position, (shrinkage, line) in enumerate(table.groupby("shrinkage")):
        if position == 0:
            known = line.dropna()
            marks.append(Area(known["pooling"], known["high"], "", "accent", known["low"], 0.12))
        look = model_line(position)
        marks.append(Curve(line["pooling"], line["value"], f"Shrinkage {shrinkage:g}", *look, 2))
    if pooling is not None:
        marks.append(Rule(x=pooling, colour="accent", dash="solid", width=1))
    values = table["value"].dropna()
    room = 0.25 * (values.max() - values.min()) or 0.01
    limits = (values.min() - room, values.max() + room) if len(values) else None
    across = Axis("Pooling (0 is QDA, 1 is LDA)", _UNIT)
    up = measure_axis(key, METRICS[key].name)._replace(limits=limits)
    return Chart("On held-out rows, over pooling and shrinkage", [Plot(marks, across, up)])
