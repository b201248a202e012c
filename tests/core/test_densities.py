"""Fitted densities against SciPy, against integrals, and against their own draws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from stableqda import stable_logpdf
from stableqda.core.densities.elliptical import Elliptical
from stableqda.core.densities.factor_ellipsoids import FactorEllipsoids
from stableqda.core.estimation.columns import UsedColumns
from stableqda.core.known import known_model
from stableqda.core.labelled import LabelledRows
from stableqda.core.laws.likelihoods import Student, radial_law
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet

CENTRES = np.array([[0.0, 0], [2, 1], [-1, 3]])
SCATTERS = np.array([[[1, 0.5], [0.5, 1]], [[2, -0.6], [-0.6, 0.5]], [[0.3, 0], [0, 1]]])
SLANTS = np.array([[3.0, 1], [0, -2], [0, 0]])
REFERENCES = {
    "gaussian": lambda X, m, S: stats.multivariate_normal(m, S).logpdf(X),
    "surrogate": lambda X, m, S: stats.multivariate_t(m, S / 1.3, df=1.3).logpdf(X),
    "exact": lambda X, m, S: stable_logpdf(X, 1.3, m, S)[0],
}


def random_scatters(rng, count, p):
    factors = rng.normal(size=(count, p, 2 * p)) * rng.lognormal(size=(p, 1))
    return factors @ factors.mT


@pytest.mark.parametrize("likelihood", REFERENCES)
@pytest.mark.parametrize("n_scatters", [1, 3])
def test_a_row_with_gaps_gets_the_marginal_density(likelihood, n_scatters):
    rng = np.random.default_rng(0)
    centres, scatters = rng.normal(size=(3, 5)), random_scatters(rng, n_scatters, 5)
    X = np.where(rng.random((80, 5)) < 0.3, np.nan, 4 * rng.normal(size=(80, 5)))
    X[40:] = np.where([True, False, False, True, False], np.nan, rng.normal(size=(40, 5)))
    X[0], X[1] = np.nan, 1
    logs = Elliptical.of(centres, scatters, [radial_law(likelihood, 1.3, 5)] * 3).log_prob(X)
    assert_allclose(logs[:, 0], 0, atol=1e-9)
    for row, found in zip(X[1:], logs.T[1:], strict=True):
        has = ~np.isnan(row)
        laws = ((centres[k, has], scatters[k % n_scatters][has][:, has]) for k in range(3))
        assert_allclose(found, [REFERENCES[likelihood](row[has], *law) for law in laws])


@pytest.mark.parametrize("n_factors", [0, 2])
@pytest.mark.parametrize("n_scatters", [1, 3])
def test_factors_score_as_their_full_matrices_do(n_factors, n_scatters):
    rng = np.random.default_rng(0)
    factored = FactorEllipsoids(
        rng.normal(size=(3, 7)),
        rng.lognormal(size=(n_scatters, 7)),
        rng.normal(size=(7, n_factors)),
        random_scatters(rng, n_scatters, n_factors),
        UsedColumns.all_of(7),
    )
    laws = (radial_law("surrogate", 1.5, 7),) * 3
    X = np.where(rng.random((50, 7)) < 0.15, np.nan, rng.normal(size=(50, 7)))
    full = Elliptical.of(factored.locations, factored.matrices(), laws)
    assert_allclose(Elliptical(factored, laws).log_prob(X), full.log_prob(X))
    draws = factored.draw(1, 100_000, rng)
    scatter = factored.matrices()[1]
    assert_allclose(np.cov(draws.T), scatter, atol=0.02 * scatter.max())


def test_skewed_mixtures_follow_their_formula():
    X = 3 * np.random.default_rng(0).normal(size=(100, 2))
    model = known_model(CENTRES, SCATTERS, [0.5, 0.5], Spec(), [0, 1, 0], [1, 1, 3], SLANTS)
    parts = [
        stats.multivariate_normal(m, S).logpdf(X) + np.log(2 * stats.t(2).cdf((X - m) @ s * 2**0.5))
        for m, S, s in zip(CENTRES, SCATTERS, SLANTS, strict=True)
    ]
    first = logsumexp([parts[0], parts[2]], axis=0, b=[[0.25], [0.75]])
    assert_allclose(model.log_prob(X), [first, parts[1]])


@pytest.mark.parametrize("spec", [Spec(), Spec("surrogate", 1.8), Spec("exact", 1.4)])
def test_draws_fall_where_the_density_is(spec):
    model = known_model(CENTRES, SCATTERS, [0.5, 0.5], spec, [0, 0, 1], [1, 2, 1], SLANTS)
    draws = model.density.sample(0, 200_000, np.random.default_rng(0))
    found = np.histogram2d(*draws.T, bins=6, range=[[-2, 4]] * 2)[0] / len(draws)
    side = np.arange(-2, 4, 0.05) + 0.025
    grid = np.stack(np.meshgrid(side, side, indexing="ij"), axis=-1).reshape(-1, 2)
    expected = np.exp(model.log_prob(grid)[0]).reshape(6, 20, 6, 20).mean(axis=(1, 3))
    assert_allclose(found, expected, atol=0.003)


def test_a_skewed_marginal_is_the_integral_over_the_gap():
    model = known_model(CENTRES, SCATTERS, [1 / 3] * 3, Spec(), slants=SLANTS)
    across, up = np.linspace(-3, 5, 17), np.arange(-10, 12, 0.02)
    joint = [np.exp(model.log_prob(np.c_[np.full(len(up), x), up])) for x in across]
    assert_allclose(np.exp(model.marginal(0, across)), np.sum(joint, axis=2).T * 0.02, atol=2e-3)


@pytest.mark.parametrize("symmetrize", [True, "normal-scores"])
def test_a_transformed_density_is_in_the_datas_units(symmetrize):
    rng = np.random.default_rng(0)
    y = np.arange(2000) % 2
    X = 50 * rng.gamma(4 + 3 * y)[:, None]
    model = TrainingSet(LabelledRows.of(X, y)).fit(Spec(symmetrize=symmetrize))
    edges = np.linspace(50, 650, 7)
    x = np.arange(50, 650, 0.1) + 0.05
    expected = np.exp(model.marginal(0, x)[1]).reshape(6, -1).sum(axis=1) * 0.1
    assert_allclose(expected, np.diff(stats.gamma(7, scale=50).cdf(edges)), atol=0.035)
    draws, codes = model.sample(200_000, rng)
    found = np.histogram(draws[codes == 1], edges)[0] / (codes == 1).sum()
    assert_allclose(found, expected, atol=0.004)


@pytest.mark.parametrize("p", [1, 2, 30, 25_000])
def test_radial_quantiles_and_tails_match_scipy(p):
    laws = [
        (radial_law("gaussian", 2.0, p), stats.chi2(p)),
        (radial_law("surrogate", 0.5, p), stats.f(p, 0.5, scale=p / 0.5)),
        (Student(12.0, p), stats.f(p, 12, scale=p)),
    ]
    for law, reference in laws:
        for mass in (0.01, 0.5, 0.999):
            assert law.mass_distance(mass) == pytest.approx(reference.ppf(mass), rel=1e-6)
        tails = np.array([0.9, 0.1, 1e-4])
        assert_allclose(law.mass_beyond(reference.isf(tails)), tails, rtol=1e-6)


@pytest.mark.parametrize(
    ("apart", "unit", "expanded"),
    [(3, 1, True), (3, 1e-30, True), (1e7, 1, False), (3, 1e140, False)],
)
def test_many_ellipsoids_give_scipys_distances_however_far_apart(apart, unit, expanded):
    rng = np.random.default_rng(0)
    centres, scatters = apart * rng.normal(size=(40, 5)), random_scatters(rng, 40, 5)
    X = np.vstack([centres, centres + rng.normal(size=(40, 5)), 1e6 * rng.normal(size=(5, 5))])
    ellipsoids = Elliptical.of(unit * centres, unit**2 * scatters, [Student(3, 5)] * 40).ellipsoids
    assert (ellipsoids._pair_coefficients() is not None) == expanded
    expected = [
        cdist([centre], X, "mahalanobis", VI=np.linalg.inv(scatter))[0] ** 2
        for centre, scatter in zip(centres, scatters, strict=True)
    ]
    assert_allclose(ellipsoids.distances(unit * X).squared, expected, rtol=1e-6, atol=1e-8)


def test_many_ellipsoids_take_gaps_and_overflow_as_a_few_do():
    rng = np.random.default_rng(0)
    centres, scatters = rng.normal(size=(40, 3)), random_scatters(rng, 40, 3)
    X = np.array([[np.nan, 1, 2], [1e200, -1e200, 0], [0, 1, 2], [1e160, 0, 0]])
    many, few = (Elliptical.of(centres[:k], scatters[:k], [Student(3, 3)] * k) for k in (40, 3))
    assert_allclose(many.log_prob(X)[:3], few.log_prob(X))
