"""Where in a panel's unit square a label is least in the way."""

from collections.abc import Sequence

import numpy as np

from stableqda.core.arrays import Bools, Floats
from stableqda.live.plane.boundaries import NODES, SIDE

_MOST_TRIED = 80
# A label is wider than it is tall, so a gap across counts for less.
_LABEL_SHAPE = np.array([0.35, 1.0])
_ENOUGH_ROOM = 0.07


def spots_on_curves(curves: Sequence[Floats]) -> list[list[float] | None]:
    """For each curve, a point of it that is clear of the other curves and labels, if it has any."""
    tried = [_sample(curve[(abs(curve - 0.5) < 0.46).all(axis=1)]) for curve in curves]
    spots: list[list[float] | None] = []
    for i, own in enumerate(tried):
        others = np.concatenate([np.empty((0, 2)), *tried[:i], *tried[i + 1 :]])
        labels = np.reshape([spot for spot in spots if spot], (-1, 2))
        room = np.minimum(_gaps(own * _LABEL_SHAPE, labels * _LABEL_SHAPE), _ENOUGH_ROOM)
        merit = 10 * room + _gaps(own, others)
        spots.append(own[merit.argmax()].tolist() if len(own) else None)
    return spots


def spot_in_region(
    region: Bools, points: Floats, labels: Sequence[Sequence[float]]
) -> list[float] | None:
    """A spot deep in a region of the grid, and clear of the points and labels if it can be."""
    inside = region.reshape(SIDE, SIDE)[::2, ::2].ravel()
    grid = np.stack(np.meshgrid(NODES[::2], NODES[::2]), axis=2).reshape(-1, 2)
    own = grid[inside]
    if not len(own):
        return None
    walls = np.concatenate([grid[~inside], np.reshape(labels, (-1, 2))])
    depth = np.minimum(_gaps(own, walls), 0.5 - abs(own - 0.5).max(axis=1))
    clear = np.minimum(_gaps(own, points[:: len(points) // 1000 + 1]), _ENOUGH_ROOM / 2)
    merit = np.minimum(depth, _ENOUGH_ROOM) + clear + depth / 100
    return own[merit.argmax()].tolist()


def _sample(points: Floats) -> Floats:
    return points[:: len(points) // _MOST_TRIED + 1]


def _gaps(points: Floats, others: Floats) -> Floats:
    """From each point to the nearest of the others, or 1 if there are none."""
    across, up = (points[:, axis, None] - others[:, axis] for axis in range(2))
    return np.sqrt((across**2 + up**2).min(axis=1, initial=1.0))
