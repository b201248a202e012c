"""A scene as one SVG file for slides and handouts, with a legend. It can be read in grey."""

from collections.abc import Sequence

from stableqda.live.cards import card, legend
from stableqda.live.charts import Size, chart_payload
from stableqda.live.charts.markup import (
    MARKER_PATHS,
    tag,
    text_width,
    words,
)
from stableqda.live.figure_panel import (
    FONT,
    INK,
    PanelSize,
    axes_svg,
    definitions,
    line_svg,
    panel_svg,
)
from stableqda.live.line import line_chart
from stableqda.live.names import shortened
from stableqda.live.palette import MODEL_DASHES, MODEL_NAMES, class_colour, class_marker
from stableqda.live.picture import Line, Panel, Picture, compose
from stableqda.live.scene import Scene

_LEADING, _MARGIN, _UNDER_PANEL, _CHART_HEIGHT = 18, 16, 48, 230  # pixels


def figure_svg(
    scene: Scene, extra_lines: Sequence[Line] = (), bare: bool = False, small: bool = False
) -> str:
    """With `bare`, only the points are drawn. With `small`, the words are larger beside them."""
    picture = compose(scene, extra_lines)
    if bare:
        picture = picture._replace(lines=[], panels=[Panel(())])
    count = len(picture.panels)
    columns = 3 if count > 4 else min(count, 2)
    across, up = scene.viewport.unit if scene.generated else (1.25, 1.0)
    side = 640 if count == 1 and not small else 420
    box = PanelSize(side, side * min(up / across, 2))
    indent = 30 + max(text_width(text, FONT) for _, text in [(0, "0"), *scene.viewport.ticks(1)])
    heading = 2 * _LEADING * len(picture.panels[0].models) + 6
    step_x, step_y = indent + box.width + _MARGIN, heading + box.height + _UNDER_PANEL
    parts = []
    for i, panel in enumerate(picture.panels):
        row, column = divmod(i, columns)
        drawing = panel_svg(scene, picture, panel, box) + axes_svg(scene, box, indent)
        left, top = _MARGIN + column * step_x + indent, _MARGIN + row * step_y + heading
        parts.append(_at(left, top, _heading(scene, panel), drawing))
    width, top = _MARGIN + columns * step_x, _MARGIN + (row + 1) * step_y
    if not bare and (chart := line_chart(scene)):
        drawn = chart_payload(chart, Size(width - 2 * _MARGIN, _CHART_HEIGHT))["svg"]
        parts.append(_at(_MARGIN, top + 16, words(chart.title, 0, -10, "start", True), drawn))
        top += _CHART_HEIGHT + 30
    key, key_height = _legend(scene, picture, width - 2 * _MARGIN, bare)
    height = top + key_height + _MARGIN
    return tag(
        "svg",
        tag("defs", *definitions(scene, picture, box)),
        tag("rect", width=width, height=height, fill="white"),
        *parts,
        _at(_MARGIN, top, key),
        **{"xmlns:xlink": "http://www.w3.org/1999/xlink"},
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width:.2f} {height:.2f}",
        font_family="Helvetica, Arial, sans-serif",
        font_size=FONT,
        color=INK,
        fill=INK,
        stroke_linecap="round",
        stroke_linejoin="round",
    )


def _heading(scene: Scene, panel: Panel) -> str:
    lines = []
    for i, key in enumerate(panel.models):
        shown, y = card(scene, key), 2 * _LEADING * (i - len(panel.models)) + 4
        scores = "accuracy {accuracy}, tail recall {tailRecall}"
        result = "not fitted" if "failure" in shown else scores.format(**shown)
        lines.append(words(f"{shown['name']}: {result}", 0, y, "start", bold=True))
        lines.append(words(shown.get("detail", ""), 0, y + _LEADING, "start", font_size=12))
    return "".join(lines)


def _legend(scene: Scene, picture: Picture, width: float, bare: bool) -> tuple[str, float]:
    """The keys, in as many rows as they need, and their height."""
    entries: list[tuple[str, float, str]] = []  # a sign, its width, and what it means
    for k, name in enumerate(scene.trial.names):
        shape = {"d": MARKER_PATHS[class_marker(k)], "transform": "translate(6 0) scale(5)"}
        entries.append((tag("path", fill=class_colour(k), **shape), 17, shortened(name)))
    keys = [{"text": MODEL_NAMES[key], "dash": MODEL_DASHES[key]} for key in scene.shown]
    keys += legend(scene, picture)
    for key in () if bare else keys:
        sign = "dash" in key and line_svg("M1 0H37", Line(picture.points, None, key["dash"], 1.8))
        entries.append((sign or "", 44 if sign else 0, key["text"]))
    parts, x, y = [], 0.0, _LEADING / 2
    for sign, indent, text in entries:
        needed = indent + text_width(text, FONT)
        if x and x + needed > width:
            x, y = 0.0, y + _LEADING + 2
        parts.append(_at(x, y, sign, words(text, indent, 0, "start")))
        x += needed + 18
    return "".join(parts), y + _LEADING / 2


def _at(x: float, y: float, *markup: str) -> str:
    return tag("g", *markup, transform=f"translate({x:.1f} {y:.1f})")
