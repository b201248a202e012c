"""How generated classes follow their handles and their controls."""

from dataclasses import replace

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.errors import InputError
from stableqda.live.controls import SLIDERS
from stableqda.live.plane.shapes import ClassShape, Cluster
from stableqda.live.settings import CLASS_FIELDS, STARTING_CLASSES, Settings

HANDLE_RADIUS = 1.5  # the draggable ellipse, in multiples of the cluster's own axes
_NEW_CLUSTER_GAP = 3.5  # from the class's first cluster


def handle_spots(cluster: Cluster) -> Floats:
    """The centre, then the ends of the axes: long, short, long, short."""
    axes = HANDLE_RADIUS * cluster.axes()
    return (cluster.x, cluster.y) + np.concatenate([np.zeros((1, 2)), axes, -axes])


def moved(cluster: Cluster, point: tuple[float, float]) -> Cluster:
    return _snapped(cluster, x=point[0], y=point[1])


def axis_dragged(cluster: Cluster, axis: str, point: tuple[float, float]) -> Cluster:
    """The dragged axis follows the pointer. The other keeps its length, unless overtaken."""
    dx, dy = np.subtract(point, (cluster.x, cluster.y)) / HANDLE_RADIUS
    dragged, angle = max(np.hypot(dx, dy), 1e-3), np.degrees(np.arctan2(dy, dx))
    long, short = np.linalg.norm(cluster.axes(), axis=1)
    if axis == "long":
        long, short = dragged, min(short, dragged)
    else:
        long, short, angle = max(long, dragged), dragged, angle - 90
    stretch = min(long / short, SLIDERS["stretch"].high)
    scale = dragged * stretch ** (-0.5 if axis == "long" else 0.5)
    return _snapped(cluster, scale=scale, stretch=stretch, angle=(angle + 90) % 180 - 90)


def with_class_value(shape: ClassShape, name: str, value: float, position: int) -> ClassShape:
    """The class after one of its controls is set, for the cluster at `position` if each has one."""
    if name in CLASS_FIELDS:
        return shape._replace(**{name: value})  # type: ignore[arg-type]
    clusters = list(shape.clusters)
    if name == "cluster_count":
        spare = [_beside(clusters[0], each) for each in range(len(clusters), int(value))]
        return shape.with_clusters(*(clusters + spare)[: int(value)])
    if name in Cluster._fields:
        clusters[position] = _snapped(clusters[position], **{name: value})
    else:
        clusters[position] = _with_spread(clusters[position], name, value)
    return shape.with_clusters(*clusters)


def with_class_count(settings: Settings, count: int) -> Settings:
    """Classes that go are shelved with their edits, unless they would come back the same anyway."""
    known = settings.classes + settings.shelved
    shapes = known + STARTING_CLASSES[len(known) :]
    changed = [k for k, shape in enumerate(shapes) if shape != STARTING_CLASSES[k]]
    changed += [int(edit[0]) for edit in (*settings.added, *settings.removed)]
    shelved = shapes[count : max(changed, default=0) + 1]
    return replace(settings, classes=shapes[:count], shelved=shelved)


def _snapped(cluster: Cluster, **values: float) -> Cluster:
    return cluster._replace(**{name: SLIDERS[name].nearest(v) for name, v in values.items()})


def _beside(first: Cluster, position: int) -> Cluster:
    """A copy of the first cluster, shifted up or down for the second, and across for the third."""
    x, y = (value - np.copysign(_NEW_CLUSTER_GAP, value) for value in (first.x, first.y))
    return moved(first, (first.x, y) if position == 1 else (x, first.y))


def _with_spread(cluster: Cluster, name: str, value: float) -> Cluster:
    typed = Cluster.of_spread(cluster.x, cluster.y, **cluster.spread() | {name: value})
    scale, stretch = SLIDERS["scale"], SLIDERS["stretch"]
    if round(typed.stretch, 4) > stretch.high:
        raise InputError(f"A class can be at most {stretch.high:g} times as long as it is wide.")
    if not scale.low <= round(typed.scale, 4) <= scale.high:
        raise InputError(
            f"That spread has a scale of {typed.scale:.2g}, and a class's must be from "
            f"{scale.low:g} to {scale.high:g}."
        )
    return typed
