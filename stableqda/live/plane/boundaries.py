"""A model's decision regions, boundaries and ellipses, as curves in a viewport's unit square.

A curve is an (n, 2) array in which a row of NaN lifts the pen.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np
from contourpy import ContourGenerator, FillType, LineType, SerialContourGenerator, ZInterp

from stableqda.core.arrays import Floats, Ints
from stableqda.core.memo import memo
from stableqda.core.model import Model
from stableqda.core.posteriors import posterior
from stableqda.live.plane.viewport import Viewport

SIDE = 76
# The grid overhangs the square, so that the edges of its polygons fall outside the picture.
NODES = np.linspace(-0.01, 1.01, SIDE)
_X, _Y = np.meshgrid(NODES, NODES)
_TURN = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_PEN_UP = np.full((1, 2), np.nan)


class DecisionMap:
    """One model's scores on a grid over one viewport."""

    def __init__(self, model: Model, viewport: Viewport) -> None:
        self.model, self.viewport = model, viewport
        self.scores = model.scores(_grid_in(viewport)).T

    @memo
    def winners(self) -> Ints:
        return self.scores.argmax(axis=0)

    @memo
    def layers(self) -> list[Floats]:
        """For each class but the last, the even-odd polygons where it beats all later classes.

        Painted last to first over the last class's colour, they leave the decision regions.
        """
        return [_polygons(contours) for contours in self._contours()]

    @memo
    def boundary(self) -> Floats:
        """Every stretch of boundary once, so that a dashed line stays dashed."""
        lines = [contours.lines(0)[0][0] for contours in self._contours()]
        curves = {k: np.asarray(line, float) for k, line in enumerate(lines) if line is not None}
        owners = np.repeat([0, *curves], [1, *(len(curve) + 1 for curve in curves.values())])
        return self._visible(joined(curves.values()), owners)

    def posteriors(self) -> Floats:
        """(SIDE, SIDE, K), with the bottom row first."""
        return posterior(self.scores.T).reshape(SIDE, SIDE, -1)

    def disagreement(self, other: "DecisionMap") -> Floats:
        """Even-odd polygons where the two models choose different classes."""
        agreement = np.minimum(self._margins(), other._margins()).max(axis=0)
        return _polygons(_contours_of(-agreement))

    def _margins(self) -> Floats:
        second, best = np.partition(self.scores, -2, axis=0)[-2:]
        return self.scores - np.where(self.scores == best, second, best)

    @memo
    def _contours(self) -> list[ContourGenerator]:
        best_later, leads = self.scores[-1], []
        for scores in self.scores[-2::-1]:
            leads.append(scores - best_later)
            best_later = np.maximum(best_later, scores)
        # The nudge gives an exact tie to the earlier class, as `predict` does.
        return [_contours_of(lead + 1e-300) for lead in reversed(leads)]

    def _scores_on(self, curve: Floats) -> Floats:
        """(K, n) for a contour's points, each of which lies between two nodes of the grid."""
        steps = np.fmax((curve - NODES[0]) / (NODES[1] - NODES[0]), 0)
        below, above = np.floor(steps + 1e-9), np.ceil(steps - 1e-9)
        first, second = (
            self.scores.take((at @ (1, SIDE)).astype(np.intp), 1) for at in (below, above)
        )
        return first + (second - first) * ((steps - below) @ (1, 1))

    def _visible(self, curve: Floats, owners: Ints) -> Floats:
        """The parts of each class's curve that no earlier class covers, cut at the junctions."""
        if not owners.any():
            return curve
        scores = self._scores_on(curve)
        earlier = np.arange(len(scores))[:, None] < owners
        best_earlier = np.where(earlier, scores, -np.inf).max(axis=0)
        lead = np.where(earlier, -np.inf, scores).max(axis=0) - best_earlier
        lead[np.isnan(curve[:, 0])] = np.nan
        shown, hidden = lead >= 0, lead < 0
        cuts = np.flatnonzero((shown[:-1] & hidden[1:]) | (hidden[:-1] & shown[1:]))
        share = (lead[cuts] / (lead[cuts] - lead[cuts + 1]))[:, None]
        junctions = curve[cuts] + share * (curve[cuts + 1] - curve[cuts])
        return np.insert(np.where(shown[:, None], curve, np.nan), cuts + 1, junctions, axis=0)


def ellipses(model: Model, mass: float) -> list[Floats]:
    """For each component, in data units, the ellipse that holds `mass` under its own law."""
    variances, directions = np.linalg.eigh(model.scatters)
    lengths = np.sqrt(np.maximum(variances, 0) * model.mass_distances(mass)[:, None])
    axes = (directions * lengths[:, None, :]).transpose(0, 2, 1)
    return list(model.locations[:, None, :] + CIRCLE @ axes)


def joined(curves: Iterable[Floats]) -> Floats:
    return np.concatenate([_PEN_UP, *(part for curve in curves for part in (curve, _PEN_UP))])


@lru_cache(maxsize=8)  # each model of a frame needs it, and each frame of a drag
def _grid_in(viewport: Viewport) -> Floats:
    across, up = viewport.to_data(np.column_stack([NODES, NODES])).T
    return np.array([np.tile(across, SIDE), np.repeat(up, SIDE)]).T


def _contours_of(field: Floats) -> ContourGenerator:
    # `contour_generator` spends longer looking for masked values than this does on the contours.
    return SerialContourGenerator(
        _X,
        _Y,
        field.reshape(SIDE, SIDE),
        None,  # type: ignore[arg-type]
        corner_mask=False,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.ChunkCombinedOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )


def _polygons(contours: ContourGenerator) -> Floats:
    (points,), (offsets,) = contours.filled(0, np.inf)  # type: ignore[misc]
    if points is None or offsets is None:
        return _PEN_UP
    return joined(points[start:end] for start, end in pairwise(offsets.tolist()))
