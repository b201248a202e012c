"""Members that are histograms of the classes, over boxes that trees have cut to suit them.

Inside a box all classes have one shape, so their densities differ by their shares of it. The
shares are averaged over many trees, each grown on a part of the rows.
"""

from dataclasses import dataclass, replace

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blend.encoding import Bins, Encoded
from stableqda.core.blend.growing import NO_CUT, Boxes, grow, pruned
from stableqda.core.blend.member import Audition, Material
from stableqda.core.memo import memo

VIEWS = 4
MOST_TREES = 96
MOST_ROWS = 12_000  # of one tree
DRAWN_SHARE = 0.85
ENTRIES = (50_000, 240_000)  # the range of rows x trees
ENTRIES_PER_ROW = 24
TRIED_SHARE, MOST_TRIED = 0.6, 20  # of the columns, for one cut
FEWEST_TO_STAY_CUT = 24  # rows of a box, in the short trees
LEVELS_AT_ONCE = 4  # between looks at which rows have reached a last box
LEAST_SHARE = 0.006  # spread over the classes, for what no tree has seen


@dataclass(frozen=True, eq=False)
class Views:
    """A few ways to read the bins; each tree has one.

    `stand_ins` (views, p) take the place of values that are not known, so the average over the
    trees sums such a column out. `orders` (views, bins) line up each categorical column's levels.
    """

    stand_ins: Ints
    orders: tuple[Ints, ...]

    def __call__(self, rows: Encoded) -> Bins:
        """(views x n, p)."""
        views = np.where(rows.unknown, self.stand_ins.astype(np.uint8)[:, None], rows.bins)
        for j, order in enumerate(self.orders, views.shape[2] - len(self.orders)):
            views[:, :, j] = np.take_along_axis(order, views[:, :, j], axis=1)
        return views.reshape(-1, views.shape[2])


@dataclass(frozen=True, eq=False)
class Grove:
    """The trees of one fold's training rows."""

    views: Views
    boxes: Boxes
    n_trees: int

    def shares(self, rows: Encoded, n_classes: int) -> Floats:
        """(K, n): the classes' shares of each row's last box, averaged over the trees."""
        (n, p), flat, boxes = rows.bins.shape, self.views(rows).ravel(), self.boxes
        is_cut = boxes.children >= 0
        box, row = np.divmod(np.arange(self.n_trees * n), n)
        starts = (box % VIEWS * n + row) * p
        moving, (children, columns, cuts) = np.flatnonzero(is_cut[box]), self._steps()
        while moving.size:
            at, own = box.take(moving), starts.take(moving)
            for _ in range(LEVELS_AT_ONCE):
                at = children.take(at) + (flat.take(own + columns.take(at)) > cuts.take(at))
            box[moving] = at
            moving = moving[is_cut.take(at)]
        cells = boxes.classes.take(box, axis=0) * n + row[:, None]
        shares = self._box_shares().take(box, axis=0)
        sums = np.bincount(cells.ravel(), shares.ravel(), n_classes * n)
        return sums.reshape(n_classes, n) / self.n_trees

    @memo
    def _steps(self) -> tuple[Ints, Ints, Bins]:
        """The boxes' children, columns and cuts, where a last box leads to itself."""
        boxes, is_cut = self.boxes, self.boxes.children >= 0
        return (
            np.where(is_cut, boxes.children, np.arange(len(is_cut))),
            np.where(is_cut, boxes.columns, 0),
            np.where(is_cut, boxes.cuts, NO_CUT).astype(np.uint8),
        )

    @memo
    def _box_shares(self) -> Floats:
        return self.boxes.counts / self.boxes.counts.sum(axis=1, keepdims=True).clip(1)


