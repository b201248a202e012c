"""Take a composed density apart, to draw or describe its components."""

from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.categorical import Product
from stableqda.core.densities.density import Density
from stableqda.core.densities.elliptical import Elliptical
from stableqda.core.densities.mixture import Mixture
from stableqda.core.densities.skewed import Skewed
from stableqda.core.laws.likelihoods import Likelihood
from stableqda.core.memo import memo


class Anatomy(NamedTuple):
    """Each component's class and weight, and the `elliptical` part with its input `columns`."""

    owners: Ints
    weights: Floats
    elliptical: Elliptical | None = None
    slants: Floats | None = None
    columns: Ints | slice = slice(None)


def anatomy(density: Density, n_classes: int) -> Anatomy:
    whole = Anatomy(np.arange(n_classes), np.ones(n_classes))
    match density:
        case Elliptical():
            return whole._replace(elliptical=density)
        case Skewed(base, slants):
            return whole._replace(elliptical=base, slants=slants)
        case Product(parts, columns):
            return anatomy(parts[0], n_classes)._replace(columns=columns[0])
        case Mixture(components, owners, weights):
            return anatomy(components, n_classes)._replace(owners=owners, weights=weights)
    return whole


class Shapes:
    """The components of a model's `density`, in the units of the columns that they describe.

    Each array has an entry for each component, so one for each class unless there are mixtures.
    """

    density: Density
    priors: Floats

    @property
    @memo
    def anatomy(self) -> Anatomy:
        return anatomy(self.density, len(self.priors))

    @property
    def owners(self) -> Ints:
        """Each component's class."""
        return self.anatomy.owners

    @property
    def weights(self) -> Floats:
        """Each component's share of its class."""
        return self.anatomy.weights

    @property
    def elliptical(self) -> Elliptical:
        if self.anatomy.elliptical is None:
            raise AttributeError("A model of categories alone has no locations, scatters or tails.")
        return self.anatomy.elliptical

    @property
    def locations(self) -> Floats:
        ellipsoids = self.elliptical.ellipsoids
        return ellipsoids.columns.restored(ellipsoids.locations)

    @property
    def scatters(self) -> Floats:
        ellipsoids = self.elliptical.ellipsoids
        return ellipsoids.columns.restored_matrices(ellipsoids.matrices())

    @property
    def slants(self) -> Floats:
        """Zero for a component that is not skewed."""
        columns = self.elliptical.ellipsoids.columns
        slants = np.zeros((len(self.owners), len(columns.offset)))
        if self.anatomy.slants is not None:
            slants[:, columns.kept] = self.anatomy.slants
        return slants

    @property
    def log_determinants(self) -> Floats:
        return self.elliptical.ellipsoids.log_determinants()

    @property
    def laws(self) -> tuple[Likelihood, ...]:
        return self.elliptical.laws

    @property
    def alphas(self) -> Floats:
        return np.array([law.alpha for law in self.laws])

    def mass_distances(self, mass: float) -> Floats:
        """The squared distance within which each component has this share of its probability."""
        return np.array([law.mass_distance(mass) for law in self.laws])
