"""The picture as a complete Plotly figure, for slides and handouts."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from stableqda.charts.text import plotly_text
from stableqda.core.arrays import Floats
from stableqda.live import Scene
from stableqda.live.cards import card, legend
from stableqda.live.palette import (
    BAYES_DASH,
    MODEL_DASHES,
    MODEL_NAMES,
    class_colour,
    class_marker,
    translucent,
)
from stableqda.live.picture import Panel, Picture, compose
from stableqda.live.plane.boundaries import NODES

_INK = "#262626"
_TINT = 0.16
_PANEL_WIDTH = 520


def figure_html(scene: Scene) -> str:
    """A page that works offline, with a button that saves the figure as SVG."""
    saving = {"format": "svg", "filename": "playground"}
    # Plotly's usual buttons include one that sends the chart, and so the data, to its cloud.
    config: dict[str, object] = {"modeBarButtons": [["toImage"]], "toImageButtonOptions": saving}
    config |= {"displaylogo": False, "displayModeBar": True}
    return scene_figure(scene).to_html(include_plotlyjs=True, config=config)


def scene_figure(scene: Scene) -> go.Figure:
    picture = compose(scene)
    columns = min(len(picture.panels), 2)
    rows = -(-len(picture.panels) // columns)
    titles = ["<br>".join(_title(scene, key) for key in panel.models) for panel in picture.panels]
    figure = make_subplots(
        rows, columns, subplot_titles=titles, horizontal_spacing=0.07, vertical_spacing=0.13
    )
    for i, panel in enumerate(picture.panels):
        place = {"row": i // columns + 1, "col": i % columns + 1}
        for shape in _background(panel, len(scene.trial.names)):
            figure.add_shape(**shape, layer="below", line_width=0, **place)
        for trace in _traces(scene, picture, panel, keyed=i == 0):
            figure.add_trace(trace, **place)
    dashes = {MODEL_NAMES[key]: MODEL_DASHES[key] for key in scene.shown}
    if scene.generated and scene.settings.bayes:
        dashes["Bayes rule"] = BAYES_DASH
    for name, dash in dashes.items():
        line = {"dash": dash, "color": _INK}
        figure.add_scatter(x=[None], y=[None], mode="lines", name=name, line=line)
    _frame(figure, scene)
    width = _PANEL_WIDTH * 1.6 / min(columns, 1.6)
    across, up = scene.viewport.unit if scene.generated else (1.25, 1)
    top = 50 + 40 * len(picture.panels[0].models)
    caption = " · ".join(entry["text"] for entry in legend(scene, picture))
    return figure.update_layout(
        template="simple_white",
        width=columns * width * 1.04 + 260,
        height=rows * width * up / across * 1.07 + top + 100,
        margin={"t": top, "b": 100, "l": 70, "r": 190},
        title={"text": caption, "y": 0.015, "yanchor": "bottom", "font_size": 13},
        hovermode=False,
        legend_itemwidth=50,
    )


def _title(scene: Scene, key: str) -> str:
    shown = card(scene, key)
    if "failure" in shown:
        return f"<b>{shown['name']}</b> could not be fitted"
    return (
        f"<b>{shown['name']}</b>: accuracy {shown['accuracy']}, tail recall {shown['tailRecall']}"
        f"<br><sup>{shown['detail']}</sup>"
    )


def _frame(figure: go.Figure, scene: Scene) -> None:
    for axis, update in enumerate((figure.update_xaxes, figure.update_yaxes)):
        ticks = scene.viewport.ticks(axis)
        update(
            range=[0, 1],
            fixedrange=True,
            mirror=True,
            tickvals=[position for position, _ in ticks],
            ticktext=[text for _, text in ticks],
            title={"text": plotly_text(scene.trial.columns[axis]), "standoff": 4},
        )


def _background(panel: Panel, n_classes: int) -> list[dict]:
    shapes: list[dict] = []
    if panel.regions is not None:
        whole = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], dtype=float)
        for k, polygons in [(n_classes - 1, whole), *panel.regions]:
            tint = [round(255 + _TINT * (c - 255)) for c in bytes.fromhex(class_colour(k)[1:])]
            shapes.append({"path": _svg_path(polygons), "fillcolor": f"#{bytes(tint).hex()}"})
    if panel.hatched is not None:
        shapes.append({"path": _svg_path(panel.hatched), "fillcolor": translucent(_INK, 0.2)})
    common = {"type": "path", "fillrule": "evenodd", "opacity": 1}
    return [shape | common for shape in shapes if shape["path"]]


def _svg_path(polygons: Floats) -> str:
    rings = np.split(polygons, np.flatnonzero(np.isnan(polygons[:, 0])))
    corners = ([f"{x:.4f},{y:.4f}" for x, y in ring if not np.isnan(x)] for ring in rings)
    return "".join(f"M{'L'.join(ring)}Z" for ring in corners if ring)


def _traces(scene: Scene, picture: Picture, panel: Panel, keyed: bool) -> list:
    def marks(points: Floats, name: str | None = None, **marker: Any) -> go.Scatter:
        x, y = points.T
        style = {"mode": "markers", "marker": marker, "cliponaxis": False}
        return go.Scatter(x=x, y=y, name=name, showlegend=keyed and bool(name), **style)

    traces = []
    if panel.shading is not None:
        step = NODES[1] - NODES[0]
        rgba = panel.shading[::-1] * [1, 1, 1, 1 / 255]
        grid = {"x0": NODES[0], "y0": NODES[0], "dx": step, "dy": step}
        traces.append(go.Image(z=rgba, colormodel="rgba", zsmooth="fast", **grid))
    for k, name in enumerate(scene.trial.names):
        own = picture.codes == k
        style: dict[str, Any] = {"color": class_colour(k), "size": 5, "opacity": 0.8}
        inside, edge = (
            picture.points[own & where] for where in (~picture.outside, picture.outside)
        )
        traces.append(marks(inside, plotly_text(name), symbol=class_marker(k), **style))
        traces.append(marks(edge, symbol=f"{class_marker(k)}-open", **style))
    traces.append(marks(picture.points[picture.tails], symbol="circle-open", color=_INK, size=10))
    if panel.errors is not None:
        traces.append(marks(picture.points[panel.errors], symbol="x-thin-open", color=_INK, size=5))
    for line in (*picture.lines, *panel.lines):
        x, y = line.points.T
        colour = _INK if line.k is None else class_colour(line.k)
        pen = {"color": translucent(colour, line.opacity), "dash": line.dash, "width": line.width}
        traces.append(go.Scatter(x=x, y=y, mode="lines", line=pen, showlegend=False))
    return traces
