"""What the values that a row has say about those that it lacks, under K scatters at once.

With P the inverse scatter and m the missing columns, the gaps have the scatter inverse(P_mm).
"""

from collections.abc import Iterator

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.estimation.scatter import inverse_factors

COMMON_PATTERN = 32  # rows; a pattern of gaps that so many share is solved once for them all
MOST_VALUES = 1_000_000


class Conditionals:
    """For `rows` that each lack m columns. `missing` is (n, m), or (1, m) if they lack the same."""

    def __init__(self, rows: Ints, missing: Ints, precisions: Floats) -> None:
        self.rows, self._missing, self._precisions = rows, missing, precisions
        self._gaps = (..., np.arange(len(rows))[:, None], missing)
        # (K, n, m, m), with root' root the scatter of the gaps.
        self._roots = inverse_factors(precisions[:, missing[:, :, None], missing[:, None, :]])

    def log_determinants(self) -> Floats:
        """(K, n) of the gaps' scatter: what leaving them out takes from the whole one's."""
        return 2 * np.log(self._roots.diagonal(axis1=2, axis2=3)).sum(axis=2)

    def completed(self, offsets: Floats, normal: Floats | None = None) -> Floats:
        """(K, n, p) offsets from the centres, with each gap at its conditional centre.

        With (n, p) standard `normal` values, the gaps are drawn about that centre.
        """
        offsets = offsets.copy()
        offsets[self._gaps] = 0
        white = -self._roots @ (offsets @ self._precisions)[self._gaps][..., None]
        if normal is not None:
            white += normal[self._gaps][..., None]
        offsets[self._gaps] = (self._roots.mT @ white)[..., 0]
        return offsets

    def variances(self, directions: Floats) -> Floats:
        """(K, n): the conditional scatter of the rows along (K, p) directions."""
        return np.square(self._roots @ directions[:, self._missing, None]).sum(axis=(2, 3))


def conditionals(gaps: Bools, precisions: Floats, n_centres: int) -> Iterator[Conditionals]:
    """The rows that have gaps, in batches of a bounded size."""
    rows = np.flatnonzero(gaps.any(axis=1))
    packed = np.ascontiguousarray(np.packbits(gaps[rows], axis=1))
    keys = packed.view(f"V{packed.shape[1]}")[:, 0]
    _, patterns, counts = np.unique(keys, return_inverse=True, return_counts=True)
    sizes = gaps[rows].sum(axis=1)
    # Common patterns get a batch each, numbered from 0; the rest one for each number of gaps.
    batches = np.where(counts[patterns] >= COMMON_PATTERN, patterns, -sizes)
    for batch in np.unique(batches):
        members = rows[batches == batch]
        m = int(gaps[members[0]].sum())
        width = n_centres * (gaps.shape[1] + (m * m if batch < 0 else 0))
        step = max(1, MOST_VALUES // width)
        for start in range(0, len(members), step):
            part = members[start : start + step]
            missing = np.nonzero(gaps[part if batch < 0 else part[:1]])[1]
            yield Conditionals(part, missing.reshape(-1, m), precisions)
