import numpy as np
import pandas as pd
import pytest
from scipy.stats import levy_stable, multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from stableqda.core.known import known_model
from stableqda.core.spec import Spec
from stableqda.live.plane import sums
from stableqda.live.plane.conics import gaussian_log_odds
from stableqda.live.plane.refits import SAMPLES, Refits
from stableqda.live.plane.scenario import ClassShape, Scenario


@pytest.mark.parametrize("seed", range(10))
def test_the_polynomial_is_scipys_log_odds(seed):
    rng = np.random.default_rng(seed)
    centres, roots, X = rng.normal(size=(2, 2)), rng.normal(size=(2, 2, 2)), rng.normal(size=(9, 2))
    scatters = roots @ roots.transpose(0, 2, 1) + 0.1 * np.eye(2)
    constant, linear, square = gaussian_log_odds(known_model(centres, scatters, [0.2, 0.8], Spec()))
    first, second = (multivariate_normal(centres[k], scatters[k]).logpdf(X) for k in (0, 1))
    found = constant + X @ linear + np.einsum("ni,ij,nj->n", X, square, X)
    assert found == pytest.approx(np.log(0.25) + first - second)


@pytest.mark.parametrize(
    ("variances", "prior", "conic"),
    [
        ((1, 1), 0.5, "line"),
        ((2, 3), 0.5, "ellipse"),
        ((2, 3), 0.001, "none"),
        ((1, 3), 0.5, "parabola"),
        ((0.5, 3), 0.5, "hyperbola"),
    ],
)
def test_conics_are_named(variances, prior, conic):
    scatters = [np.eye(2), np.diag(variances)]
    model = known_model([[0, 0], [1, 0]], scatters, [prior, 1 - prior], Spec())
    assert gaussian_log_odds(model).conic == conic


def test_the_first_refit_is_the_scenarios_own_and_the_maps_corners_are_qda_and_lda():
    scenario = Scenario(2, (ClassShape(8, -1, 0, 1, 3, 50), ClassShape(8, 1, 0)), seed=3)
    refits, corners = Refits(scenario), {}
    for pooling, reference in enumerate(
        (QuadraticDiscriminantAnalysis, LinearDiscriminantAnalysis)
    ):
        errors = refits.errors(Spec(pooling=pooling))
        score = reference().fit(*scenario.training()).score(*scenario.held_out())
        assert errors[0] == pytest.approx(1 - score)
        assert len(errors) == SAMPLES and len(set(errors)) > SAMPLES / 2
        corners[pooling] = errors.mean()
    spherical = refits.mean_error(Spec(pooling=1, shrinkage=1))
    expected = [[corners[0], corners[1]], [corners[0], spherical]]
    assert refits.error_map(Spec(), (0, 1)) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("alpha", [0.6, 1, 1.3, 2])
def test_the_limit_law_is_scipys(alpha):
    law, x = levy_stable(alpha, 0, scale=0.5**0.5), np.array([0.3, 2, 9])
    assert sums.density(alpha, x) == pytest.approx(law.pdf(x), rel=1e-3)
    assert sums.share_beyond(alpha, 3) == pytest.approx(2 * law.sf(3), abs=1e-4)
    assert np.median(abs(sums.heavy_sums(30, alpha, 0))) == pytest.approx(law.ppf(0.75), rel=0.01)


def test_flat_sums_become_gaussian():
    centres, heights = sums.histogram(sums.flat_sums(30, 0), 2, 8)
    assert heights == pytest.approx(norm.pdf(centres), abs=0.015)


def test_running_spreads():
    values, counts = 1e9 + np.random.default_rng(0).normal(0, 2, 20_000), np.array([2, 50, 20_000])
    expected = pd.Series(values - 1e9).expanding().var(ddof=0).to_numpy()[counts - 1]
    assert sums.running_variance(values, counts) == pytest.approx(expected)
    assert sums.running_robust_variance(values, counts)[-1] == pytest.approx(4, rel=0.05)
    assert sums.largest_share(np.array([0.0, 0, 0, 4])) == 0.75
