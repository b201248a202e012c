"""What a gesture does to the settings. The browser reports only what was touched, and where."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.errors import InputError
from stableqda.live.controls import CONTROLS, SLIDERS
from stableqda.live.models import priors_in_use
from stableqda.live.plane.shapes import Cluster
from stableqda.live.plane.trial import GeneratedTrial, TableTrial
from stableqda.live.plane.viewport import Viewport
from stableqda.live.reshaping import axis_dragged, moved, with_class_count, with_class_value
from stableqda.live.setting_table import Slider
from stableqda.live.settings import Settings

ALL_CLASSES = -1  # in place of a class, for a control that sets them all alike


def edited(
    settings: Settings, change: Mapping[str, Any], viewport: Viewport, table: TableTrial | None
) -> Settings:
    """`change["at"]` is a position in the viewport's unit square, and `change["k"]` a class."""
    action, k, cluster = change["do"], change.get("k", 0), change.get("cluster", 0)
    match action:
        case "set":
            return with_value(settings, change["name"], change["value"], k, table, cluster)
        case "resample":
            # Added points were placed on purpose. The removed ones were draws of the old sample.
            seed = (settings.seed + 1) % (int(SLIDERS["seed"].high) + 1)
            return replace(settings, seed=seed, removed=())
        case "unprobe":
            return replace(settings, probe=())
        case "unline":
            return replace(settings, line=())
    at = _in_square(change["at"])
    point = _rounded(at, viewport)
    if action == "probe":
        return replace(settings, probe=point)
    if action == "line":
        return _with_line(settings, change, point, viewport)
    if table is not None:
        raise InputError("A table's rows cannot be changed here. Generated points can.")
    match action:
        case "centre":
            return _reshaped(settings, k, cluster, moved(_cluster(settings, k, cluster), point))
        case "long" | "short":
            dragged = axis_dragged(_cluster(settings, k, cluster), action, point)
            return _reshaped(settings, k, cluster, dragged)
        case "add":
            return replace(settings, added=(*settings.added, (k, *point)))
        case "remove" | "lift":
            return _taken(settings, at, viewport, put_back=action == "lift")
        case "carry":
            *others, (owner, _, _) = settings.added
            return replace(settings, added=(*others, (owner, *point)))
    raise InputError(f"There is no action {action!r}.")


def moves_a_slider(change: Mapping[str, Any]) -> bool:
    return change["do"] == "set" and type(CONTROLS.get(change["name"])) is Slider


def one_stop_away(settings: Settings, change: Mapping[str, Any]) -> Iterator[Settings]:
    """The settings that an arrow key would give, on the slider that `change` has just moved."""
    name, k, cluster = change["name"], change.get("k", 0), change.get("cluster", 0)
    for value in SLIDERS[name].beside(change["value"]):
        with suppress(InputError):
            yield with_value(settings, name, value, k, cluster=cluster)


def with_value(
    settings: Settings,
    name: str,
    value: Any,
    k: int = 0,
    table: TableTrial | None = None,
    cluster: int = 0,
) -> Settings:
    """The settings after the control `name` is set, for class k if each class has one."""
    value = CONTROLS[name].checked(value)
    if name == "count":
        return with_class_count(settings, value)
    if name == "prior":
        priors = priors_in_use(settings, table or GeneratedTrial(settings.scenario))
        priors *= (1 - value) / np.delete(priors, k).sum()
        priors[k] = value
        return replace(settings, priors="chosen", chosen_priors=tuple(np.maximum(priors, 1e-9)))
    if not CONTROLS[name].per_class:
        return replace(settings, **{name: value})
    classes = list(settings.classes)
    for each in range(len(classes)) if k == ALL_CLASSES else [k]:
        classes[each] = with_class_value(classes[each], name, value, cluster)
    return replace(settings, classes=tuple(classes))


def _in_square(at: Any) -> Floats:
    return np.clip(np.array(at, dtype=float), 0, 1)


def _rounded(at: Floats, viewport: Viewport) -> tuple[float, float]:
    """The point under the pointer, with no more digits than a pixel is worth."""
    point = viewport.to_data(at)
    pixel = abs(viewport.to_data(at + 1e-3) - point) + np.spacing(abs(point))
    x, y = (round(float(v), -int(np.floor(np.log10(p)))) for v, p in zip(point, pixel, strict=True))
    return x, y


def _with_line(
    settings: Settings, change: Mapping[str, Any], point: tuple[float, float], viewport: Viewport
) -> Settings:
    """A new line `from` a spot on the panel of a `model`, or the old one with an `end` moved."""
    if "from" in change:
        ends, model = [_rounded(_in_square(change["from"]), viewport), point], change["model"]
    else:
        ends, model = [settings.line[:2], settings.line[2:]], settings.line_model  # type: ignore[list-item]
        ends[change["end"]] = point
    if ends[0] == ends[1]:
        return settings
    return replace(settings, line=ends[0] + ends[1], line_model=model)


def _cluster(settings: Settings, k: int, position: int) -> Cluster:
    return settings.classes[k].clusters[position]


def _reshaped(settings: Settings, k: int, position: int, cluster: Cluster) -> Settings:
    classes, clusters = list(settings.classes), list(settings.classes[k].clusters)
    clusters[position] = cluster
    classes[k] = classes[k].with_clusters(*clusters)
    return replace(settings, classes=tuple(classes))


def _taken(settings: Settings, at: Floats, viewport: Viewport, put_back: bool) -> Settings:
    """Take out the training point drawn nearest `at`; put back, it is the last added point."""
    scenario = settings.scenario
    X, codes = scenario.training()
    row = int(np.argmin(((np.clip(viewport.to_view(X), 0, 1) - at) ** 2).sum(axis=1)))
    k, added, removed = int(codes[row]), list(settings.added), list(settings.removed)
    if (place := row - (len(X) - len(scenario.added))) >= 0:
        added.remove(scenario.added[place])
    else:
        removed.append((k, int(scenario.kept(k)[row - np.argmax(codes == k)])))
    if put_back:
        added.append((k, *_rounded(at, viewport)))
    return replace(settings, added=tuple(added), removed=tuple(removed))
