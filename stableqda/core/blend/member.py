"""What a member of the blend offers, and what it is fitted from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blend.encoding import Encoded
from stableqda.core.holdout.folds import Split


class Member(Protocol):
    """A frozen dataclass of arrays, with no training rows."""

    def scores(self, rows: Encoded) -> Floats:
        """(K, n) log prior + log class density, less any term that all classes share."""
        ...


class Audition(NamedTuple):
    """A member's (K, n) scores of the held-out rows, and a call that gives its final fit."""

    held_out: Floats
    fitted: Callable[[], Member]


class Material(NamedTuple):
    """The encoded training rows, with their classes, weights and folds."""

    rows: Encoded
    codes: Ints
    weights: Floats
    n_classes: int
    splits: Sequence[Split]
    seed: int

    @property
    def held(self) -> Ints:
        """The held-out rows, fold after fold."""
        return np.concatenate([np.empty(0, np.intp), *(held for _, held in self.splits)])

    @property
    def trainings(self) -> list[Ints]:
        """Each fold's training rows, and last of all every row."""
        return [train for train, _ in self.splits] + [np.arange(len(self.codes))]

    def shares(self, rows: Ints) -> Floats:
        """The classes' shares of these rows. None is quite 0."""
        sizes = np.bincount(self.codes[rows], self.weights[rows], self.n_classes) + 1e-6
        return sizes / sizes.sum()

    def held_out_scores(self, members: Sequence[Member]) -> Floats:
        """(K, n): the `held` rows, each scored by the member of its fold."""
        pairs = zip(members, self.splits, strict=True)
        parts = [member.scores(self.rows.take(held)) for member, (_, held) in pairs]
        return np.hstack([np.empty((self.n_classes, 0)), *parts])
