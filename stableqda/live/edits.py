"""What a gesture does to the settings. The browser reports only what was touched, and where."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.errors import InputError
from stableqda.live.controls import CONTROLS, SLIDERS
from stableqda.live.models import priors_in_use
from stableqda.live.plane.scenario import ClassShape
from stableqda.live.plane.trial import GeneratedTrial, TableTrial
from stableqda.live.plane.viewport import Viewport
from stableqda.live.settings import STARTING_CLASSES, Settings

ALL_CLASSES = -1  # in place of a class, for a control that sets them all alike
HANDLE_RADIUS = 1.5  # the draggable ellipse, in multiples of the class's own axes


def handle_spots(shape: ClassShape) -> Floats:
    """The centre, then the ends of the axes: long, short, long, short."""
    axes = HANDLE_RADIUS * shape.axes()
    return (shape.x, shape.y) + np.concatenate([np.zeros((1, 2)), axes, -axes])


def edited(
    settings: Settings, change: Mapping[str, Any], viewport: Viewport, table: TableTrial | None
) -> Settings:
    """`change["at"]` is a position in the viewport's unit square, and `change["k"]` a class."""
    action, k = change["do"], change.get("k", 0)
    if action == "set":
        return with_value(settings, change["name"], change["value"], k, table)
    if action == "resample":
        seed = (settings.seed + 1) % (int(SLIDERS["seed"].high) + 1)
        return replace(settings, seed=seed, added=(), removed=())
    if action == "unprobe":
        return replace(settings, probe=())
    at = np.clip(np.array(change["at"], dtype=float), 0, 1)
    point = _rounded(at, viewport)
    if action == "probe":
        return replace(settings, probe=point)
    if table is not None:
        raise InputError("A table's rows cannot be changed here. Generated points can.")
    match action:
        case "centre":
            return _reshaped(settings, k, x=point[0], y=point[1])
        case "long" | "short":
            return _axis_dragged(settings, k, action, np.array(point))
        case "add":
            return replace(settings, added=(*settings.added, (k, *point)))
        case "remove" | "lift":
            return _taken(settings, at, viewport, put_back=action == "lift")
        case "carry":
            *others, (owner, _, _) = settings.added
            return replace(settings, added=(*others, (owner, *point)))
    raise InputError(f"There is no action {action!r}.")


def with_value(
    settings: Settings, name: str, value: Any, k: int = 0, table: TableTrial | None = None
) -> Settings:
    """The settings after the control `name` is set, for class k if each class has one."""
    value = CONTROLS[name].checked(value)
    if name in ClassShape._fields:
        return _reshaped(settings, k, **{name: value})
    if name == "count":
        return replace(
            settings,
            classes=(settings.classes + STARTING_CLASSES[len(settings.classes) :])[:value],
            added=tuple(point for point in settings.added if point[0] < value),
            removed=tuple(row for row in settings.removed if row[0] < value),
        )
    if name == "prior":
        priors = priors_in_use(settings, table or GeneratedTrial(settings.scenario))
        priors *= (1 - value) / np.delete(priors, k).sum()
        priors[k] = value
        return replace(settings, priors="chosen", chosen_priors=tuple(np.maximum(priors, 1e-9)))
    return replace(settings, **{name: value})


def _rounded(at: Floats, viewport: Viewport) -> tuple[float, float]:
    """The point under the pointer, with no more digits than a pixel is worth."""
    point = viewport.to_data(at)
    pixel = abs(viewport.to_data(at + 1e-3) - point) + np.spacing(abs(point))
    x, y = (round(float(v), -int(np.floor(np.log10(p)))) for v, p in zip(point, pixel, strict=True))
    return x, y


def _reshaped(settings: Settings, k: int, **values: float) -> Settings:
    allowed: dict[str, Any] = {name: SLIDERS[name].nearest(v) for name, v in values.items()}
    classes = list(settings.classes)
    for each in range(len(classes)) if k == ALL_CLASSES else [k]:
        classes[each] = classes[each]._replace(**allowed)
    return replace(settings, classes=tuple(classes))


def _axis_dragged(settings: Settings, k: int, axis: str, point: Floats) -> Settings:
    """The dragged axis follows the pointer. The other keeps its length, unless overtaken."""
    shape = settings.classes[k]
    dx, dy = (point - (shape.x, shape.y)) / HANDLE_RADIUS
    dragged, angle = max(np.hypot(dx, dy), 1e-3), np.degrees(np.arctan2(dy, dx))
    long, short = np.linalg.norm(shape.axes(), axis=1)
    if axis == "long":
        long, short = dragged, min(short, dragged)
    else:
        long, short, angle = max(long, dragged), dragged, angle - 90
    stretch = min(long / short, SLIDERS["stretch"].high)
    scale = dragged * stretch ** (-0.5 if axis == "long" else 0.5)
    return _reshaped(settings, k, scale=scale, stretch=stretch, angle=(angle + 90) % 180 - 90)


def _taken(settings: Settings, at: Floats, viewport: Viewport, put_back: bool) -> Settings:
    """Take out the training point drawn nearest `at`; put back, it is the last added point."""
    scenario = settings.scenario
    X, codes = scenario.training()
    row = int(np.argmin(((np.clip(viewport.to_view(X), 0, 1) - at) ** 2).sum(axis=1)))
    k, added, removed = int(codes[row]), list(settings.added), list(settings.removed)
    if (place := row - (len(X) - len(added))) >= 0:
        del added[place]
    else:
        removed.append((k, int(scenario.kept(k)[row - np.argmax(codes == k)])))
    if put_back:
        added.append((k, *_rounded(at, viewport)))
    return replace(settings, added=tuple(added), removed=tuple(removed))
