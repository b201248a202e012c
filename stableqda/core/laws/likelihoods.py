"""The three likelihoods: how a density falls with the squared distance D."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.special import betaincinv, gammaincinv, gammaln

from stableqda.core.arrays import Floats
from stableqda.core.laws.stable_density import stable_density


@dataclass(frozen=True)
class Likelihood:
    """The radial law of a class in p dimensions."""

    name: str
    alpha: float
    p: int

    @property
    def is_gaussian(self) -> bool:
        return self.name == "gaussian" or (self.name == "exact" and self.alpha == 2)

    def log_g(self, D: Floats) -> Floats:
        """-D/2, -(alpha + p)/2 log(1 + D), or the log of the stable density."""
        if self.name == "gaussian":
            return -0.5 * D
        if self.name == "surrogate":
            return np.log(1 + D) * (-(self.alpha + self.p) / 2)
        if self.is_gaussian:
            return self._gaussian_peak() - 0.5 * D
        return stable_density(self.alpha, self.p).log_g(D)

    def log_constant(self) -> float:
        """What makes `log_g` a density. It matters only where classes differ in alpha."""
        if self.name == "surrogate":
            half = self.alpha / 2
            return gammaln(half + self.p / 2) - gammaln(half) - self.p / 2 * np.log(np.pi)
        return self._gaussian_peak() if self.name == "gaussian" else 0.0

    def weight(self, D: Floats) -> Floats:
        """-2 d/dD log g: a row's weight in maximum likelihood."""
        if self.is_gaussian:
            return np.ones_like(D)
        if self.name == "surrogate":
            return (self.alpha + self.p) / (1 + D)
        return stable_density(self.alpha, self.p).weight(D)

    def mass_distance(self, mass: float) -> float:
        """The squared distance whose ellipsoid holds this share of the probability."""
        if self.is_gaussian:
            return float(2 * gammaincinv(self.p / 2, mass))
        if self.name == "surrogate":
            return float(1 / betaincinv(self.alpha / 2, self.p / 2, 1 - mass) - 1)
        return _stable_mass_distance(self, mass)

    def _gaussian_peak(self) -> float:
        return -self.p / 2 * np.log(2 * np.pi)


@lru_cache(maxsize=1024)
def _stable_mass_distance(law: Likelihood, mass: float) -> float:
    log_D = np.log(law.p) + np.sinh(np.linspace(-6.5, 7, 3000)) / 10
    log_shell = law.p / 2 * (np.log(np.pi) + log_D) - gammaln(law.p / 2)
    within = cumulative_trapezoid(np.exp(log_shell + law.log_g(np.exp(log_D))), log_D, initial=0)
    return float(np.exp(np.interp(mass * within[-1], within, log_D)))
