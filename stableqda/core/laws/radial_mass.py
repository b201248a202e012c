"""The distribution of the squared distance D under any radial law, by one integral over log D."""

from collections.abc import Callable
from math import lgamma

import numpy as np
from numpy.polynomial.legendre import leggauss

from stableqda.core.arrays import Floats

# Panels are narrow near D = p, where a Gaussian in many dimensions has all its mass.
_EDGES = np.sinh(np.linspace(-7, 8, 300)) / 10
_NODES, _WEIGHTS = leggauss(5)


class RadialMass:
    """From the log density at each D, in p dimensions."""

    def __init__(self, log_density: Callable[[Floats], Floats], p: int) -> None:
        self._log_density, self._half_p = log_density, p / 2
        self._edges = np.log(p) + _EDGES
        panels = self._between(self._edges[:-1], self._edges[1:])
        self._beyond = np.append(panels[::-1].cumsum()[::-1], 0)

    def beyond(self, D: Floats) -> Floats:
        return np.minimum(self._beyond_log(np.log(np.maximum(D, 1e-300))), 1)

    def quantile(self, mass: float) -> float:
        log_D = np.interp([mass - 1], -self._beyond, self._edges)
        for _ in range(3):  # Newton's steps, from within a panel of the answer
            log_D += (self._beyond_log(log_D) - (1 - mass)) / self._shell(log_D)
        return float(np.exp(log_D[0]))

    def _beyond_log(self, log_D: Floats) -> Floats:
        log_D = np.clip(log_D, self._edges[0], self._edges[-1])
        edge = self._edges.searchsorted(log_D)
        return self._beyond[edge] + self._between(log_D, self._edges[edge])

    def _between(self, low: Floats, high: Floats) -> Floats:
        middle, half = (high + low) / 2, (high - low) / 2
        return self._shell(middle[..., None] + half[..., None] * _NODES) @ _WEIGHTS * half

    def _shell(self, log_D: Floats) -> Floats:
        """The density of log D."""
        area = self._half_p * (np.log(np.pi) + log_D) - lgamma(self._half_p)
        return np.exp(area + self._log_density(np.exp(log_D)))
