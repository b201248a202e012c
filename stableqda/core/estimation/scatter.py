"""Scatter matrices: regularizing, repairing and inverting them."""

from math import inf

import numpy as np

from stableqda.core.arrays import Floats

SMALLEST_EIGENVALUE = 1e-10  # of a correlation matrix, so the test does not depend on units
DIRECT_SIZE = 32


def regularize(
    scatters: Floats, shares: Floats, pooling: float, shrinkage: float, units: Floats
) -> Floats:
    """S_k <- (1 - pooling) S_k + pooling ((1 - shrinkage) S + shrinkage (trace S / p) I).

    S is the pooled scatter; the trace and I are taken in columns divided by `units`.
    Full pooling gives one matrix, of shape (1, p, p).
    """
    if pooling == 0:
        return scatters
    pooled = np.einsum("k,kij->ij", shares, scatters)
    if shrinkage:
        pooled = toward_sphere(pooled, shrinkage, units)
    return pooled[None] if pooling == 1 else (1 - pooling) * scatters + pooling * pooled


def toward_sphere(scatter: Floats, weight: float, units: Floats) -> Floats:
    size = np.mean(scatter.diagonal() / units**2)
    return (1 - weight) * scatter + np.diag(weight * size * units**2)


def whitener(scatter: Floats) -> Floats | None:
    """The lower-triangular W with W S W' = I, or None if S is singular for all purposes."""
    if len(scatter) == 2:
        return _plane_whitener(scatter)
    inverse = _inverse_cholesky(scatter)
    if inverse is None:
        return None
    # The diagonal of the inverse correlation matrix bounds its largest eigenvalue.
    inflation = np.einsum("ij,ij->j", inverse, inverse) * scatter.diagonal()
    return inverse if inflation.max() < 1 / SMALLEST_EIGENVALUE else None


def whiteners(scatters: Floats) -> Floats | None:
    """The `whitener` of each of a stack, or None if any has none."""
    if not 2 < scatters.shape[1] <= DIRECT_SIZE:
        each = [whitener(scatter) for scatter in scatters]
        return None if any(one is None for one in each) else np.array(each)
    try:
        inverses = inverse_factors(scatters)
    except np.linalg.LinAlgError:
        return None
    inflation = np.einsum("kij,kij,kjj->kj", inverses, inverses, scatters)
    return inverses if inflation.max() < 1 / SMALLEST_EIGENVALUE else None


def is_regular(scatter: Floats) -> bool:
    return whitener(scatter) is not None


def repaired(scatter: Floats, least_variances: Floats) -> Floats:
    """A singular scatter with a little width in its flat directions, which so stay decisive."""
    variances = np.where(scatter.diagonal() > 0, scatter.diagonal(), least_variances)
    widened = scatter.copy()
    np.fill_diagonal(widened, variances * (1 + 100 * SMALLEST_EIGENVALUE))
    return widened


def inverse_factors(matrices: Floats) -> Floats:
    """`whitener` for a stack of matrices that are known to be regular."""
    # An upper triangle is inverted without pivoting, so the columns' units do no harm.
    return np.linalg.inv(np.linalg.cholesky(matrices).mT).mT


def _plane_whitener(scatter: Floats) -> Floats | None:
    """By hand, since the live view asks for dozens in a frame and a call to LAPACK costs more."""
    (across, _), (both, up) = scatter.tolist()
    if not 0 < across < inf:
        return None
    slope = both / across
    rest = up - slope * both
    if not rest > SMALLEST_EIGENVALUE * abs(up):
        return None
    return np.array([[across**-0.5, 0], [-slope * rest**-0.5, rest**-0.5]])


def _inverse_cholesky(matrix: Floats) -> Floats | None:
    """By halves: NumPy's products are faster than LAPACK's inverse, and let other threads run."""
    size = len(matrix)
    if size <= DIRECT_SIZE:
        try:
            return inverse_factors(matrix)
        except np.linalg.LinAlgError:
            return None
    half = size // 2
    upper = _inverse_cholesky(matrix[:half, :half])
    if upper is None:
        return None
    link = matrix[half:, :half] @ upper.T
    lower = _inverse_cholesky(matrix[half:, half:] - link @ link.T)
    if lower is None:
        return None
    inverse = np.zeros((size, size))
    inverse[:half, :half], inverse[half:, half:] = upper, lower
    inverse[half:, :half] = -lower @ (link @ upper)
    return inverse
