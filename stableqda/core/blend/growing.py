"""Cut binned rows into boxes in which the classes part. All trees grow together, by levels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stableqda.core.arrays import Ints
from stableqda.core.blend.encoding import Bins
from stableqda.core.stopping import stop_if_unwanted

DEEPEST = 24
FEWEST_TO_CUT = 3
SIDES = 4  # a cut is judged on a box's main classes, so that many classes cost no more than four
NO_CUT = 255


class Boxes(NamedTuple):
    """The boxes of all trees; the first are their roots.

    A row goes on to box `children`, or the next if its bin in `columns` is over `cuts`. A last
    box has the child -1. `classes` and `counts` (boxes, up to 4) are of a box's commonest classes.
    """

    columns: Ints
    cuts: Ints
    children: Ints
    classes: Ints
    counts: Ints


def grow(
    bins: Bins, codes: Ints, rows: Ints, trees: Ints, n_tried: int, rng: np.random.Generator
) -> Boxes:
    """Tree `trees[i]` gets row `rows[i]`. Each cut is the best in `n_tried` random columns."""
    p, flat, K = bins.shape[1], bins.ravel(), int(codes.max()) + 1
    starts, codes, box = rows * p, codes[rows], trees
    levels, n_boxes, n_above = [], int(trees.max()) + 1, 0
    for depth in range(DEEPEST + 1):
        stop_if_unwanted()
        counts = np.bincount(box * K + codes, minlength=n_boxes * K).reshape(n_boxes, K)
        ranked = np.argsort(-counts, axis=1, kind="stable")
        main = np.take_along_axis(counts, ranked[:, :SIDES], axis=1)
        sizes = counts.sum(axis=1)
        is_open = (sizes >= FEWEST_TO_CUT) & (main[:, 0] < sizes) & (depth < DEEPEST)
        uncut = np.full(n_boxes, -1)
        level = Boxes(uncut, uncut.copy(), uncut.copy(), ranked[:, :SIDES].copy(), main)
        levels.append(level)
        if not is_open.any():
            break
        inside = is_open[box]
        box, starts, codes = (is_open.cumsum() - 1)[box[inside]], starts[inside], codes[inside]
        sides = codes if K <= SIDES else _sides(ranked[is_open], rng)[box, codes]
        tried = _random_columns(p, n_tried, int(is_open.sum()), rng)
        values = flat.take(tried.take(box, axis=1) + starts)
        choices, cuts = _best_cuts(values, box, sides, sizes[is_open])
        columns = tried[choices, np.arange(len(cuts))]
        # A box that these columns cannot cut may yet be cut by others.
        goes_on = (cuts < NO_CUT) | (rng.random(len(cuts)) < 0.7 * (n_tried < p))
        first_child = 2 * (goes_on.cumsum() - 1)
        n_above, n_boxes = n_above + n_boxes, 2 * int(goes_on.sum())
        level.columns[is_open], level.cuts[is_open] = columns, cuts
        level.children[is_open] = np.where(goes_on, n_above + first_child, -1)
        inside = goes_on[box]
        box, starts, codes = box[inside], starts[inside], codes[inside]
        box = first_child[box] + (flat.take(starts + columns[box]) > cuts[box])
    return Boxes(*map(np.concatenate, zip(*levels, strict=True)))


def pruned(boxes: Boxes, fewest: int) -> Boxes:
    """The same trees without the cuts of boxes that hold under `fewest` rows."""
    stays_cut = (boxes.children >= 0) & (boxes.counts.sum(axis=1) >= fewest)
    kept = np.ones(len(stays_cut), bool)
    parents = np.flatnonzero(boxes.children >= 0)[:, None]
    kept[boxes.children[parents] + np.arange(2)] = stays_cut[parents]
    children = np.where(stays_cut, (kept.cumsum() - 1)[boxes.children], -1)
    return Boxes(*(field[kept] for field in boxes._replace(children=children)))


def _sides(ranked: Ints, rng: np.random.Generator) -> Ints:
    """(boxes, K): a side for each of the commonest classes, and any side for the others."""
    sides = rng.integers(SIDES, size=ranked.shape)
    np.put_along_axis(sides, ranked[:, :SIDES], np.arange(SIDES), axis=1)
    return sides


def _random_columns(p: int, n_tried: int, n_boxes: int, rng: np.random.Generator) -> Ints:
    """(n_tried, boxes) columns, different within a box: a stretch of one of a few shuffles."""
    shuffles = rng.permuted(np.tile(np.arange(p), (min(n_boxes, 16), 1)), axis=1)
    places = (np.arange(n_tried)[:, None] + rng.integers(p, size=n_boxes)) % p
    return shuffles[rng.integers(len(shuffles), size=n_boxes), places]


def _best_cuts(values: Bins, box: Ints, sides: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """For each box, which of the (tried, n) `values` to cut and where, by Gini's measure."""
    # One sort of (box, bin, side), packed into an integer, orders all boxes at once.
    keys = values.astype(np.int32)
    keys <<= 2
    keys |= (box << 10 | sides).astype(np.int32)
    keys.sort(axis=1)
    firsts, n = sizes.cumsum() - sizes, len(box)
    gains = _gains(keys & 3, np.bincount(box * SIDES + sides, minlength=len(sizes) * SIDES), sizes)
    keys >>= 2
    gains[:, :-1] *= keys[:, 1:] != keys[:, :-1]
    best = np.maximum.reduceat(gains, firsts, axis=1)
    choices, most = best.argmax(axis=0), best.max(axis=0)
    is_best = gains[choices.repeat(sizes), np.arange(n)] == most.repeat(sizes)
    places = np.minimum.reduceat(np.where(is_best, np.arange(n), n), firsts)
    below, above = keys[choices, places] & 255, keys[choices, np.minimum(places + 1, n - 1)] & 255
    return choices, np.where(most > 1e-9, (below + above) // 2, NO_CUT)


def _gains(sides: NDArray[np.int32], side_counts: Ints, sizes: Ints) -> NDArray[np.float32]:
    """The gain of a cut after each of the (tried, n) sorted rows, up to a factor for each box."""
    left = np.arange(1, sides.shape[1] + 1) - (sizes.cumsum() - sizes).repeat(sizes)
    right = sizes.repeat(sizes) - left
    present = [(k, own) for k, own in enumerate(side_counts.reshape(-1, SIDES).T) if own.any()]
    gains = np.zeros(sides.shape, np.float32)
    for side, counts in present[len(present) == 2 :]:  # of two sides, one says all
        expected = (counts.cumsum() - counts).repeat(sizes) + left * (counts / sizes).repeat(sizes)
        excess = (sides == side).cumsum(axis=1, dtype=np.int32).astype(np.float32)
        excess -= expected.astype(np.float32)
        gains += np.square(excess, out=excess)
    gains *= ((right > 0) / np.maximum(left * right, 1)).astype(np.float32)
    return gains
