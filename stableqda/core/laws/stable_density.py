"""The density of the elliptical stable law, as a function of the squared distance D.

With X = sqrt(A) G and a = alpha / 2, g(D) = E[(2 pi A)^(-p/2) exp(-D / 2A)]. The moments of A
are known, so the Mellin transform of g in D / 2 is, up to (2 pi)^(-p/2),

    M(z) = Gamma(z) Gamma(1 + (p/2 - z) / a) / Gamma(1 + p/2 - z),    0 < Re z < p/2 + a.

It is inverted by the trapezoid rule on a vertical line near the saddle point, where nothing
cancels. A spline through these values serves all distances, continued by the power law.
"""

from functools import lru_cache
from math import lgamma

import numpy as np
from numpy.typing import NDArray

from stableqda.core.arrays import Floats
from stableqda.core.laws.numerics import CubicSpline, log_gamma

SPLINE_TOLERANCE = 2e-6  # before the last halving, which gains a further factor of 16
HIGHEST_ALPHA = 2 - 1e-7  # nearer to 2, the power-law tail is lost in rounding


class StableDensity:
    """log g and its EM weight for one (alpha < 2, p), over x = log(1 + D / core)."""

    def __init__(self, alpha: float, p: int) -> None:
        a = min(alpha, HIGHEST_ALPHA) / 2
        peak = _log_inverse_moment(p / 2, a)
        self._core = 2 * np.exp(peak - _log_inverse_moment(p / 2 + 1, a))
        self._power = p / 2 + a
        # Past here the second term of the tail series is below exp(-16) of the first.
        self._end = np.log((p + 2) / self._core) + 16 / a
        inverse = _MellinInverse(a, p)
        constant = -p / 2 * np.log(2 * np.pi)

        def exact(x: Floats) -> Floats:
            return constant + inverse(np.log(np.expm1(x) * self._core / 2))

        x = self._end * np.linspace(0, 1, 129) ** 2
        values = np.r_[constant + peak, exact(x[1:])]
        unsettled = np.arange(len(x) - 1)
        for _ in range(10):
            middle = (x[unsettled] + x[unsettled + 1]) / 2
            truth = exact(middle)
            missed = abs(_spline(x, values)(middle) - truth) > SPLINE_TOLERANCE
            x = np.insert(x, unsettled + 1, middle)
            values = np.insert(values, unsettled + 1, truth)
            halves = np.searchsorted(x, middle[missed])
            unsettled = np.sort(np.r_[halves - 1, halves])
            if not unsettled.size:
                break
        self._log_g = _spline(x, values)

    def log_g(self, D: Floats) -> Floats:
        x = self._position(D)
        inside = np.minimum(x, self._end)
        return self._log_g(inside) - self._power * (x - inside)

    def weight(self, D: Floats) -> Floats:
        """-2 d/dD log g."""
        return -2 * self._log_g.slope(np.minimum(self._position(D), self._end)) / (self._core + D)

    def _position(self, D: Floats) -> Floats:
        return abs(np.log(D + self._core) - np.log(self._core))  # rounding may give -1e-16


@lru_cache(maxsize=512)
def stable_density(alpha: float, p: int) -> StableDensity:
    return StableDensity(alpha, p)


def stable_mixing(alpha: float, angle: Floats, wait: Floats) -> Floats:
    """A with E exp(-sA) = exp(-s^(alpha/2)), by Kanter's (1975) formula.

    `angle` is uniform up to pi, and `wait` is standard exponential.
    """
    if alpha == 2:
        return np.ones_like(angle)
    a = alpha / 2
    rest = (np.sin((1 - a) * angle) / wait) ** ((1 - a) / a)
    return np.sin(a * angle) / np.sin(angle) ** (1 / a) * rest


def _spline(x: Floats, values: Floats) -> CubicSpline:
    # The core is chosen to make the slope at the peak -1.
    return CubicSpline(x, values, first_slope=-1.0)


def _log_inverse_moment(order: float, a: float) -> float:
    """log E[A^-order]."""
    return lgamma(1 + order / a) - lgamma(1 + order)


class _MellinInverse:
    """log of (1 / 2 pi i) times the integral of M(z) exp(-z u) dz, for u = log(D / 2)."""

    def __init__(self, a: float, p: int) -> None:
        self._a, self._half_p = a, p / 2
        pole = p / 2 + a
        angles = np.linspace(0, np.pi / 2, 2 + int(np.sqrt(p / a) / 2))
        self._lines = 0.3 + (pole - 0.4 * a - 0.3) * np.sin(angles) ** 2
        self._heights = self._log_transform(self._lines).real
        self._rules = [self._rule(line, min(line, pole - line)) for line in self._lines]

    def __call__(self, u: Floats) -> Floats:
        bounds = self._heights - np.outer(u, self._lines)
        nearest = bounds.argmin(axis=1)
        result = bounds.min(axis=1)
        for line in np.unique(nearest):
            step, terms = self._rules[line]
            # With t = step (i side + j), exp(-iut) factors: 2 side exponentials, not side^2.
            phase = -1j * step * np.outer(u[nearest == line], np.arange(len(terms)))
            total = ((np.exp(phase * len(terms)) @ terms) * np.exp(phase)).sum(axis=1)
            result[nearest == line] += np.log(total.real * step / np.pi)
        return result

    def _log_transform(self, z: NDArray) -> NDArray:
        rest = self._half_p - z
        own, above, below = log_gamma(np.array([z, 1 + rest / self._a, 1 + rest]))
        return own + (above - below)

    def _rule(self, line: float, to_pole: float) -> tuple[float, NDArray]:
        """The step, and the integrand's values over its height as a square matrix."""
        probes = np.r_[0, np.geomspace(0.01, 5000, 80)]
        decay = self._log_transform(line + 1j * probes).real
        height = decay[0]
        width = probes[np.argmax(decay < height - 0.5)]
        reach = probes[np.argmax(decay < height - 42)]
        step = 2 * np.pi / (45 / to_pole + 20 / width)
        side = int(np.sqrt(reach / step)) + 1
        terms = np.exp(self._log_transform(line + 1j * step * np.arange(side**2)) - height)
        terms[0] /= 2
        return step, terms.reshape(side, side)
