"""The winner in each cell of tail index and determinant ratio, under the poster's rule."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from stableqda.charts.evidence import looks
from stableqda.core.estimation.rule import read_rule
from stableqda.evidence.claims.winners import ALPHAS, LOG10_RATIOS, leaders
from stableqda.evidence.generator import ratio_text
from stableqda.evidence.methods import EXACT, GAUSSIAN, ROBUST, STANDARD
from stableqda.live.palette import translucent

_SHORT = {GAUSSIAN: "Gaussian", STANDARD: "Standard", ROBUST: "Robust", EXACT: "Exact"}
_RULE_COLOUR = "#d6409f"


def winner_map(results: pd.DataFrame, contenders: Sequence[str]) -> go.Figure:
    cells = leaders(results, contenders).reset_index()
    x, y = cells["log10_ratio"].map(LOG10_RATIOS.index), cells["alpha"].map(ALPHAS.index)
    # Each method has two steps of the colour scale: pale, then full where its lead is clear.
    fills = [translucent(looks.colour(name), a) for name in contenders for a in (0.14, 0.5)]
    steps = np.full((len(ALPHAS), len(LOG10_RATIOS)), np.nan)
    steps[y, x] = 2 * cells["winner"].map(contenders.index) + (cells["low"] > 0)
    tiles = go.Heatmap(
        z=steps,
        zmin=0,
        zmax=len(fills) - 1,
        colorscale=fills,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    labels = go.Scatter(
        x=x,
        y=y,
        mode="text",
        text=[f"<b>{_SHORT[c.winner]}</b><br>{_lead(c.value, c.high)}" for c in cells.itertuples()],
        textfont={"size": 11},
        customdata=cells[["winner", "runner_up", "value"]],
        hovertemplate="%{customdata[0]} leads<br>%{customdata[1]}<br>"
        "by %{customdata[2]:.2f} points<extra></extra>",
        showlegend=False,
    )
    return looks.figure(
        [tiles, labels, _rule_line()],
        xaxis=_axis("Determinant ratio", [ratio_text(each) for each in LOG10_RATIOS]),
        yaxis=_axis("Tail index of the data", [f"{alpha:.1f}" for alpha in ALPHAS]),
        showlegend=True,
    )


def _lead(mean: float, high: float) -> str:
    return f"{mean:.1f}" if np.isnan(high) else f"{mean:.1f}±{high - mean:.1f}"


def _rule_line() -> go.Scatter:
    robust_rows = [
        sum(read_rule(alpha, ratio).estimator == "robust" for alpha in ALPHAS)
        for ratio in LOG10_RATIOS
    ]
    return go.Scatter(
        x=np.arange(len(robust_rows) + 1) - 0.5,
        y=np.r_[robust_rows, robust_rows[-1]] - 0.5,
        mode="lines",
        line={"shape": "hv", "color": _RULE_COLOUR, "width": 3},
        name="The rule: robust below, standard above",
        hoverinfo="skip",
    )


def _axis(title: str, ticks: list[str]) -> dict[str, object]:
    return {
        "title": title,
        "tickvals": list(range(len(ticks))),
        "ticktext": ticks,
        "range": [-0.5, len(ticks) - 0.5],
        "showgrid": False,
        "zeroline": False,
    }
