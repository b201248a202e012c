"""How methods and outcomes look. A method's line style is backed by a colour that no class has."""

import plotly.graph_objects as go

from stableqda.evidence import methods
from stableqda.evidence.claims import calibration, consistency, fixed_alpha, likelihood_first
from stableqda.evidence.verdicts import HOLDS, IN_PART, NOT_REPRODUCED, UNTESTED
from stableqda.live.palette import BAYES_DASH, MODEL_DASHES

GREY, _TEAL, _VIOLET, _RED, _BROWN = "#808891", "#14a3b0", "#8b5cf6", "#e5484d", "#a9824f"
_LINES = {
    methods.GAUSSIAN: (GREY, MODEL_DASHES["qda"]),
    methods.STANDARD: (_TEAL, "longdash"),
    methods.ROBUST: (_VIOLET, "dashdot"),
    methods.RULE: (_BROWN, MODEL_DASHES["stable"]),
    methods.EXACT: (_RED, "longdashdot"),
    methods.BAYES: (GREY, BAYES_DASH),
    likelihood_first.GAUSSIAN_ROBUST: (_BROWN, "solid"),
    consistency.TRUE_SURROGATE: (_TEAL, "solid"),
    calibration.RECALIBRATED: (_VIOLET, "dashdot"),
    fixed_alpha.FIXED: (_BROWN, MODEL_DASHES["stable"]),
    fixed_alpha.TRUE: (_TEAL, "longdash"),
    fixed_alpha.FITTED: (_VIOLET, "dashdot"),
    fixed_alpha.PER_CLASS: (GREY, "dash"),
    fixed_alpha.EXACT_FIXED: (_RED, "solid"),
}
_OUTCOMES = {
    HOLDS: ("green", "check_circle"),
    IN_PART: ("orange", "contrast"),
    NOT_REPRODUCED: ("red", "cancel"),
    UNTESTED: ("gray", "remove"),
}
HEIGHT = 430


def colour(method: str) -> str:
    return _LINES.get(method, (GREY,))[0]


def line(method: str) -> dict[str, object]:
    return {"color": colour(method), "dash": _LINES[method][1], "width": 2.5}


def figure(traces: list[go.Scatter | go.Heatmap], **layout: object) -> go.Figure:
    """With no zoom, so that a finger on the chart scrolls the page."""
    chart = go.Figure(traces, {"height": HEIGHT, "margin": {"l": 0, "r": 24, "t": 8, "b": 0}})
    legend = {"orientation": "h", "y": 1.01, "yanchor": "bottom", "itemwidth": 40}
    return chart.update_layout(dragmode=False, legend=legend).update_layout(layout)


def outcome_icon(outcome: str) -> str:
    return ":{}[:material/{}:]".format(*_OUTCOMES[outcome])


def outcome_badge(outcome: str) -> str:
    return ":{}-badge[:material/{}: {}]".format(*_OUTCOMES[outcome], outcome)
