"""One small panel for each real data set, with a bar for each method."""

import pandas as pd
import plotly.graph_objects as go

from stableqda.analysis.measures import METRICS
from stableqda.dashboard.evidence import looks
from stableqda.dashboard.palette import translucent
from stableqda.dashboard.text import plotly_text
from stableqda.evidence.claims.real_data import ENTRIES

_PANEL_HEIGHT = 205


def set_panels(results: pd.DataFrame, metric: str) -> go.Figure:
    sets = results[results["metric"] == metric].groupby("data_set", sort=False)
    rows = (sets.ngroups + 1) // 2
    chart = looks.figure([], height=rows * _PANEL_HEIGHT + 20, showlegend=False, margin={"t": 24})
    chart.set_subplots(
        rows,
        2,
        shared_yaxes=True,
        horizontal_spacing=0.04,
        vertical_spacing=0.3 / rows,
        subplot_titles=[plotly_text(name) for name, _ in sets],
    )
    for position, (_, panel) in enumerate(sets):
        chart.add_trace(_bars(panel, metric), position // 2 + 1, position % 2 + 1)
    order = [entry.name for entry in reversed(ENTRIES)]
    chart.update_yaxes(categoryorder="array", categoryarray=order, dtick=1)
    return chart.update_xaxes(ticksuffix="%", showgrid=True).update_annotations(font_size=13)


def _bars(panel: pd.DataFrame, metric: str) -> go.Bar:
    picked = panel["method"] == panel["rule_picks"]
    return go.Bar(
        x=panel["value"],
        y=panel["method"],
        orientation="h",
        marker_color=[translucent(looks.colour(name), 0.5) for name in panel["method"]],
        error_x={"array": panel["high"] - panel["gain"], "color": looks.GREY, "thickness": 1.5},
        text=[
            f"{value:.1f}" + " ★" * star for value, star in zip(panel["value"], picked, strict=True)
        ],
        insidetextanchor="start",
        constraintext="none",
        textangle=0,
        textfont={"size": 11},
        hovertemplate=f"%{{y}}<br>{METRICS[metric].name}: %{{x:.2f}}%<extra></extra>",
    )
