"""Stable classes in the plane, from a few numbers that a person can set by hand."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.skewed import keep_probability
from stableqda.core.known import known_model
from stableqda.core.laws.sampling import StableDraws
from stableqda.core.model import Model
from stableqda.core.spec import Spec
from stableqda.live.plane.shapes import MOST_ROWS, ClassShape, merged

HELD_OUT_ROWS = 4000  # over all classes, in the proportions of the training rows
STRAY_SPREAD = 15.0  # a contaminated row comes from a normal cloud this wide around the origin


class PlaneRows(NamedTuple):
    """Positions in the plane, and the class of each."""

    X: Floats
    codes: Ints


@dataclass(frozen=True)
class Scenario:
    """Generated classes in the plane, all with one `tail` index.

    The draws depend on `seed` alone, so the points glide as any other field moves.
    `added` holds (class, x, y) and `removed` holds (class, position among that class's draws).
    They and `contamination` touch the training rows only.
    """

    tail: float
    classes: tuple[ClassShape, ...]
    contamination: float = 0.0
    seed: int = 0
    added: tuple[tuple[int, float, float], ...] = ()
    removed: tuple[tuple[int, int], ...] = ()

    @property
    def bayes_spec(self) -> Spec:
        """With the true parameters, this is the law that the rows are drawn from."""
        most = max(len(shape.clusters) for shape in self.classes)
        skewed = any(shape.skew for shape in self.classes)
        return Spec(likelihood="exact", alpha=self.tail, components=most, skew=skewed)

    def truth(self) -> tuple[Floats, Floats, Floats]:
        """Each class's location and scatter when it is taken as one ellipse, and its share."""
        sizes = np.array([shape.size for shape in self.classes])
        wholes = (merged(shape.ellipses(skewed=False)) for shape in self.classes)
        locations, scatters, _ = map(np.array, zip(*wholes, strict=True))
        return locations, scatters, sizes / sizes.sum()

    def true_model(self, spec: Spec) -> Model:
        """The model that is given the true parameters, as far as its form can hold them.

        With more than one component it gets every cluster. What it has no room for, clusters or
        skew, goes into an ellipse with the mean and covariance that they have at a tail index of 2.
        """
        parts = [shape.ellipses(spec.skew) for shape in self.classes]
        if spec.components == 1:
            parts = [[merged(own)] for own in parts]
        owners = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        locations, scatters, slants = map(np.array, zip(*chain(*parts), strict=True))
        if spec.scatter == "diagonal":
            scatters = scatters * np.eye(2)
        sizes = np.array([shape.size for shape in self.classes])
        return known_model(locations, scatters, sizes / sizes.sum(), spec, owners, slants=slants)

    def kept(self, k: int) -> Ints:
        """The positions of class k's draws that are still training rows."""
        kept = np.ones(self.classes[k].size, dtype=bool)
        kept[[i for owner, i in self.removed if owner == k and i < len(kept)]] = False
        return np.flatnonzero(kept)

    def training(self) -> PlaneRows:
        """Each class's kept draws in turn, then the added points."""
        parts = []
        for k, shape in enumerate(self.classes):
            points = self._points(k, shape.size, MOST_ROWS)
            strays = round(self.contamination * shape.size)
            points[:strays] = STRAY_SPREAD * _draws(self.seed, k, MOST_ROWS)[0].normal[:strays]
            parts.append(points[self.kept(k)] if self.removed else points)
        drawn, added = _stacked(parts), np.array(self.added, dtype=float).reshape(-1, 3)
        codes = np.concatenate([drawn.codes, added[:, 0].astype(np.intp)])
        return PlaneRows(np.concatenate([drawn.X, added[:, 1:]]), codes)

    def held_out(self) -> PlaneRows:
        total = sum(shape.size for shape in self.classes)
        counts = [max(1, round(HELD_OUT_ROWS * shape.size / total)) for shape in self.classes]
        return _stacked([self._points(k, n, HELD_OUT_ROWS) for k, n in enumerate(counts)])

    def _points(self, k: int, n: int, stock: int) -> Floats:
        """The first n of class k's `stock` of draws. Its clusters take them in turn."""
        shape, (draws, chances) = self.classes[k], _draws(self.seed, k, stock)
        draws = StableDraws(draws.angle[:n], draws.wait[:n], draws.normal[:n])
        spread = np.sqrt(draws.mixing(self.tail))
        if shape.skew:
            kept = chances[:n] < keep_probability(spread * (draws.normal @ shape.slant()))
            spread = np.where(kept, spread, -spread)
        points, clusters = np.empty((n, 2)), shape.clusters
        for first, cluster in enumerate(clusters):
            own = slice(first, None, len(clusters))
            # Along the cluster's own axes, so that its points turn with its ellipse.
            offsets = spread[own, None] * (draws.normal[own] @ cluster.axes())
            points[own] = (cluster.x, cluster.y) + offsets
        return points


@lru_cache(maxsize=128)
def _draws(seed: int, k: int, rows: int) -> tuple[StableDraws, Floats]:
    """With each draw comes a uniform number, which decides whether skew mirrors it."""
    rng = np.random.default_rng([seed, k, rows])
    return StableDraws.draw(rows, 2, rng), rng.random(rows)


def _stacked(parts: list[Floats]) -> PlaneRows:
    return PlaneRows(np.concatenate(parts), np.repeat(np.arange(len(parts)), list(map(len, parts))))
