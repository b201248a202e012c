"""Models whose parameters are given, not fitted: with the true ones, the Bayes rule."""

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.densities.density import Density
from stableqda.core.densities.elliptical import Elliptical
from stableqda.core.densities.mixture import Mixture
from stableqda.core.densities.skewed import Skewed
from stableqda.core.estimation.scatter import regularize
from stableqda.core.laws.likelihoods import radial_law
from stableqda.core.model import Model, class_priors
from stableqda.core.spec import Spec
from stableqda.errors import InputError


def known_model(
    locations: ArrayLike,
    scatters: ArrayLike,
    priors: ArrayLike,
    spec: Spec,
    owners: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    slants: ArrayLike | None = None,
) -> Model:
    """The model with given parameters, regularized as `spec` says. `spec.priors` comes first.

    With `owners`, each location and scatter is a component of that class. `weights` are the
    components' shares of their class, by default equal, and `slants` skew them.
    """
    if isinstance(spec.alpha, str):
        raise InputError("With given parameters nothing is fitted. Give alpha as a number.")
    centres, shares = np.asarray(locations, float), np.asarray(priors, float)
    n_components, p = centres.shape
    classes = np.arange(n_components) if owners is None else np.asarray(owners, np.intp)
    parts = np.ones(n_components) if weights is None else np.asarray(weights, float)
    parts = parts / np.bincount(classes, parts)[classes]
    shapes = np.asarray(scatters, float)
    shapes = regularize(shapes, shares[classes] * parts, spec.pooling, spec.shrinkage, np.ones(p))
    base = Elliptical.of(
        centres, shapes, [radial_law(spec.likelihood, spec.alpha, p)] * n_components
    )
    density: Density = base
    if slants is not None and np.asarray(slants).any():
        density = Skewed(base, np.asarray(slants, float))
    if not np.array_equal(classes, np.arange(len(shares))):
        density = Mixture(density, classes, parts)
    return Model(spec, density, class_priors(spec, shares), p)
