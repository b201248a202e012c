"""Plotly figures of a diagnosis and a comparison. Colour means class; line style means model."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from scipy.special import expit

from stableqda.analysis import Comparison, Diagnosis, Verdict
from stableqda.analysis.measures import BANDS, METRICS
from stableqda.charts.text import plotly_text
from stableqda.core.metrics.ranking import ranking_curve, reliability
from stableqda.live.palette import class_colour, class_marker, line_dash

MOST_CLASSES = 12
MOST_FEATURES = 30
_GUIDE = {"color": "rgba(128,128,128,0.6)", "width": 1}
_ACCENT, _MUTED = "#6366f1", "#8b8f99"
_MODEL_COLOURS = (_ACCENT, _MUTED, "#e5484d", "#14a3b0", "#a9824f")  # which no class has


def _figure(title: str, x: str, y: str, height: int = 380) -> go.Figure:
    return go.Figure(
        layout={
            "title": {"text": title, "font": {"size": 15}, "x": 0, "xref": "container"},
            "xaxis": {"title": x, "automargin": True, "zeroline": False},
            "yaxis": {"title": y, "automargin": True, "zeroline": False},
            "height": height,
            "dragmode": False,  # so that a finger on a chart scrolls the page
            "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
            "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        }
    )


def _class_style(k: int, label: object) -> dict[str, object]:
    marker = {"color": class_colour(k), "symbol": class_marker(k), "size": 6}
    return {"name": plotly_text(label), "marker": marker, "showlegend": True}


def _guide(figure: go.Figure, x: Sequence[float], y: Sequence[float], name: str) -> None:
    figure.add_scatter(x=x, y=y, mode="lines", line=_GUIDE, name=name, hoverinfo="skip")


def _named_ticks(names: Sequence[object]) -> dict[str, object]:
    """Positions, not categories, so that names such as 01 or 2020-01 stay as they were typed."""
    texts = [plotly_text(str(name)[:40]) for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": texts}


def _log_axis(values: Sequence[np.ndarray]) -> dict[str, object]:
    """Ticks at 1, 2 and 5 over a short range. Plotly's own would label every digit."""
    logs = np.log10(np.concatenate([[1.0], *values]))
    decades = float(np.ptp(logs))
    step = "D2" if decades < 2.5 else int(decades // 7 + 1)
    return {"type": "log", "dtick": step, "minorloglabels": "complete", "exponentformat": "power"}


def largest_classes(counts: np.ndarray) -> list[int]:
    return sorted(np.argsort(-counts, kind="stable")[:MOST_CLASSES].tolist())


def tail_index_figure(diagnosis: Diagnosis) -> go.Figure:
    """Each feature's index and interval by class; the heaviest features if there are many."""
    shown, shape = largest_classes(diagnosis.counts), (len(diagnosis.classes), -1)
    index, low, high = (
        diagnosis.tails[name].to_numpy().reshape(shape) for name in ("tail_index", "low", "high")
    )
    order = np.argsort(np.fmin.reduce(index), kind="stable")[:MOST_FEATURES]
    some = f": the {len(order)} heaviest" * (len(order) < len(diagnosis.features))
    figure = _figure(f"Tail index by feature{some}", "", "Tail index (2 is Gaussian)")
    for place, k in enumerate(shown):
        y = index[k, order]
        bars = {"array": high[k, order] - y, "arrayminus": y - low[k, order], "width": 0}
        figure.add_scatter(
            x=np.arange(len(order)) + 0.6 * ((place + 0.5) / len(shown) - 0.5),
            y=y,
            error_y=bars | {"color": class_colour(k), "thickness": 1.2},
            mode="markers",
            text=[plotly_text(diagnosis.features[j]) for j in order],
            hovertemplate="%{text}: %{y:.2f}",
            **_class_style(k, diagnosis.classes[k]),
        )
    figure.update_xaxes(_named_ticks([diagnosis.features[j] for j in order]))
    return figure.update_yaxes(range=[0.4, 2.1])


def qq_figure(diagnosis: Diagnosis) -> go.Figure:
    figure = _figure("Distance QQ plot", "Distance if Gaussian", "Robust distance from the centre")
    for k in largest_classes(diagnosis.counts):
        curve, style = diagnosis.curves[k], _class_style(k, diagnosis.classes[k])
        figure.add_scatter(x=curve.gaussian, y=curve.observed, mode="markers", **style)
    ends = np.concatenate([curve.gaussian for curve in diagnosis.curves])
    if ends.size:
        diagonal = np.linspace(ends.min(), ends.max(), 50).tolist()
        _guide(figure, diagonal, diagonal, "Gaussian")
    return figure.update_yaxes(_log_axis([curve.observed for curve in diagnosis.curves]))


def tail_figure(diagnosis: Diagnosis) -> go.Figure:
    figure = _figure("Log-log tail plot", "Robust distance from the centre", "Share of rows beyond")
    for k in largest_classes(diagnosis.counts):
        curve, style = diagnosis.curves[k], _class_style(k, diagnosis.classes[k])
        figure.add_scatter(x=curve.observed, y=curve.beyond, mode="markers", **style)
    largest = diagnosis.curves[diagnosis.counts.argmax()]
    _guide(figure, largest.gaussian.tolist(), largest.beyond.tolist(), "Gaussian")
    figure.update_xaxes(_log_axis([curve.observed for curve in diagnosis.curves]))
    return figure.update_yaxes(_log_axis([largest.beyond]))


def gaps_figure(verdict: Verdict, key: str) -> go.Figure:
    """Each model's gap to the best row on one metric, with its paired interval."""
    gaps, metric = verdict.gaps[key], METRICS[key]
    value, low, high = np.array(list(gaps.values())).T * (100 if metric.percent else 1)
    better = "higher" if metric.sign > 0 else "lower"
    axis = f"Difference{', in points' * metric.percent} ({better} is better)"
    figure = _figure(f"{metric.name} against the best row", axis, "", 110 + 21 * len(gaps))
    clear = np.array([gap.is_clear for gap in gaps.values()])
    for rows, name, colour, symbol in (
        (~clear, "Within chance", _ACCENT, "circle"),
        (clear, "Clearly different", _MUTED, "circle-open"),
    ):
        bars = {"array": (high - value)[rows], "arrayminus": (value - low)[rows], "width": 0}
        figure.add_scatter(
            x=value[rows],
            y=np.flatnonzero(rows),
            error_x=bars,
            mode="markers",
            name=name,
            marker={"color": colour, "symbol": symbol, "size": 8},
            hovertemplate="%{x:+.4g}<extra></extra>",
        )
    figure.update_yaxes(_named_ticks(list(gaps)), range=[len(gaps) - 0.4, -0.6])
    return figure.update_xaxes(zeroline=True, zerolinecolor=_GUIDE["color"])


def curve_figures(comparison: Comparison, names: Sequence[str]) -> list[go.Figure]:
    """Precision-recall, ROC and reliability, for the class of interest against the rest."""
    marker = comparison.marker()
    pr = _figure("Precision and recall", "Recall", "Precision")
    roc = _figure("ROC", "False alarm rate", "Recall")
    honest = _figure("Reliability", "Stated probability", "Observed share")
    for position, name in enumerate(names):
        odds = comparison.predictions(name).odds
        curve, bins = ranking_curve(marker.truth, odds), reliability(marker.truth, expit(odds))
        area = comparison.results[name].measures["pr_auc"].value
        colour = _MODEL_COLOURS[position % len(_MODEL_COLOURS)]
        line = {"color": colour, "dash": line_dash(position), "width": 1.8}
        pr.add_scatter(x=curve.recall, y=curve.precision, line=line, name=f"{name}: {area:.3f}")
        roc.add_scatter(
            x=np.r_[0, curve.false_alarm_rate],
            y=np.r_[0, curve.recall],
            line=line,
            name=f"{name}: {curve.roc_auc:.3f}",
        )
        honest.add_scatter(
            x=bins.stated,
            y=bins.observed,
            line=line,
            name=f"{name}: off by {bins.calibration_error:.3f}",
            text=bins.rows,
            hovertemplate="%{y:.3f} of %{text:,} rows at %{x:.3f}<extra></extra>",
        )
    _guide(pr, [0, 1], [marker.base_rate] * 2, f"Base rate: {marker.base_rate:.3g}")
    _guide(roc, [0, 1], [0, 1], "Chance")
    _guide(honest, [0, 1], [0, 1], "Perfect")
    for figure in (pr, roc, honest):
        figure.update_traces(mode="lines").update_layout(height=330 + 20 * len(names))
        figure.update_xaxes(range=[-0.02, 1.02]).update_yaxes(range=[-0.02, 1.02])
    return [pr, roc, honest]


def confusion_figure(comparison: Comparison, name: str) -> go.Figure:
    """Shaded by the share of each true class, so that a rare class still shows."""
    counts, ticks = comparison.results[name].confusion, _named_ticks(list(comparison.data.classes))
    figure = _figure(name, "Predicted class", "True class", min(600, 220 + 25 * len(counts)))
    figure.add_heatmap(
        z=counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        text=counts,
        texttemplate="%{text:,}" if len(counts) <= MOST_CLASSES else None,
        hovertemplate="%{y} as %{x}: %{text:,} rows, %{z:.1%}<extra></extra>",
        colorscale=[[0, "#eef0ff"], [1, "#4338ca"]],
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=1,
        ygap=1,
    )
    figure.update_yaxes(ticks, autorange="reversed", showgrid=False)
    return figure.update_xaxes(ticks, showgrid=False)


def bands_figure(comparison: Comparison, names: Sequence[str]) -> go.Figure:
    totals = comparison.marker().band_total
    figure = _figure("Recall by distance band", "Distance from the row's own class", "Recall")
    for position, name in enumerate(names):
        correct, dash = comparison.results[name].band_correct, line_dash(position)
        for k in largest_classes(comparison.data.counts):
            at = np.flatnonzero(totals[k])
            figure.add_scatter(
                x=at,
                y=correct[k, at] / totals[k, at],
                text=[f"{name}: {correct[k, b]:,} of {totals[k, b]:,}" for b in at],
                hovertemplate="%{text}",
                mode="lines+markers",
                line={"dash": dash, "width": 1.8},
                legendgroup=str(k),
                **_class_style(k, comparison.data.classes[k]) | {"showlegend": position == 0},
            )
        line = {"color": _MUTED, "dash": dash}
        figure.add_scatter(x=[None], y=[None], mode="lines", line=line, name=name, legendrank=1)
    figure.update_xaxes(_named_ticks(list(BANDS)))
    return figure.update_yaxes(range=[-0.03, 1.03], tickformat=".0%")
