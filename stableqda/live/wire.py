"""A scene as the JSON that the browser draws. Arrays travel as base64."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from stableqda.live.cards import card, legend
from stableqda.live.charts import Size, chart_payload
from stableqda.live.charts.markup import DASH_PATTERNS, MARKER_PATHS
from stableqda.live.controls import CONTROLS
from stableqda.live.line import END_LETTERS, line_chart, line_points
from stableqda.live.link import to_link
from stableqda.live.models import priors_in_use
from stableqda.live.names import shortened
from stableqda.live.notes import explain
from stableqda.live.palette import MODEL_NAMES, class_colour, class_marker
from stableqda.live.picture import Line, Panel, compose
from stableqda.live.plane.boundaries import CIRCLE, NODES
from stableqda.live.plane.shapes import Cluster
from stableqda.live.plane.trial import TableTrial
from stableqda.live.plane.viewport import point_text
from stableqda.live.reshaping import handle_spots
from stableqda.live.scene import Scene, models_in_use
from stableqda.live.settings import CLASS_FIELDS, PLAIN_CONTROLS

_STEPS_PER_SIDE, _PEN_UP = 8192, -32768  # of a curve in 16-bit integers, as in `web/live/dom.js`


def frame_payload(
    scene: Scene, extra: Sequence[Line] = (), request: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """`extra` lines are in data units. The `request` may give the size of the line's chart."""
    settings, viewport, picture = scene.settings, scene.viewport, compose(scene, extra)
    shapes = settings.classes if scene.generated else ()
    training = scene.generated and settings.points == "training"
    in_use = models_in_use(settings)
    flexible = settings.components != "1" or settings.model_skew
    return {
        "link": to_link(settings),
        "values": _values(scene),
        "clusters": [list(map(_cluster_values, shape.clusters)) for shape in shapes],
        "disabled": _disabled(scene),
        "idleGroups": [name for key, name in MODEL_NAMES.items() if key not in in_use],
        "openFolds": [CONTROLS["components"].fold] if flexible else [],
        "hasScript": not isinstance(scene.trial, TableTrial) or scene.trial.source is not None,
        "classes": [_class_style(k, name) for k, name in enumerate(scene.trial.names)],
        "columns": [] if scene.generated else list(map(shortened, scene.trial.columns)),
        "ticks": [viewport.ticks(0), viewport.ticks(1)],
        "overhang": float(-NODES[0]),
        "points": _curve(picture.points),
        "codes": _packed(picture.codes, "<u2"),
        "outside": _packed(picture.outside, "u1"),
        "tails": _packed(picture.tails, "<u2"),
        "added": len(settings.scenario.added) if training else 0,
        "lines": _lines(picture.lines),
        "panels": [_panel(panel) for panel in picture.panels],
        "handles": [
            {"k": k, "cluster": position} | _handles(scene, cluster)
            for k, shape in enumerate(shapes)
            for position, cluster in enumerate(shape.clusters)
        ],
        "probe": _probe(scene),
        "section": _section(scene, request or {}) if settings.line else None,
        "cards": [card(scene, key) for key in settings.models],
        "legend": [
            entry | {"dash": DASH_PATTERNS.get(entry.get("dash", ""))}
            for entry in legend(scene, picture)
        ],
        "notes": explain(scene),
    }


def _values(scene: Scene) -> dict[str, Any]:
    """What each control shows. One that each class has gives its first cluster's."""
    settings = scene.settings
    values = {control.name: getattr(settings, control.name) for control in PLAIN_CONTROLS}
    for name in (*CLASS_FIELDS, *Cluster._fields):
        values[name] = [getattr(shape, name) for shape in settings.classes]
    values["cluster_count"] = [len(shape.clusters) for shape in settings.classes]
    if settings.tail_source != "slider" and "stable" in scene.outcomes:
        values["model_tail"] = round(float(scene.outcomes["stable"].fit.model.alphas[0]), 2)
    priors = priors_in_use(settings, scene.trial).tolist()
    return values | {"count": len(settings.classes), "prior": priors}


def _cluster_values(cluster: Cluster) -> dict[str, float]:
    spread = {name: round(value, 3) + 0.0 for name, value in cluster.spread().items()}
    return cluster._asdict() | spread


def _class_style(k: int, name: str) -> dict[str, str]:
    look = {"colour": class_colour(k), "marker": MARKER_PATHS[class_marker(k)]}
    return {"name": shortened(name), "fullName": shortened(name, 500)} | look


def _disabled(scene: Scene) -> dict[str, str]:
    settings, reasons = scene.settings, {}
    if settings.likelihood == "gaussian":
        reasons["model_tail"] = reasons["tail_source"] = "A Gaussian has no tail index to set."
    elif settings.tail_source != "slider":
        reasons["model_tail"] = f"Set under “{CONTROLS['tail_source'].group}”."
    if settings.pooling == 0:
        reasons["shrinkage"] = "It acts on the pooled part: raise pooling."
    if settings.points == "none":
        reasons["errors"] = reasons["tails"] = "No points are shown."
    return reasons


def _panel(panel: Panel) -> dict[str, Any]:
    return {
        "models": panel.models,
        "regions": panel.regions and [(k, _curve(polygons)) for k, polygons in panel.regions],
        "shading": None if panel.shading is None else _packed(panel.shading, "u1"),
        "hatched": None if panel.hatched is None else _curve(panel.hatched),
        "errors": None if panel.errors is None else _packed(panel.errors, "<u2"),
        "lines": _lines(panel.lines),
        "labels": [label._asdict() for label in panel.labels],
    }


def _lines(lines: list[Line]) -> list[dict[str, Any]]:
    return [
        vars(line) | {"points": _curve(line.points), "dash": DASH_PATTERNS[line.dash]}
        for line in lines
    ]


def _handles(scene: Scene, cluster: Cluster) -> dict[str, Any]:
    spots, to_view = handle_spots(cluster), scene.viewport.to_view
    ring = to_view(spots[0] + CIRCLE @ (spots[1:3] - spots[0]))
    return {"spots": np.clip(to_view(spots), 0, 1).tolist(), "ring": _curve(ring)}


def _probe(scene: Scene) -> dict[str, Any] | None:
    if not (probe := scene.settings.probe):
        return None
    at = np.clip(scene.viewport.to_view(probe), 0, 1).tolist()
    return {"at": at, "text": f"At {point_text(probe, 6)}"}


def _section(scene: Scene, request: Mapping[str, Any]) -> dict[str, Any]:
    along, chart = scene.viewport.to_view(line_points(scene)[::8]), line_chart(scene)
    size = Size.asked(*request["lineSize"]) if request.get("lineSize") else Size()
    return {
        "path": _curve(along),
        "ends": np.clip(along[[0, -1]], 0, 1).tolist(),
        "letters": END_LETTERS,
        "chart": chart and chart_payload(chart, size),
    }


def _curve(points: ArrayLike) -> str:
    """Its first letter says how it is packed: "s" in half the space, or "f" if it runs far out."""
    steps = np.multiply(points, _STEPS_PER_SIDE)
    if np.fmax.reduce(abs(steps), axis=None, initial=0) < -_PEN_UP - 1:
        return "s" + _packed(np.fmax(np.rint(steps), _PEN_UP), "<i2")
    return "f" + _packed(np.clip(points, -1e4, 1e4), "<f4")


def _packed(values: ArrayLike, dtype: DTypeLike) -> str:
    return b64encode(np.asarray(values).astype(dtype).tobytes()).decode()
