"""A whole chart as SVG: for the page, in the theme's ink, or as a file, on white."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from stableqda.live.charts.marks import track
from stableqda.live.charts.markup import escaped, tag, words
from stableqda.live.charts.parts import Chart, Handle, Plot, TextTable
from stableqda.live.charts.plots import Box, plot_svg, table_height, table_svg

_NARROWEST_PART, _PLOT_HEIGHT = 17, 17  # in font sizes
_HATCH = tag(
    "pattern",
    tag("path", d="M3 0V7", stroke="currentColor", stroke_width=1.2, opacity=0.6),
    id="hatch",
    width=7,
    height=7,
    patternUnits="userSpaceOnUse",
    patternTransform="rotate(45)",
)


class Size(NamedTuple):
    """In pixels. Without a height, the chart takes as much as it needs."""

    width: float = 560.0
    height: float | None = None
    font: float = 13.0

    @classmethod
    def asked(cls, width: float, height: float | None, font: float) -> "Size":
        """As a browser reported it, within bounds."""
        tall = min(max(float(height), 80), 4000) if height else None
        return cls(min(max(float(width), 160), 4000), tall, min(max(float(font), 8), 60))


def chart_payload(chart: Chart, size: Size) -> dict[str, Any]:
    """What `web/live/chart.js` shows."""
    body, height, tracks = _laid_out(chart, size)
    svg = _document(chart, size.width, height, size.font, body)
    return {"title": chart.title, "svg": svg, "width": size.width, "handles": tracks}


def chart_svg(chart: Chart) -> str:
    """A file that stands alone, with the title in it."""
    size, margin, heading = Size(560 if chart.columns == 1 else 760), 12, 28
    body, height, _ = _laid_out(chart, size)
    return _document(
        chart,
        size.width + 2 * margin,
        height + 2 * margin + heading,
        size.font,
        tag("rect", width="100%", height="100%", fill="white"),
        words(chart.title, margin, margin + 8, "start", bold=True, font_size=15),
        tag("g", body, transform=f"translate({margin} {margin + heading})"),
        color="#111",
        font_family="Helvetica, Arial, sans-serif",
    )


def _laid_out(chart: Chart, size: Size) -> tuple[str, float, list[dict[str, Any]]]:
    font, gap = size.font, 0.8 * size.font
    roomy = size.height is not None or size.width >= chart.columns * _NARROWEST_PART * font
    columns = chart.columns if roomy else 1
    rows = [chart.parts[first : first + columns] for first in range(0, len(chart.parts), columns)]
    top, markup, tracks = 0.0, [], []
    for row, height in zip(rows, _heights(rows, size, gap), strict=True):
        width = (size.width + gap) / len(row) - gap
        for place, part in enumerate(row):
            box = Box(place * (width + gap), top + 2, width, height - 2)
            if isinstance(part, TextTable):
                markup.append(table_svg(part, box, font))
                continue
            svg, frame = plot_svg(part, box, font)
            markup.append(svg)
            tracks += [track(mark, frame) for mark in part.marks if isinstance(mark, Handle)]
        top += height + gap
    return "".join(markup), top - gap + 1, tracks


def _heights(rows: Sequence[Sequence[Plot | TextTable]], size: Size, gap: float) -> list[float]:
    """A row of tables takes what it needs, and the rows with a plot share the rest."""
    needs = [
        None
        if any(isinstance(part, Plot) for part in row)
        else max(table_height(part, size.font) for part in row if isinstance(part, TextTable)) + 2
        for row in rows
    ]
    plots = needs.count(None)
    share = _PLOT_HEIGHT * size.font * (1.5 if len(rows) == 1 else 1)
    if size.height is not None and plots:
        share = (size.height - 1 - sum(filter(None, needs)) - gap * (len(rows) - 1)) / plots
    return [share if need is None else need for need in needs]


def _document(
    chart: Chart, width: float, height: float, font: float, *body: str, **attributes: Any
) -> str:
    return tag(
        "svg",
        tag("desc", escaped(chart.title)),
        tag("defs", _HATCH),
        *body,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width:.2f} {height:.2f}",
        font_size=font,
        fill="currentColor",
        stroke_linecap="round",
        stroke_linejoin="round",
        **attributes,
    )
