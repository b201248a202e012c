"""Stable classes in the plane, from a few numbers that a person can set by hand."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.laws.sampling import StableDraws
from stableqda.core.model import Model, known_model
from stableqda.core.spec import Spec
from stableqda.live.plane.shapes import MOST_ROWS, ClassShape

HELD_OUT_ROWS = 4000  # over all classes, in the proportions of the training rows
STRAY_SPREAD = 15.0  # a contaminated row comes from a normal cloud this wide around the origin


class Points(NamedTuple):
    """Positions in the plane, and the class of each."""

    X: Floats
    codes: Ints


@dataclass(frozen=True)
class Scenario:
    """The draws depend on `seed` alone, so the points glide as any other field moves.

    `added` holds (class, x, y) and `removed` holds (class, position among that class's draws).
    They and `contamination` touch the training rows only.
    """

    tail: float
    classes: tuple[ClassShape, ...]
    contamination: float = 0.0
    seed: int = 0
    added: tuple[tuple[int, float, float], ...] = ()
    removed: tuple[tuple[int, int], ...] = ()

    def truth(self) -> tuple[Floats, Floats, Floats]:
        """The locations, scatters and class shares that the rows are drawn from."""
        sizes = np.array([shape.size for shape in self.classes])
        locations = np.array([(shape.x, shape.y) for shape in self.classes], dtype=float)
        return locations, np.array([shape.scatter() for shape in self.classes]), sizes / sizes.sum()

    def true_model(self, spec: Spec) -> Model:
        """The model that is given the true parameters, in place of estimates."""
        return known_model(*self.truth(), spec)

    def kept(self, k: int) -> Ints:
        """The positions of class k's draws that are still training rows."""
        kept = np.ones(self.classes[k].size, dtype=bool)
        kept[[i for owner, i in self.removed if owner == k and i < len(kept)]] = False
        return np.flatnonzero(kept)

    def training(self) -> Points:
        """Each class's kept draws in turn, then the added points."""
        parts = []
        for k, shape in enumerate(self.classes):
            draws = _first(_draws(self.seed, k, MOST_ROWS), shape.size)
            points = self._points(draws, shape)
            strays = round(self.contamination * shape.size)
            points[:strays] = STRAY_SPREAD * draws.normal[:strays]
            parts.append(points[self.kept(k)])
        drawn, added = _stacked(parts), np.array(self.added, dtype=float).reshape(-1, 3)
        codes = np.concatenate([drawn.codes, added[:, 0].astype(np.intp)])
        return Points(np.concatenate([drawn.X, added[:, 1:]]), codes)

    def held_out(self) -> Points:
        total = sum(shape.size for shape in self.classes)
        parts = []
        for k, shape in enumerate(self.classes):
            count = max(1, round(HELD_OUT_ROWS * shape.size / total))
            parts.append(self._points(_first(_draws(self.seed, k, HELD_OUT_ROWS), count), shape))
        return _stacked(parts)

    def _points(self, draws: StableDraws, shape: ClassShape) -> Floats:
        # Along the class's own axes, so that its points turn with its ellipse.
        spread = np.sqrt(draws.mixing(self.tail))[:, None]
        return (shape.x, shape.y) + spread * (draws.normal @ shape.axes())


@lru_cache(maxsize=128)
def _draws(seed: int, k: int, rows: int) -> StableDraws:
    return StableDraws.draw(rows, 2, np.random.default_rng([seed, k, rows]))


def _first(draws: StableDraws, n: int) -> StableDraws:
    return StableDraws(draws.angle[:n], draws.wait[:n], draws.normal[:n])


def _stacked(parts: list[Floats]) -> Points:
    return Points(np.concatenate(parts), np.repeat(np.arange(len(parts)), list(map(len, parts))))