@dataclass(frozen=True, eq=False)
class Trees:
    """The average of several groves."""

    groves: tuple[Grove, ...]
    n_classes: int

    def scores(self, rows: Encoded) -> Floats:
        shares = [grove.shares(rows, self.n_classes) for grove in self.groves]
        return np.log(np.mean(shares, axis=0) + LEAST_SHARE / self.n_classes)


def audition_trees(material: Material) -> dict[str, Audition]:
    """Deep trees suit labels that follow rules, and the same trees cut short suit noisy ones."""
    deep = _groves(material)
    short = [replace(grove, boxes=pruned(grove.boxes, FEWEST_TO_STAY_CUT)) for grove in deep]
    return {
        "density trees": _audition(material, deep),
        "short density trees": _audition(material, short),
    }


def _groves(material: Material) -> list[Grove]:
    """One for each fold, and one of all the rows."""
    rng, trainings = np.random.default_rng(material.seed), material.trainings
    size, p = material.weights.sum(), material.rows.bins.shape[1]
    entries = np.clip(ENTRIES_PER_ROW * size, *ENTRIES) * (1 if material.n_classes == 2 else 2)
    n_trees = min(entries / min(size * DRAWN_SHARE**2, MOST_ROWS), MOST_TREES) / len(trainings)
    n_tried = min(p, max(2, round(min(TRIED_SHARE * p, max(MOST_TRIED, 2 * np.sqrt(p))))))
    return [_grove(material, rows, max(2, round(n_trees)), n_tried, rng) for rows in trainings]


def _audition(material: Material, groves: list[Grove]) -> Audition:
    """The final member pools every fold's trees, so nothing is grown twice."""
    K = material.n_classes
    held_out = material.held_out_scores([Trees((grove,), K) for grove in groves[:-1]])
    return Audition(held_out, lambda: Trees(tuple(groves), K))


def _grove(
    material: Material, train: Ints, n_trees: int, n_tried: int, rng: np.random.Generator
) -> Grove:
    rows, codes, weights = material.rows.take(train), material.codes[train], material.weights[train]
    views = _views(material, train, rng)
    # A row of weight w enters a tree about w times, less the share that is left out.
    rate = min(DRAWN_SHARE, MOST_ROWS / weights.sum())
    times = (rate * weights + rng.random((n_trees, len(train)))).astype(np.intp)
    times[:, weights.argmax()] += ~times.any(axis=1)
    trees, drawn = np.divmod(np.repeat(np.arange(times.size), times.ravel()), len(train))
    drawn += trees % VIEWS * len(train)
    boxes = grow(views(rows), np.tile(codes, VIEWS), drawn, trees, n_tried, rng)
    return Grove(views, boxes, n_trees)


def _views(material: Material, train: Ints, rng: np.random.Generator) -> Views:
    """Each view orders a column's levels by their share of one class, in a resample."""
    every, n_numeric = material.rows.bins, material.rows.normal.shape[1]
    ranks = (np.arange(VIEWS)[:, None] + rng.random(every.shape[1])) / VIEWS
    some = np.sort(every[rng.choice(train, 64)], axis=0)
    stand_ins = np.take_along_axis(some, rng.permuted((ranks * 64).astype(int), axis=0), axis=0)
    codes = material.codes[train]
    weights = material.weights[train] * rng.standard_exponential((VIEWS, len(train)))
    chosen = codes == rng.choice(np.unique(codes), VIEWS)[:, None]
    hits, usual, orders = (weights * chosen).ravel(), chosen.mean(axis=1, keepdims=True), []
    for column in every.T[n_numeric:]:
        n_bins = int(column.max()) + 1
        cells = (np.arange(VIEWS)[:, None] * n_bins + column[train]).ravel()
        found, seen = (
            np.bincount(cells, each, VIEWS * n_bins).reshape(VIEWS, -1)
            for each in (hits, weights.ravel())
        )
        orders.append(((found + 2 * usual) / (seen + 2)).argsort(kind="stable").argsort())
    return Views(stand_ins.astype(np.intp), tuple(orders))
