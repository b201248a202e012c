"""A scene as the JSON that the browser draws. Arrays travel as base64."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from stableqda.live.cards import card, legend
from stableqda.live.controls import CONTROLS
from stableqda.live.edits import handle_spots
from stableqda.live.link import to_link
from stableqda.live.models import priors_in_use
from stableqda.live.notes import explain
from stableqda.live.palette import class_colour, class_marker
from stableqda.live.picture import Line, Panel, compose
from stableqda.live.plane.boundaries import CIRCLE, NODES
from stableqda.live.plane.scenario import ClassShape
from stableqda.live.scene import Scene
from stableqda.live.settings import PLAIN_FIELDS


def frame_payload(scene: Scene, extra: Sequence[Line] = ()) -> dict[str, Any]:
    settings, viewport, picture = scene.settings, scene.viewport, compose(scene, extra)
    return {
        "link": to_link(settings),
        "values": _values(scene),
        "disabled": _disabled(scene),
        "classes": [
            {"name": name, "colour": class_colour(k), "marker": class_marker(k)}
            for k, name in enumerate(scene.trial.names)
        ],
        "columns": [] if scene.generated else list(scene.trial.columns),
        "ticks": [viewport.ticks(0), viewport.ticks(1)],
        "overhang": float(-NODES[0]),
        "points": _curve(picture.points),
        "codes": _packed(picture.codes, "<u2"),
        "outside": _packed(picture.outside, "u1"),
        "tails": _packed(picture.tails, "<u2"),
        "added": len(settings.added) if scene.generated and settings.points == "training" else 0,
        "lines": _lines(picture.lines),
        "panels": [_panel(panel) for panel in picture.panels],
        "handles": [_handles(scene, shape) for shape in settings.classes if scene.generated],
        "probe": _probe(scene),
        "cards": [card(scene, key) for key in settings.models],
        "legend": legend(scene, picture),
        "notes": explain(scene),
    }


def _values(scene: Scene) -> dict[str, Any]:
    settings = scene.settings
    values = {name: getattr(settings, name) for name in PLAIN_FIELDS}
    values |= dict(zip(ClassShape._fields, zip(*settings.classes, strict=True), strict=True))
    if settings.tail_source != "slider" and "stable" in scene.outcomes:
        values["model_tail"] = round(float(scene.outcomes["stable"].fit.model.alphas[0]), 2)
    priors = priors_in_use(settings, scene.trial).tolist()
    return values | {"count": len(settings.classes), "prior": priors}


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
    }


def _lines(lines: list[Line]) -> list[dict[str, Any]]:
    return [vars(line) | {"points": _curve(line.points)} for line in lines]


def _handles(scene: Scene, shape: ClassShape) -> dict[str, Any]:
    spots, to_view = handle_spots(shape), scene.viewport.to_view
    ring = to_view(spots[0] + CIRCLE @ (spots[1:3] - spots[0]))
    return {"spots": np.clip(to_view(spots), 0, 1).tolist(), "ring": _curve(ring)}


def _probe(scene: Scene) -> dict[str, Any] | None:
    if not (probe := scene.settings.probe):
        return None
    at = np.clip(scene.viewport.to_view(probe), 0, 1).tolist()
    return {"at": at, "text": f"At ({probe[0]:.6g}, {probe[1]:.6g})"}


def _curve(points: ArrayLike) -> str:
    return _packed(np.clip(points, -1e4, 1e4), "<f4")


def _packed(values: ArrayLike, dtype: DTypeLike) -> str:
    return b64encode(np.asarray(values).astype(dtype).tobytes()).decode()
