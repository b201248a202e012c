"""From (n, K) scores to probabilities and odds, without overflow."""

import numpy as np

from stableqda.core.arrays import Floats, Ints


def posterior(scores: Floats) -> Floats:
    shares = scores - scores.max(axis=1, keepdims=True)
    np.exp(shares, out=shares)
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def log_posterior(scores: Floats) -> Floats:
    gaps = scores - scores.max(axis=1, keepdims=True)
    return gaps - np.log(np.exp(gaps).sum(axis=1, keepdims=True))


def log_odds(scores: Floats, k: int) -> Floats:
    """Class k against the rest. Unlike probabilities, these do not saturate and tie."""
    return scores[:, k] - np.logaddexp.reduce(np.delete(scores, k, axis=1), axis=1)


def winners(scores: Floats) -> Ints:
    """The first of the best classes, from (K, n) scores."""
    return (scores[1] > scores[0]).astype(np.intp) if len(scores) == 2 else scores.argmax(axis=0)


def log_sum(logs: Floats) -> Floats:
    """log of the sum of exp over the first axis, for finite logs."""
    if len(logs) == 1:
        return logs[0]
    largest = logs.max(axis=0)
    # The floor keeps exp away from its slow path, and is far below rounding.
    return largest + np.log(np.exp(np.maximum(logs - largest, -60)).sum(axis=0))
