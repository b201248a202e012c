"""A verdict's few figures as a small chart of bars, for the overview."""

import plotly.graph_objects as go

from stableqda.charts.evidence import looks
from stableqda.evidence.verdicts import Glance
from stableqda.live.palette import translucent

_HEIGHT = 58


def glance_chart(glance: Glance) -> go.Figure:
    values = list(glance.values.values())
    texts = [f"{value:g}" if float(value).is_integer() else f"{value:.1f}" for value in values]
    texts[0] += f" {glance.measure}"
    ends = [max(value, 0) for value in values]
    labels = list(glance.values)
    bars = go.Bar(x=values, y=labels, orientation="h", marker_color=translucent(looks.GREY, 0.7))
    spaced = [f" {text}" for text in texts]
    words = go.Scatter(x=ends, y=labels, text=spaced, mode="text", textposition="middle right")
    return looks.figure(
        [bars, words.update(cliponaxis=False, textfont_size=11)],
        height=_HEIGHT,
        margin={"l": 96, "r": 0, "t": 0, "b": 0, "autoexpand": False},
        xaxis={"visible": False, "range": [min(0, *values), 2.6 * max(ends) or 1]},
        yaxis={"range": [len(labels) - 0.5, -0.5], "dtick": 1, "tickfont_size": 11},
        showlegend=False,
    )
