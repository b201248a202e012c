"""The fitted blend.

score_k(x) = intercept_k + sum over members of weight x (softened log posterior of k)
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blend.encoding import Encoding
from stableqda.core.blend.member import Member
from stableqda.core.blend.weighing import evidence
from stableqda.core.blocks import for_each_block
from stableqda.core.model import Model
from stableqda.core.posteriors import log_posterior, log_sum, posterior
from stableqda.core.stopping import stop_if_unwanted
from stableqda.core.validation import as_table, refuse_infinity
from stableqda.errors import InputError

LEAST_WIDTH = 50  # in values for each row, which keeps the trees' blocks in the cache


@dataclass(frozen=True, eq=False)
class Blend:
    """Weighted `members`, heaviest first, each with its name and its held-out error rate.

    The members say how the classes' densities differ at a row. The `outline`, a plain model, says
    where rows lie at all, so class k has the density outline(x) P(k | x) / prior_k.
    """

    encoding: Encoding
    members: tuple[Member, ...]
    names: tuple[str, ...]
    weights: Floats
    errors: Floats
    intercepts: Floats
    priors: Floats
    outline: Model
    fallbacks: tuple[str, ...] = ()

    def scores(self, X: ArrayLike, then: Callable[[Floats], Floats] = np.asarray) -> Floats:
        """(n, K) log posteriors up to a constant in each row, passed through `then`."""
        X, expected = as_table(X), self.outline.n_columns
        if X.shape[1] != expected:
            raise InputError(f"The rows have {X.shape[1]} columns; the model has {expected}.")
        refuse_infinity(X, self.outline.names)
        result = np.empty((len(X), len(self.priors)))

        def fill(part: slice) -> None:
            result[part] = then(self._scores(X[part]).T)

        if len(X):
            for_each_block(fill, len(X), LEAST_WIDTH + expected)
        return result

    def predict(self, X: ArrayLike) -> Ints:
        return self.scores(X).argmax(axis=1)

    def log_prob(self, X: ArrayLike) -> Floats:
        """(K, n) class log densities. Weighted by the priors, they sum to the outline's."""
        overall = log_sum(self.outline.log_prob(X) + np.log(self.outline.priors)[:, None])
        return overall + (self.scores(X, log_posterior) - np.log(self.priors)).T

    def typicality(self, X: ArrayLike) -> Floats:
        return self.outline.typicality(X)

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        """(n, p) rows drawn from the model, and their classes."""
        X = self.outline.sample(n, rng)[0]
        passed = self.scores(X, posterior).cumsum(axis=1)[:, :-1] < rng.random((n, 1))
        return X, passed.sum(axis=1)

    def _scores(self, X: Floats) -> Floats:
        rows, scores = self.encoding(X), np.repeat(self.intercepts[:, None], len(X), axis=1)
        for member, weight in zip(self.members, self.weights, strict=True):
            stop_if_unwanted()
            scores += weight * evidence(member.scores(rows))
        # Of a row with no known value, the members would give only their own leanings.
        scores[:, rows.unknown.all(axis=1)] = np.log(self.priors)[:, None]
        return scores
