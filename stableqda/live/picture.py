"""A scene as shapes in the unit square, for the canvas and the exported figure alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.live.names import shortened
from stableqda.live.palette import BAYES_DASH, MODEL_DASHES, MODEL_NAMES, class_colour
from stableqda.live.plane.boundaries import DecisionMap, ellipses
from stableqda.live.plane.labels import spot_in_region, spots_on_curves
from stableqda.live.scene import Outcome, Scene

_MOST_OPAQUE = 0.4  # of posterior shading, where one class is certain


@dataclass(frozen=True)
class Line:
    """A curve, with NaN rows for gaps, in class k's colour or else in the text's.

    Handed to the view, its points are in data units, and `model` limits it to one panel.
    """

    points: Floats
    k: int | None = None
    dash: str = "solid"
    width: float = 1.0
    opacity: float = 1.0
    model: str | None = None


class BoundaryLabel(NamedTuple):
    text: str
    at: Sequence[float]


@dataclass
class Panel:
    """`regions` are painted in order, over the last class's colour."""

    models: tuple[str, ...]
    regions: list[tuple[int, Floats]] | None = None
    shading: NDArray[np.uint8] | None = None
    hatched: Floats | None = None
    errors: Ints | None = None
    lines: list[Line] = field(default_factory=list)
    labels: list[BoundaryLabel] = field(default_factory=list)


class Picture(NamedTuple):
    """Points outside the frame are moved to its edge, and flagged in `outside`."""

    points: Floats
    codes: Ints
    outside: Bools
    tails: Ints
    lines: list[Line]  # in every panel
    panels: list[Panel]


def compose(scene: Scene, extra: Sequence[Line] = ()) -> Picture:
    settings = scene.settings
    X, codes, rows = scene.points()
    exact = scene.viewport.to_view(X)
    points = np.clip(exact, 0, 1)
    tails = np.empty(0, dtype=np.intp)
    if settings.tails:
        tail = scene.trial.tail(settings.points == "held-out", settings.tail_share)
        tails = np.flatnonzero(tail[rows])
    overlay = settings.layout == "overlay"
    groups = [settings.models] if overlay else [(key,) for key in settings.models]
    panels = [_panel(scene, models, extra) for models in groups]
    lines = _in_view(scene, [line for line in extra if line.model is None])
    if settings.bayes and "bayes" in scene.outcomes:
        lines.append(Line(scene.outcomes["bayes"].map.boundary(), None, BAYES_DASH, 2, 0.75))
    return Picture(points, codes, (points != exact).any(axis=1), tails, lines, panels)


def _in_view(scene: Scene, lines: list[Line]) -> list[Line]:
    return [replace(line, points=scene.viewport.to_view(line.points)) for line in lines]


def _panel(scene: Scene, models: tuple[str, ...], extra: Sequence[Line]) -> Panel:
    settings, panel = scene.settings, Panel(models)
    shown = {key: scene.outcomes[key] for key in models if key in scene.outcomes}
    lines = [line for line in extra if line.model in models]
    for key, outcome in shown.items() if settings.mass else ():
        if outcome.recipe.logistic:
            continue
        model = outcome.fit.model
        rings = zip(model.owners.tolist(), ellipses(model, settings.mass), strict=True)
        dash = MODEL_DASHES[key] if len(models) > 1 else "solid"
        lines += [Line(ring, k, dash, 1.6) for k, ring in rings]
    panel.lines = _in_view(scene, lines)
    for key, outcome in shown.items():
        panel.lines.append(Line(outcome.map.boundary(), None, MODEL_DASHES[key], 1.8))
    if len(models) > 1:
        panel.labels = _boundary_labels(scene, shown)
    if shown:
        # In an overlay, the last model gives the background and the errors.
        _paint(panel, scene, list(shown.values())[-1])
        others = [outcome for key, outcome in shown.items() if key != settings.against]
        if others and settings.against in scene.outcomes:
            panel.hatched = others[-1].map.disagreement(scene.outcomes[settings.against].map)
    return panel


def _boundary_labels(scene: Scene, shown: dict[str, Outcome]) -> list[BoundaryLabel]:
    curves = {MODEL_NAMES[key]: outcome.map.boundary() for key, outcome in shown.items()}
    if scene.settings.bayes and "bayes" in scene.outcomes:
        curves["Bayes rule"] = scene.outcomes["bayes"].map.boundary()
    spots = spots_on_curves(list(curves.values()))
    return [BoundaryLabel(name, spot) for name, spot in zip(curves, spots, strict=True) if spot]


def region_labels(scene: Scene, picture: Picture, panel: Panel) -> list[BoundaryLabel]:
    """Each class's name, well inside its region, for print that may have no colour."""
    fitted = [scene.outcomes[key] for key in panel.models if key in scene.outcomes]
    if not fitted or scene.settings.fill == "none":
        return []
    winners, taken = fitted[-1].map.winners(), [label.at for label in panel.labels]
    spots = [
        spot_in_region(winners == k, picture.points, taken) for k in range(len(scene.trial.names))
    ]
    return [
        BoundaryLabel(shortened(name), spot)
        for name, spot in zip(scene.trial.names, spots, strict=True)
        if spot
    ]


def _paint(panel: Panel, scene: Scene, outcome: Outcome) -> None:
    if scene.settings.fill == "regions":
        panel.regions = list(enumerate(outcome.map.layers()))[::-1]
    elif scene.settings.fill == "posterior":
        panel.shading = _shading(outcome.map)
    X, codes, rows = scene.points()
    if scene.settings.errors and len(X):
        held_out = scene.settings.points == "held-out"
        predicted = outcome.fit.predicted[rows] if held_out else outcome.fit.model.predict(X)
        panel.errors = np.flatnonzero(predicted != codes)


def _shading(decisions: DecisionMap) -> NDArray[np.uint8]:
    """RGBA, top row first: the classes' colours mixed by posterior, fading where it is even."""
    posteriors = decisions.posteriors()[::-1]
    count = posteriors.shape[2]
    colours = np.array([list(bytes.fromhex(class_colour(k)[1:])) for k in range(count)], float)
    certainty = (posteriors.max(axis=2, keepdims=True) - 1 / count) / (1 - 1 / count)
    rgba = np.concatenate([posteriors @ colours, 255 * _MOST_OPAQUE * certainty], axis=2)
    return rgba.round().astype(np.uint8)
