"""One small panel for each real data set, with a bar for each method."""

from textwrap import wrap

import pandas as pd
import plotly.graph_objects as go

from stableqda.analysis.measures import METRICS
from stableqda.charts.evidence import looks
from stableqda.charts.text import plotly_text
from stableqda.evidence.claims.real_data import ENTRIES
from stableqda.live.palette import translucent

_PANEL_HEIGHT = 205


def set_panels(results: pd.DataFrame, metric: str) -> go.Figure:
    sets = results[results["metric"] == metric].groupby("data_set", sort=False)
    rows = (sets.ngroups + 1) // 2
    chart = looks.figure([], height=rows * _PANEL_HEIGHT + 20, showlegend=False, margin={"t": 36})
    chart.set_subplots(
        rows,
        2,
        shared_yaxes=True,
        horizontal_spacing=0.08,
        vertical_spacing=0.38 / rows,
        subplot_titles=[_title(panel, metric) for _, panel in sets],
    )
    for position, (_, panel) in enumerate(sets):
        chart.add_trace(_bars(panel, metric), position // 2 + 1, position % 2 + 1)
    chart.update_yaxes(autorange="reversed", dtick=1)
    chart.update_xaxes(ticksuffix="%", showgrid=True, nticks=4, tickangle=0)
    return chart.update_annotations(font_size=12)


def _title(panel: pd.DataFrame, metric: str) -> str:
    name, error_is = panel.iloc[0][["data_set", "error_is"]]
    lines = wrap(name, 22) + ([f"({error_is})"] if error_is and metric == "error" else [])
    return "<br>".join(map(plotly_text, lines))


def _bars(panel: pd.DataFrame, metric: str) -> go.Bar:
    bars = panel.set_index("method").reindex([entry.name for entry in ENTRIES])
    texts = bars["value"].map("{:.1f}".format).where(bars["value"].notna(), "cannot be fitted")
    return go.Bar(
        x=bars["value"].fillna(0),
        y=bars.index,
        orientation="h",
        marker_color=[translucent(looks.colour(name), 0.5) for name in bars.index],
        error_x={"array": bars["high"] - bars["gain"], "color": looks.GREY, "thickness": 1.5},
        text=texts.mask(bars.index == bars["rule_picks"], texts + " ★"),
        textposition=bars["value"].gt(0).map({True: "inside", False: "outside"}),
        insidetextanchor="start",
        constraintext="none",
        textangle=0,
        textfont={"size": 11},
        hovertemplate=f"%{{y}}<br>{METRICS[metric].name}, %: %{{text}}<extra></extra>",
    )
