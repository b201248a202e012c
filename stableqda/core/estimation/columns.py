"""Find the columns that add nothing: constants, and combinations of earlier columns."""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blocks import block_slices
from stableqda.core.estimation.class_rows import ROUNDING, ClassRows
from stableqda.core.estimation.scatter import is_regular
from stableqda.core.estimation.spread import median_and_spread
from stableqda.core.validation import Names, check_finite, column_name
from stableqda.errors import InputError

ALL_CONSTANT = "Every column is constant. Choose a column whose values differ."
DEPENDENT = 1e-12  # the share of a column's variance that earlier columns leave unexplained


@dataclass(frozen=True, eq=False)
class UsedColumns:
    """The columns that the model uses. On the training rows, x = offset + basis @ x[kept].

    Without a `basis`, the other columns are constants.
    """

    kept: Ints
    basis: Floats | None
    offset: Floats

    @classmethod
    def all_of(cls, p: int) -> "UsedColumns":
        return cls(np.arange(p), None, np.zeros(p))

    @property
    def complete(self) -> bool:
        return len(self.kept) == len(self.offset)

    def vectors(self, vectors: Floats) -> Floats:
        return vectors if self.complete else vectors[..., self.kept]

    def matrices(self, matrices: Floats) -> Floats:
        return matrices if self.complete else matrices[..., self.kept[:, None], self.kept]

    def restored(self, vectors: Floats) -> Floats:
        """Points in the kept columns, as points in all."""
        return self.offset + self._spread_out(vectors)

    def restored_matrices(self, matrices: Floats) -> Floats:
        return self._spread_out(self._spread_out(matrices).mT)

    def _spread_out(self, vectors: Floats) -> Floats:
        if self.basis is not None:
            return vectors @ self.basis.T
        full = np.zeros((*vectors.shape[:-1], len(self.offset)))
        full[..., self.kept] = vectors
        return full


def useful_columns(X: Floats, groups: list[ClassRows], names: Names) -> UsedColumns:
    """Columns are judged over all classes at once, so one that separates them always stays."""
    total = sum(group.size for group in groups)
    within = sum(group.covariance * (group.size / total) for group in groups)
    assert isinstance(within, np.ndarray)
    if not np.isfinite(within).all():
        check_finite(X, names)
        raise out_of_range(int(abs(X).max(axis=0).argmax()), names)
    variances = within.diagonal()
    if variances.min() > 1e-290 and is_regular(within):
        return UsedColumns.all_of(X.shape[1])

    anchors = np.array([group.anchor for group in groups])
    varies = np.ptp(anchors, axis=0) > ROUNDING * abs(anchors[0])
    varies |= variances > 0
    for column in np.flatnonzero(variances <= 1e-290):
        if 0 < np.ptp(X[:, column].astype(float)) < 1e-140:
            raise out_of_range(int(column), names)
    if not varies.any():
        raise InputError(ALL_CONSTANT)
    kept = np.flatnonzero(varies)
    basis = np.eye(X.shape[1])[:, kept]
    # With fewer rows than columns, all columns look dependent, yet each still informs.
    if len(X) > len(kept) + 1 and not is_regular(within[kept[:, None], kept]):
        independent, coefficients = _independent(X, kept)
        kept, basis = kept[independent], basis @ coefficients
    central = X[abs(X[:100] - anchors[0]).max(axis=1).argmin()].astype(float)
    return UsedColumns(kept, basis, central - basis @ central[kept])


def out_of_range(column: int, names: Names) -> InputError:
    return InputError(
        f"{column_name(column, names)} has values too large or too small to square "
        "(beyond about 1e150 or 1e-140). Change its units, or drop those rows."
    )


def _independent(X: Floats, columns: Ints) -> tuple[Ints, Floats]:
    """Which of the columns no earlier ones determine, and every column in terms of those."""
    centre, spread = median_and_spread(X[:: max(1, len(X) // 2000), columns].T.astype(float))
    for column in np.flatnonzero(spread == 0):
        spread[column] = X[:, columns[column]].std(dtype=float)
    gram = np.zeros((len(columns) + 1,) * 2)
    for part in block_slices(len(X), len(columns)):
        rows = np.insert((X[part, columns] - centre) / spread, 0, 1, axis=1)
        # Scaling a row keeps every dependence, and stops one far row from faking one.
        rows /= abs(rows).max(axis=1, keepdims=True)
        gram += rows.T @ rows
    factor = np.zeros_like(gram)
    for j in range(len(gram)):
        rest = gram[j:, j] - factor[j:, :j] @ factor[j, :j]
        if rest[0] > DEPENDENT * gram[j, j]:
            factor[j:, j] = rest / np.sqrt(rest[0])
    pivots = np.flatnonzero(factor.diagonal())
    coefficients = np.linalg.solve(factor[np.ix_(pivots, pivots)].T, factor[:, pivots].T).T
    independent = pivots[1:] - 1
    return independent, coefficients[1:, 1:] * spread[:, None] / spread[independent]
