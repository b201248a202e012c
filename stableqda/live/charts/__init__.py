"""Small charts that follow a drag: described as plain data, and drawn as SVG with NumPy alone."""

from stableqda.live.charts.drawing import Size, chart_payload, chart_svg
from stableqda.live.charts.parts import (
    Area,
    Axis,
    Bars,
    Cells,
    Chart,
    Curve,
    Handle,
    Label,
    Plot,
    Points,
    Rule,
    TextTable,
    named_rows,
)

__all__ = [
    "Area",
    "Axis",
    "Bars",
    "Cells",
    "Chart",
    "Curve",
    "Handle",
    "Label",
    "Plot",
    "Points",
    "Rule",
    "Size",
    "TextTable",
    "chart_payload",
    "chart_svg",
    "named_rows",
]
