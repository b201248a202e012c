"""The radial laws: how a density falls with the squared distance D from its centre.

Each is a normal law whose covariance is multiplied by a random number, so leaving out columns
gives the same law in fewer dimensions.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from math import lgamma, log, pi
from typing import Self

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.laws.radial_mass import RadialMass
from stableqda.core.laws.stable_density import stable_density, stable_mixing


@dataclass(frozen=True)
class Likelihood(ABC):
    """The radial law of a class in p dimensions, with the tail index `alpha`."""

    alpha: float
    p: int

    @property
    def is_gaussian(self) -> bool:
        return False

    @abstractmethod
    def log_g(self, D: Floats) -> Floats:
        """The distance term of the score."""

    @abstractmethod
    def log_constant(self) -> float:
        """What makes `log_g` a log density."""

    @abstractmethod
    def weight(self, D: Floats) -> Floats:
        """-2 d/dD log g: a row's weight in maximum likelihood."""

    @abstractmethod
    def mixing(self, n: int, rng: np.random.Generator) -> Floats:
        """Draws of the number that multiplies the covariance."""

    def in_dimensions(self, p: int) -> Self:
        return replace(self, p=p)

    def mass_distance(self, mass: float) -> float:
        """The squared distance whose ellipsoid holds this share of the probability."""
        return _mass_distance(self, mass)

    def mass_beyond(self, D: Floats) -> Floats:
        """The probability of a squared distance over D."""
        return _radial_mass(self).beyond(D)


@dataclass(frozen=True)
class Gaussian(Likelihood):
    """log g = -D/2."""

    @property
    def is_gaussian(self) -> bool:
        return True

    def log_g(self, D: Floats) -> Floats:
        return -0.5 * D

    def log_constant(self) -> float:
        return -self.p / 2 * log(2 * pi)

    def weight(self, D: Floats) -> Floats:
        return np.ones_like(D)

    def mixing(self, n: int, rng: np.random.Generator) -> Floats:
        return np.ones(n)


@dataclass(frozen=True)
class Surrogate(Likelihood):
    """log g = -(alpha + p)/2 log(1 + D): Student's t with alpha degrees of freedom, rescaled."""

    def log_g(self, D: Floats) -> Floats:
        return np.log(1 + D) * (-(self.alpha + self.p) / 2)

    def log_constant(self) -> float:
        return lgamma((self.alpha + self.p) / 2) - lgamma(self.alpha / 2) - self.p / 2 * log(pi)

    def weight(self, D: Floats) -> Floats:
        return (self.alpha + self.p) / (1 + D)

    def mixing(self, n: int, rng: np.random.Generator) -> Floats:
        return 1 / rng.chisquare(self.alpha, n)


@dataclass(frozen=True)
class Student(Surrogate):
    """Student's t in its usual units, which nears the Gaussian as alpha grows."""

    def log_g(self, D: Floats) -> Floats:
        return super().log_g(D / self.alpha)

    def log_constant(self) -> float:
        return super().log_constant() - self.p / 2 * log(self.alpha)

    def weight(self, D: Floats) -> Floats:
        return (self.alpha + self.p) / (self.alpha + D)

    def mixing(self, n: int, rng: np.random.Generator) -> Floats:
        return self.alpha * super().mixing(n, rng)


@dataclass(frozen=True)
class Stable(Likelihood):
    """log g is the log of the elliptical stable density, for alpha under 2."""

    def log_g(self, D: Floats) -> Floats:
        return stable_density(self.alpha, self.p).log_g(D)

    def log_constant(self) -> float:
        return 0.0

    def weight(self, D: Floats) -> Floats:
        return stable_density(self.alpha, self.p).weight(D)

    def mixing(self, n: int, rng: np.random.Generator) -> Floats:
        return stable_mixing(self.alpha, pi * (1 - rng.random(n)), rng.standard_exponential(n))


@dataclass(frozen=True)
class StableAtTwo(Gaussian):
    """The Gaussian as the last of the stable laws, whose `log_g` holds the constant."""

    def log_g(self, D: Floats) -> Floats:
        return super().log_constant() - 0.5 * D

    def log_constant(self) -> float:
        return 0.0


def radial_law(likelihood: str, alpha: float, p: int) -> Likelihood:
    """The law that a `Spec`'s `likelihood` names."""
    exact = StableAtTwo if alpha == 2 else Stable
    return {"gaussian": Gaussian, "surrogate": Surrogate, "exact": exact}[likelihood](alpha, p)


@lru_cache(maxsize=256)
def _radial_mass(law: Likelihood) -> RadialMass:
    return RadialMass(lambda D: law.log_g(D) + law.log_constant(), law.p)


@lru_cache(maxsize=1024)
def _mass_distance(law: Likelihood, mass: float) -> float:
    return _radial_mass(law).quantile(mass)
