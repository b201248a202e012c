"""The shape of a generated class: up to three elliptical clusters, which may all lean one way."""

from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.densities.skewed import keep_probability

MOST_ROWS = 2000  # of training rows in one class
MOST_CLUSTERS = 3


class Ellipse(NamedTuple):
    """One component of a density, in the data's units."""

    location: Floats
    scatter: Floats
    slant: Floats


class Cluster(NamedTuple):
    """`scale` is the geometric mean of the two axes, `stretch` their ratio, `angle` in degrees."""

    x: float
    y: float
    scale: float = 1.0
    stretch: float = 1.0
    angle: float = 0.0

    @classmethod
    def of_spread(
        cls, x: float, y: float, sd_x: float, sd_y: float, correlation: float = 0.0
    ) -> "Cluster":
        """The cluster that has these standard deviations and correlation when it is Gaussian."""
        covariance = correlation * sd_x * sd_y
        short, long = np.sqrt(np.linalg.eigvalsh([[sd_x**2, covariance], [covariance, sd_y**2]]))
        angle = np.degrees(np.arctan2(2 * covariance, sd_x**2 - sd_y**2)) / 2
        return cls(x, y, float(np.sqrt(long * short)), float(long / short), float(angle))

    def spread(self) -> dict[str, float]:
        """The arguments of `of_spread` that follow the centre."""
        scatter = self.scatter()
        sd_x, sd_y = np.sqrt(scatter.diagonal()).tolist()
        return {"sd_x": sd_x, "sd_y": sd_y, "correlation": float(scatter[0, 1]) / sd_x / sd_y}

    def axes(self) -> Floats:
        """The long and the short half-axis, as rows."""
        cos, sin = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        lengths = self.scale * self.stretch ** np.array([[0.5], [-0.5]])
        return lengths * np.array([[cos, sin], [-sin, cos]])

    def scatter(self) -> Floats:
        axes = self.axes()
        return axes.T @ axes


class ClassShape(NamedTuple):
    """A class of `size` training rows, shared equally among its clusters.

    The five numbers after `size` are its first `Cluster`, and `others` holds the rest. With `skew`
    above 0, each cluster keeps its tail only `towards` so many degrees from its long axis.
    """

    size: int
    x: float
    y: float
    scale: float = 1.0
    stretch: float = 1.0
    angle: float = 0.0
    skew: float = 0.0
    towards: int = 0
    others: tuple[Cluster, ...] = ()

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        return (Cluster(self.x, self.y, self.scale, self.stretch, self.angle), *self.others)

    def with_clusters(self, first: Cluster, *others: Cluster) -> "ClassShape":
        return self._replace(**first._asdict(), others=others)

    def slant(self) -> Floats:
        """The skew as a vector, along a cluster's own long and short half-axes."""
        turn = np.radians(self.towards)
        return self.skew * np.array([np.cos(turn), np.sin(turn)])

    def ellipses(self, skewed: bool) -> list[Ellipse]:
        """One for each cluster. Unless `skewed`, each has the moments of its skewed normal law."""
        slant, ellipses = self.slant(), []
        for cluster in self.clusters:
            centre, axes = np.array([cluster.x, cluster.y], dtype=float), cluster.axes()
            if skewed or not self.skew:
                ellipses.append(Ellipse(centre, axes.T @ axes, np.linalg.inv(axes) @ slant))
            else:
                shift = _mean_when_skewed(self.skew) * slant / self.skew @ axes
                scatter = axes.T @ axes - np.outer(shift, shift)
                ellipses.append(Ellipse(centre + shift, scatter, np.zeros(2)))
        return ellipses

    def axes(self) -> Floats:
        return self.clusters[0].axes()

    def scatter(self) -> Floats:
        return self.clusters[0].scatter()


def merged(ellipses: list[Ellipse]) -> Ellipse:
    """One ellipse for several of equal weight: their mean, and their scatter about it."""
    if len(ellipses) == 1:
        return ellipses[0]
    locations, scatters, slants = map(np.array, zip(*ellipses, strict=True))
    between = np.cov(locations.T, bias=True)
    return Ellipse(locations.mean(axis=0), scatters.mean(axis=0) + between, slants.mean(axis=0))


def _mean_when_skewed(skew: float) -> float:
    """Of a standard normal variable that is mirrored with the chance 1 - G(skew z)."""
    z = np.linspace(-8, 8, 801)
    density = 2 * keep_probability(skew * z) * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return float(np.trapezoid(z * density, z))
