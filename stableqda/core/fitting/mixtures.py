"""Class densities that are mixtures, or skewed, or both."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.categorical import Categorical
from stableqda.core.densities.density import Density
from stableqda.core.densities.elliptical import Elliptical
from stableqda.core.densities.skewed import Skewed
from stableqda.core.estimation.fit_alpha import fit_alpha
from stableqda.core.estimation.scatter import regularize
from stableqda.core.fitting.categories import category_positions
from stableqda.core.fitting.clusters import cluster_features, memberships, partitions
from stableqda.core.fitting.components import affordable, find_components, most_steps
from stableqda.core.fitting.em import DEGREES, ClassData, Components, iterated, under_law
from stableqda.core.fitting.full import FullFitter
from stableqda.core.labelled import LabelledRows
from stableqda.core.laws.likelihoods import Gaussian, Likelihood, Student, radial_law
from stableqda.core.spec import Spec

MOST_ROWS = 5000  # of a class
USUAL_DEGREES = 4.5
LEAST_VARIANCE = 1e-4  # of a component, as a share of the column's
TIED_VARIANCE = 0.03  # the same where all values are tied, so that none collapses onto a tie
TIE_ROWS = 2000
FARTHEST = 1e6  # in spreads


class ComponentFit(NamedTuple):
    """All classes' components: their numeric and categorical parts, classes and weights."""

    numbers: Density | None
    categories: Categorical | None
    owners: Ints
    weights: Floats
    iterations: int = 0


def fit_components(
    rows: LabelledRows,
    shares: Floats,
    fitter: FullFitter | None,
    categories: Categorical | None,
    spec: Spec,
) -> ComponentFit:
    """By EM. `fitter` has the numeric columns, and `categories` the classes' own shares."""
    p = 0 if fitter is None else fitter.estimates.p
    classes = _class_data(rows, fitter, categories, spec.pooling)
    fits = _class_components(list(classes), spec, p)
    owners = np.repeat(np.arange(len(fits)), [len(fit.weights) for fit in fits])
    weights = np.concatenate([fit.weights for fit in fits])
    numbers = None
    if fitter is not None:
        numbers = _in_data_units(fits, owners, shares[owners] * weights, fitter, spec)
    if categories is not None:
        by_column = zip(*(fit.shares for fit in fits), strict=True)
        categories = Categorical(tuple(np.concatenate(tables) for tables in by_column))
    return ComponentFit(numbers, categories, owners, weights, max(fit.iterations for fit in fits))


def as_subclasses(rows: LabelledRows, wanted: int) -> tuple[LabelledRows, Ints]:
    """Complete numeric rows with their k-means clusters as classes, and whose each one is."""
    codes = np.empty(len(rows), dtype=np.intp)
    owners: list[int] = []
    for k, index in enumerate(rows.class_rows()):
        counts = np.ones(len(index)) if rows.weights is None else rows.weights[index]
        features = cluster_features(rows.X[index].T, [], counts)
        (clusters,) = partitions(features, counts, affordable(wanted, len(index), 0), 1)
        members = memberships(clusters)
        codes[index] = len(owners) + members.argmax(axis=0)
        owners += [k] * len(members)
    return replace(rows, codes=codes, classes=rows.classes[owners]), np.array(owners)


def _class_components(classes: list[ClassData], spec: Spec, p: int) -> list[Components]:
    light = not p or spec.is_gaussian
    # A search under heavy tails fits its own, so that no component makes up for a wrong one.
    law = Gaussian(2.0, p) if light or spec.estimator == "sample" else Student(USUAL_DEGREES, p)
    fits = [find_components(data, spec.components, spec.skew, law) for data in classes]
    if light:
        return fits
    laws = _final_laws(fits, spec, p)
    if spec.estimator == "sample":
        return [replace(fit, law=law) for fit, law in zip(fits, laws, strict=True)]
    return [_refitted(*each) for each in zip(classes, fits, laws, strict=True)]


def _refitted(data: ClassData, fit: Components, law: Likelihood) -> Components:
    if law == fit.law:
        return fit
    steps, skew = most_steps(len(fit.weights)) // 3, fit.slants is not None
    return iterated(data, under_law(fit, law), steps, skew, fit_tail=False)


def _in_data_units(
    fits: list[Components], owners: Ints, shares: Floats, fitter: FullFitter, spec: Spec
) -> Density:
    centres, units = _centres_and_units(fitter)
    locations = centres[owners] + units * np.concatenate([fit.locations for fit in fits])
    scatters = np.concatenate([fit.scatters for fit in fits]) * units * units[:, None]
    sphere = fitter.estimates.robust_units()
    scatters = regularize(scatters, shares, spec.pooling, spec.shrinkage, sphere)
    base = Elliptical(fitter.ellipsoids(locations, scatters), tuple(fits[k].law for k in owners))
    if all(fit.slants is None for fit in fits):
        return base
    slants = [0 * fit.locations if fit.slants is None else fit.slants for fit in fits]
    return Skewed(base, np.concatenate(slants) / units)


def _centres_and_units(fitter: FullFitter) -> tuple[Floats, Floats]:
    centres = np.array([robust.median for robust in fitter.estimates.robust_classes()])
    return centres, fitter.estimates.spread()


def _class_data(
    rows: LabelledRows, fitter: FullFitter | None, categories: Categorical | None, pooling: float
) -> Iterator[ClassData]:
    rng, positions = np.random.default_rng(0), category_positions(rows)
    floors = np.empty(0) if fitter is None else _floors(fitter)
    for k, index in enumerate(rows.class_rows()):
        if len(index) > MOST_ROWS:
            index = np.sort(rng.choice(index, MOST_ROWS, replace=False))
        values = np.empty((0, len(index)))
        if fitter is not None:
            centres, units = _centres_and_units(fitter)
            scaled = (fitter.columns.vectors(fitter.rows.X[index]) - centres[k]) / units
            values = np.ascontiguousarray(np.clip(scaled, -FARTHEST, FARTHEST).T)
        yield ClassData(
            values,
            np.ones(len(index)) if rows.weights is None else rows.weights[index],
            floors,
            [each[index] for each in positions],
            [] if categories is None else [table[k] for table in categories.shares],
            pooling,
        )


def _floors(fitter: FullFitter) -> Floats:
    """The least variance in each column. All classes have the same, or it would decide ties."""
    X = fitter.rows.X
    ordered = np.sort(fitter.columns.vectors(X[:: 1 + len(X) // TIE_ROWS]), axis=0)
    tied = (ordered[1:] == ordered[:-1]).mean(axis=0)
    return LEAST_VARIANCE + TIED_VARIANCE * tied**4


def _final_laws(fits: list[Components], spec: Spec, p: int) -> list[Likelihood]:
    """One tail for all classes, unless asked: the heavier one would get every far row."""
    if (spec.likelihood, spec.alpha) == ("surrogate", "auto"):
        if spec.estimator == "sample":
            return [Student(USUAL_DEGREES, p)] * len(fits)
        sizes = [fit.members.shape[1] for fit in fits]
        degrees = 1 / np.average([1 / fit.law.alpha for fit in fits], weights=sizes)
        return [Student(min(DEGREES, key=lambda each: abs(np.log(each / degrees))), p)] * len(fits)
    distances = [fit.nearest_distances() for fit in fits]
    if spec.alpha == "per-class":
        return [radial_law(spec.likelihood, fit_alpha([D], p), p) for D in distances]
    alpha = fit_alpha(distances, p) if isinstance(spec.alpha, str) else float(spec.alpha)
    return [radial_law(spec.likelihood, alpha, p)] * len(fits)
