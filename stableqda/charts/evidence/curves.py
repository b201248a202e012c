"""A line for each method, in a band that is its 95% interval over the seeds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from stableqda.charts.evidence import looks
from stableqda.evidence.claims.calibration import reliability_curves
from stableqda.evidence.summary import by_method, intervals
from stableqda.live.palette import translucent

_AXES: dict[str, dict[str, object]] = {
    "alpha": {"title": "Tail index of the data (2 is Gaussian)"},
    "rows": {"title": "Training rows a class", "type": "log", "tickformat": ","},
    "contamination": {"title": "Training rows contaminated", "ticksuffix": "%"},
}


def error_curves(
    results: pd.DataFrame, x: str, shown: Sequence[str], minus: str | None = None
) -> go.Figure:
    """The error of the `shown` methods or, seed by seed, its excess over the method `minus`."""
    errors = by_method(results, x)
    if minus:
        errors = errors.sub(errors[minus], axis=0)
    traces = [trace for name in shown for trace in _banded(name, intervals(errors[name]))]
    title = f"Points of error above<br>{minus}" if minus else "Test error"
    return looks.figure(
        traces,
        xaxis={**_AXES[x], "tickvals": results[x].unique()},
        yaxis={"title": title, "ticksuffix": "" if minus else "%", "zerolinecolor": looks.GREY},
        hovermode="x unified",
    )


def reliability_chart(results: pd.DataFrame, shown: Sequence[str]) -> go.Figure:
    curves = reliability_curves(results)
    perfect = {"color": looks.GREY, "width": 1}
    traces = [go.Scatter(x=[0, 100], y=[0, 100], mode="lines", line=perfect, name="Calibrated")]
    traces += [trace for name in shown for trace in _banded(name, curves[name])]
    percent = {"range": [0, 100], "ticksuffix": "%", "hoverformat": ".0f"}
    return looks.figure(
        traces,
        xaxis={"title": "Stated probability of the wider class", **percent},
        yaxis={"title": "Share that are of the wider class", **percent},
    )


def _banded(name: str, curve: pd.DataFrame) -> list[go.Scatter]:
    known = curve.dropna()
    band = go.Scatter(
        x=np.r_[known.index, known.index[::-1]],
        y=np.r_[known["low"], known["high"][::-1]],
        mode="none",
        fill="toself",
        fillcolor=translucent(looks.colour(name), 0.16),
        hoverinfo="skip",
        legendgroup=name,
        showlegend=False,
    )
    mean = go.Scatter(
        x=curve.index,
        y=curve["value"],
        mode="lines" if len(curve) > 1 else "lines+markers",
        line=looks.line(name),
        name=name,
        legendgroup=name,
        hovertemplate="%{y:.2f}",
    )
    return [band, mean]
