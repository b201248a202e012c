"""The elliptical stable law X = m + sqrt(A) G: drawing from it, and its density."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Floats
from stableqda.core.laws.likelihoods import radial_law
from stableqda.core.laws.stable_density import stable_mixing
from stableqda.core.spec import ALPHA_RANGE, check_range
from stableqda.core.validation import as_table, check_finite
from stableqda.errors import InputError


@dataclass(frozen=True)
class StableDraws:
    """The randomness of a sample. Held fixed, it lets points glide as the parameters move."""

    angle: Floats
    wait: Floats
    normal: Floats

    @classmethod
    def draw(cls, n: int, p: int, rng: np.random.Generator) -> "StableDraws":
        angle = np.pi * (1 - rng.random(n))
        return cls(angle, rng.standard_exponential(n), rng.standard_normal((n, p)))

    def mixing(self, alpha: float) -> Floats:
        return stable_mixing(alpha, self.angle, self.wait)

    def points(self, alpha: float, location: ArrayLike, scatter: ArrayLike) -> Floats:
        centre, factor = _checked_parameters(location, scatter)
        return centre + np.sqrt(self.mixing(alpha))[:, None] * (self.normal @ factor.T)


def sample_stable(
    n: int,
    alpha: float,
    location: ArrayLike,
    scatter: ArrayLike,
    random_state: int | np.random.Generator | np.random.RandomState | None = None,
) -> Floats:
    """(n, p) draws with characteristic function exp(i t'm - (t'St / 2)^(alpha / 2)).

    At alpha = 2 this is the normal law with covariance `scatter`.
    """
    check_range("alpha", alpha, 0.2, 2)
    if not isinstance(n, Integral) or n < 0:
        raise InputError(f"n must be a whole number of rows, not {n!r}.")
    draws = StableDraws.draw(n, np.size(location), np.random.default_rng(random_state))
    return draws.points(alpha, location, scatter)


def stable_logpdf(X: ArrayLike, alpha: float, location: ArrayLike, scatter: ArrayLike) -> Floats:
    """(n,) log densities of the law that `sample_stable` draws from, for alpha from 0.5 to 2."""
    check_range("alpha", alpha, *ALPHA_RANGE)
    centre, factor = _checked_parameters(location, scatter)
    p = len(centre)
    X = as_table(X if np.ndim(X) > 1 else np.reshape(X, (-1, 1) if p == 1 else (1, -1)))
    if X.shape[1] != p:
        raise InputError(f"X has {X.shape[1]} columns but the location has {p}.")
    check_finite(X)
    white = np.linalg.inv(factor) @ (X - centre).T
    law = radial_law("exact", float(alpha), p)
    # A distance too large to square is scaled down, and the power law makes up the rest.
    excess = np.maximum(abs(white).max(axis=0) / 1e140, 1)
    white /= excess
    log_g = law.log_g(np.einsum("in,in->n", white, white))
    with np.errstate(over="ignore"):
        log_g = log_g * excess**2 if law.is_gaussian else log_g - (alpha + p) * np.log(excess)
    return log_g - np.log(factor.diagonal()).sum()


def _checked_parameters(location: ArrayLike, scatter: ArrayLike) -> tuple[Floats, Floats]:
    """The location, and the Cholesky factor of the scatter."""
    centre = np.atleast_1d(np.asarray(location, float))
    matrix = np.atleast_2d(np.asarray(scatter, float))
    if centre.ndim != 1 or matrix.shape != (len(centre),) * 2:
        raise InputError(
            f"A location of p numbers needs a p x p scatter; got {centre.shape} and {matrix.shape}."
        )
    if not (np.isfinite(centre).all() and np.isfinite(matrix).all()):
        raise InputError("The location and scatter must be finite numbers.")
    refusal = InputError("The scatter must be symmetric and positive definite.")
    if abs(matrix - matrix.T).max() > 1e-6 * abs(matrix).max():
        raise refusal
    try:
        return centre, np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        raise refusal from None
