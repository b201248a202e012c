"""Boosted trees as plain arrays, which a model file can hold."""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class BoostedTree:
    """By node. A leaf has a `left` of 0; elsewhere a row goes left up to the `threshold`.

    A node that splits categories has a row of `turns_left` instead, numbered in `category_split`
    (-1 for the others), with a flag for each category and a last one for any beyond them.
    """

    column: Ints
    threshold: Floats
    gap_goes_left: Bools
    left: Ints
    right: Ints
    value: Floats
    category_split: Ints
    turns_left: Bools

    def __call__(self, X: Floats) -> Floats:
        nodes, moving = np.zeros(len(X), dtype=np.intp), np.arange(len(X))
        for _ in self.left:  # no path is longer than this
            moving = moving[self.left[nodes[moving]] > 0]
            if not moving.size:
                break
            at = nodes[moving]
            goes_left = self._goes_left(at, X[moving, self.column[at]])
            nodes[moving] = np.where(goes_left, self.left[at], self.right[at])
        return self.value[nodes]

    def _goes_left(self, nodes: Ints, values: Floats) -> Bools:
        gaps, splits = np.isnan(values), self.category_split[nodes]
        goes_left = np.where(gaps, self.gap_goes_left[nodes], values <= self.threshold[nodes])
        by_category = (splits >= 0) & ~gaps
        category = np.minimum(values[by_category], self.turns_left.shape[1] - 1).astype(int)
        goes_left[by_category] = self.turns_left[splits[by_category], category]
        return goes_left


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """A class's score is its baseline plus its trees. Of two classes the first has none."""

    baselines: Floats
    trees: tuple[tuple[BoostedTree, ...], ...]

    def scores(self, X: Floats) -> Floats:
        sums = [sum((tree(X) for tree in own), np.zeros(len(X))) for own in self.trees]
        return np.column_stack(sums) + self.baselines
