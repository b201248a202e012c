"""The sampler and the exact density."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from stableqda import sample_stable, stable_logpdf
from stableqda.core.laws.likelihoods import radial_law
from stableqda.errors import InputError

SCATTER = np.array([[2.0, 0.6], [0.6, 1.0]])


def along_an_axis(D, alpha, p):
    X = np.zeros((len(D), p))
    X[:, 0] = np.sqrt(D)
    return stable_logpdf(X, alpha, np.zeros(p), np.eye(p))


@pytest.mark.parametrize("alpha", [0.6, 1.0, 1.5, 1.99, 2.0])
def test_sample_matches_its_characteristic_function(alpha):
    X = sample_stable(100_000, alpha, [1, -2], SCATTER, 0)
    for t in np.array([[0.3, 0.0], [0.5, -0.8], [-1.0, 0.4]]):
        expected = np.exp(1j * t @ [1, -2] - (t @ SCATTER @ t / 2) ** (alpha / 2))
        assert abs(np.exp(1j * X @ t).mean() - expected) < 0.01


def test_points_glide_as_alpha_moves():
    before, after = (sample_stable(500, a, [0, 0], SCATTER, 1) for a in (1.5, 1.501))
    assert_allclose(before, after, rtol=0.02)


def test_density_equals_the_hankel_transform(reference):
    for (alpha, p), rows in reference("stable_log_density.csv").groupby(["alpha", "p"]):
        assert_allclose(along_an_axis(rows.squared_distance, alpha, p), rows.log_density, atol=2e-6)


@pytest.mark.parametrize("alpha", [0.5, 0.7, 0.9, 1.1, 1.5, 1.9, 1.99])
def test_density_equals_scipys_on_a_line(alpha):
    x = np.array([0, 0.05, 0.3, 1, 2.5, 4, 6, 12, 50])
    expected = stats.levy_stable.logpdf(x, alpha, 0, scale=np.sqrt(0.5))
    assert_allclose(stable_logpdf(x, alpha, [0], [[1]]), expected, atol=1e-5)


@pytest.mark.parametrize("p", [1, 2, 10, 300, 1000])
def test_density_is_cauchy_at_one(p):
    D = np.r_[0, np.geomspace(1e-9, 1e200, 300), np.geomspace(1e-4, 1e4, 300)]
    cauchy = stats.multivariate_t(np.zeros(p), np.eye(p) / 2, df=1)
    expected = cauchy.logpdf(np.sqrt(D)[:, None] * np.eye(p)[0])
    assert_allclose(along_an_axis(D, 1, p), expected, atol=1e-5, rtol=0)


def test_density_is_gaussian_at_two():
    X = np.random.default_rng(0).normal(size=(20, 2)) * 30
    expected = stats.multivariate_normal([1, 2], SCATTER).logpdf(X)
    assert_allclose(stable_logpdf(X, 2, [1, 2], SCATTER), expected, rtol=1e-12)


@pytest.mark.parametrize("alpha", [0.5, 0.83, 1.7, 1.9999])
@pytest.mark.parametrize("p", [2, 40, 998])
def test_integrating_out_two_dimensions_gives_the_marginal(alpha, p):
    """g_p(D) = pi times the integral of g_(p + 2) beyond D, for any elliptical family."""
    low, high = radial_law("exact", alpha, p), radial_law("exact", alpha, p + 2)
    log_steps = np.linspace(-45, 40, 40_001)
    for D in p * np.array([1e-6, 0.5, 1, 1.3, 3, 1e4]):
        ratios = np.exp(high.log_g(D + np.exp(log_steps)) - low.log_g(np.array([D])) + log_steps)
        assert np.pi * integrate.trapezoid(ratios, log_steps) == pytest.approx(1, abs=1e-5)


def test_the_power_law_goes_on_where_distances_overflow():
    near, far = stable_logpdf([[1e100, 0], [1e300, 0]], 1.5, [0, 0], np.eye(2))
    assert far - near == pytest.approx(-3.5 * np.log(1e200))


@pytest.mark.parametrize(("alpha", "p"), [(0.6, 2), (1.5, 2), (2.0, 2), (1.8, 30)])
def test_ellipsoids_hold_their_stated_mass(alpha, p):
    D = (sample_stable(50_000, alpha, np.zeros(p), np.eye(p), 0) ** 2).sum(axis=1)
    for mass in (0.25, 0.5, 0.95):
        inside = (radial_law("exact", alpha, p).mass_distance(mass) >= D).mean()
        assert inside == pytest.approx(mass, abs=0.008)
    expected = stats.f.ppf(0.9, p, alpha) * p / alpha
    assert radial_law("surrogate", alpha, p).mass_distance(0.9) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("alpha", "scatter", "cause"),
    [
        (2.1, SCATTER, "alpha"),
        (np.nan, SCATTER, "alpha"),
        (1.5, [[1, 2], [2, 1]], "positive definite"),
        (1.5, [[1, 0.5], [0, 1]], "symmetric"),
        (1.5, np.eye(3), "p x p"),
    ],
)
def test_bad_parameters_are_named(alpha, scatter, cause):
    with pytest.raises(InputError, match=cause):
        sample_stable(5, alpha, [0, 0], scatter)
    with pytest.raises(InputError, match=cause):
        stable_logpdf([[0, 0]], alpha, [0, 0], scatter)
