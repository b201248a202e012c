"""Squared distances from many ellipsoids at once, as one product with a row's pairwise terms.

With more ellipsoids than columns, that takes under half the time of whitening by each.
"""

import numpy as np

from stableqda.core.arrays import Floats

FEWEST_ELLIPSOIDS, ELLIPSOIDS_PER_COLUMN = 16, 1.5
MOST_COLUMNS = 40
MOST_CANCELLED = 1e6  # so that ten digits remain


def pair_coefficients(whiteners: Floats, offsets: Floats) -> Floats | None:
    """(K, pairs) for `pair_terms`, from (K, p, p) whiteners and (K, p) centres less the origin.

    None where whitening is quicker, or where the terms would be too large beside their sum.
    """
    K, p = offsets.shape
    if max(FEWEST_ELLIPSOIDS, ELLIPSOIDS_PER_COLUMN * p) > K or p > MOST_COLUMNS:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        reach = abs(offsets) + np.linalg.norm(np.linalg.inv(whiteners), axis=2)
        cancelled = np.square(abs(whiteners) @ reach[:, :, None]).sum(axis=1)
        affine = np.concatenate([-whiteners @ offsets[:, :, None], whiteners], axis=2)
        rows, columns = np.triu_indices(p + 1)
        coefficients = (affine.mT @ affine)[:, rows, columns] * np.where(rows == columns, 1, 2)
    # In extreme units the squares leave the range of a float, where whitened rows do not.
    ordinary = reach.min() > 1e-100 and reach.max() < 1e100
    return coefficients if ordinary and cancelled.max() < MOST_CANCELLED else None


def pair_terms(lifted: Floats) -> Floats:
    """(pairs, n): the product of each of the (1 + p, n) rows with itself and each later one."""
    lifted, height = np.ascontiguousarray(lifted), len(lifted)
    terms, start = np.empty((height * (height + 1) // 2, lifted.shape[1])), 0
    for j, row in enumerate(lifted):
        np.multiply(lifted[j:], row, out=terms[start : start + height - j])
        start += height - j
    return terms
