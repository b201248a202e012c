"""Each estimator against its defining equations, and the models against the Bayes rate."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from stableqda import QDA, StableQDA, sample_stable, stable_logpdf
from stableqda.core.estimation.estimators import maximum_likelihood
from stableqda.core.estimation.rule import read_rule
from stableqda.core.estimation.spread import LONG_COLUMN, median_and_spread
from stableqda.core.estimation.tail_index import tail_index, tail_index_interval
from stableqda.core.known import known_model
from stableqda.core.labelled import LabelledRows
from stableqda.core.laws.likelihoods import radial_law
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet


def squared_distances(X, location, scatter):
    return np.einsum("ni,ij,nj->n", X - location, np.linalg.inv(scatter), X - location)


def test_robust_is_the_spatial_median_and_tylers_shape(classes):
    X, y = classes(1.2)
    X *= [1, 5, 0.5]
    fitted = QDA("robust", standardize=False).fit(X, y)
    rows, centre, scatter = X[y == 1], fitted.locations_[1], fitted.scatters_[1]
    best = optimize.minimize(lambda m: np.linalg.norm(rows - m, axis=1).sum(), np.zeros(3))
    assert_allclose(centre, best.x, atol=1e-4)
    weighted = (rows - centre).T / squared_distances(rows, centre, scatter)
    assert_allclose(3 * weighted @ (rows - centre) / len(rows), scatter, rtol=1e-5)
    assert np.trace(scatter) == pytest.approx(3)


def test_spatial_median_lands_on_a_heavy_data_point(classes):
    X, y = classes(2, p=2)
    X[:80] = [0.3, -0.2]
    assert_allclose(QDA("robust").fit(X, y).locations_[0], [0.3, -0.2], atol=1e-12)


def test_robust_scaled_recovers_a_gaussian_covariance(classes):
    X, y = classes(2, n=20_000, n_classes=2)
    assert_allclose(QDA("robust-scaled").fit(X, y).scatters_[1], 2 * np.eye(3) + 1, atol=0.1)


@pytest.mark.parametrize("likelihood", ["surrogate", "exact"])
def test_mle_is_a_maximum(classes, likelihood):
    X, y = classes(1.3, p=2)
    fitted = StableQDA(1.3, likelihood, "mle").fit(X, y)

    def cost(theta):
        factor = np.array([[theta[2], 0], theta[3:]])
        if likelihood == "exact":
            return -stable_logpdf(X[y == 1], 1.3, theta[:2], factor @ factor.T).sum()
        return (
            -stats.multivariate_t(theta[:2], factor @ factor.T / 1.3, 1.3).logpdf(X[y == 1]).sum()
        )

    best = optimize.minimize(cost, [2, 2, 1, 0, 1]).x
    assert_allclose(fitted.locations_[1], best[:2], atol=1e-4)
    assert_allclose(
        np.linalg.cholesky(fitted.scatters_[1])[np.tril_indices(2)], best[2:], atol=1e-4
    )


@pytest.mark.parametrize("alpha", [0.7, 1.0, 1.4, 1.8, 2.0])
@pytest.mark.parametrize("p", [1, 8])
def test_fitted_alpha_is_near_the_truth(classes, alpha, p):
    fitted = StableQDA("fit", "exact", "mle").fit(*classes(alpha, p, n=1500))
    assert fitted.alpha_ == pytest.approx(alpha, abs=0.06)


@pytest.mark.parametrize("alpha", [1.0, 1.3, 1.6, 1.9, 2.0])
def test_errors_are_near_the_bayes_rate(classes, alpha):
    X, y = classes(alpha, 2, 10_000, 2, seed=99)
    scatters = [np.eye(2), 2 * np.eye(2) + 1]
    bayes = known_model([[0, 0], [2.5, 2.5]], scatters, [0.5, 0.5], Spec("exact", alpha))
    best = (bayes.predict(X) == y).mean()
    for model, margin in [(StableQDA("fit", "exact", "mle"), 0.004), (StableQDA(), 0.02)]:
        scores = [model.fit(*classes(alpha, 2, 500, 2, seed)).score(X, y) for seed in range(4)]
        assert best - np.mean(scores) < margin


def test_auto_shuns_moments_on_very_heavy_tails(classes):
    choices = {StableQDA().fit(*classes(0.9, seed=seed)).estimator_ for seed in range(5)}
    assert choices <= {"robust", "robust-scaled", "mle"}


def test_auto_is_not_fooled_by_a_perfect_fit_to_few_rows():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], 22)
    assert StableQDA().fit(rng.normal(size=(44, 20)) + y[:, None], y).estimator_ == "standard"


@pytest.mark.parametrize(
    ("alpha", "ratio", "estimator"),
    [
        (1.99, 9, "robust"), (2.0, 1, "standard"), (1.79, 50, "robust"), (1.85, 50, "standard"),
        (1.69, 500, "robust"), (1.75, 500, "standard"), (1.59, 1e7, "robust"),
        (1.65, 1e7, "standard"), (np.nan, 1, "standard"),
    ],
)  # fmt: skip
def test_the_posters_table(alpha, ratio, estimator):
    assert read_rule(alpha, np.log10(ratio)).estimator == estimator


def test_rule_reads_the_table_from_the_data(classes):
    assert StableQDA(estimator="rule").fit(*classes(1.2)).estimator_ == "robust"
    X, y = classes(2, n=1000)
    assert StableQDA(estimator="rule").fit(X * (1 + 9 * y[:, None]), y).estimator_ == "standard"


@pytest.mark.parametrize(("alpha", "beta"), [(0.8, 0), (1.2, 0.6), (1.5, -0.4), (1.8, 0)])
def test_mcculloch_recovers_the_index_of_scipys_draws(alpha, beta):
    x = stats.levy_stable.rvs(alpha, beta, size=50_000, random_state=0)
    assert tail_index(x[:, None])[0] == pytest.approx(alpha, abs=0.04)


def test_mcculloch_interval_covers_the_truth():
    X = sample_stable(500 * 200, 1.4, [0], [[1]], 0).reshape(500, 200)
    low, high = tail_index_interval(X)
    assert 0.9 <= ((low < 1.4) & (high > 1.4)).mean() < 1


def test_mcculloch_is_not_estimable_on_ties_or_few_rows():
    x = np.random.default_rng(0).normal(size=300)
    X = np.c_[x, np.ones(300), x > 0, np.maximum(x, 0)]
    assert np.isnan(tail_index(X)).tolist() == [False, True, True, True]
    assert np.isnan(tail_index_interval(X)[0]).tolist() == [False, True, True, True]
    assert np.isnan(tail_index(X[:10])).all()


def test_auto_shrinks_only_the_class_that_has_too_few_rows():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], [300, 300, 5])
    X = rng.normal(size=(605, 6)) + 20 * (y[:, None] == 2)
    X[:, 0] = 1e-3 * (rng.normal(size=605) + 8 * y) + 50 * (y == 2)
    fitted = StableQDA().fit(X, y)
    assert fitted.score(X, y) > 0.97
    mixed = StableQDA(estimator="mixed").fit(X, y).scatters_
    assert_allclose(mixed[0], np.cov(X[y == 0].T, bias=True))
    assert_allclose(mixed[2], QDA("standard").fit(X, y).scatters_[2])


def test_a_wide_class_solves_the_ridged_equations():
    values = np.random.default_rng(0).normal(size=(30, 10))
    location, scatter, *_ = maximum_likelihood(values, radial_law("surrogate", 1.5, 30))
    weights = 31.5 / (1 + squared_distances(values.T, location, scatter))
    offsets = values - location[:, None]
    assert_allclose(offsets @ weights, 0, atol=1e-4)
    assert_allclose(
        scatter, 0.25 * offsets * weights @ offsets.T / 10 + 0.75 * np.eye(30), atol=1e-4
    )


def test_rule_leaves_out_a_class_of_one_row(classes):
    X, y = classes(1.2)
    with_single = TrainingSet(LabelledRows.of(np.r_[X, X[:1]], np.r_[y, 9]))
    assert with_single.rule() == pytest.approx(TrainingSet(LabelledRows.of(X, y)).rule())
    assert with_single.fit(Spec(estimator="rule", pooling=0.5)).spec.estimator == "robust"


def test_long_columns_get_scipys_median_and_spread():
    values = np.random.default_rng(0).standard_cauchy((3, LONG_COLUMN + 2)) * [[1], [5], [0.1]]
    median, spread = median_and_spread(values)
    assert_allclose(median, np.median(values, axis=1))
    assert_allclose(spread, stats.median_abs_deviation(values, axis=1, scale="normal"))
