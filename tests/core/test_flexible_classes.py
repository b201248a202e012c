"""Classes that are not one ellipse: clusters, skew, and far more columns than rows."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.mixture import GaussianMixture

from stableqda import LDA, QDA, RegularizedQDA, StableQDA
from stableqda.core.known import known_model
from stableqda.core.spec import LIKELIHOODS, Spec
from stableqda.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ROUND, TILTED = np.eye(2), [[1.5, 0.8], [0.8, 0.8]]
SHAPES = {
    "xor": ([[2, 2], [-2, -2], [2, -2], [-2, 2]], [ROUND] * 4, [0, 0, 1, 1], None),
    "two places": ([[-4, 0], [4, 0], [0, 0]], [ROUND, TILTED, TILTED], [0, 0, 1], None),
    "skewed": ([[0, 0], [0.5, 0]], [3 * ROUND, TILTED], [0, 1], [[4, 1], [-1, -5]]),
    "plain": ([[0, 0], [2, 0]], [ROUND, TILTED], [0, 1], None),
}


def truth(shape, alpha):
    centres, scatters, owners, slants = SHAPES[shape]
    return known_model(centres, scatters, [0.5, 0.5], Spec("exact", alpha), owners, None, slants)


@pytest.mark.parametrize("alpha", [1.0, 1.5, 2.0])
@pytest.mark.parametrize("shape", SHAPES)
def test_within_a_point_of_the_bayes_rate(shape, alpha):
    bayes, rng = truth(shape, alpha), np.random.default_rng(0)
    fitted = StableQDA(components="auto", skew=shape == "skewed").fit(*bayes.sample(1000, rng))
    X, y = bayes.sample(30_000, rng)
    assert fitted.score(X, y) > np.mean(bayes.predict(X) == y) - 0.01
    assert fitted.components_.tolist() == np.bincount(bayes.owners).tolist()


def test_auto_components_leave_plain_classes_to_the_plain_model(classes):
    X, y = classes()
    expected = StableQDA().fit(X, y).predict_proba(X)
    assert_allclose(StableQDA(components="auto").fit(X, y).predict_proba(X), expected)


def test_gaussian_components_are_scikit_learns():
    X, y = truth("xor", 2.0).sample(8000, np.random.default_rng(0))
    fitted = QDA(components=2).fit(X, y)
    expected = GaussianMixture(2, tol=1e-8, random_state=0).fit(X[y == 0])
    ours, theirs = fitted.locations_[:2, 0].argsort(), expected.means_[:, 0].argsort()
    assert_allclose(fitted.locations_[ours], expected.means_[theirs], atol=0.005)
    assert_allclose(fitted.scatters_[ours], expected.covariances_[theirs], atol=0.01)
    assert_allclose(fitted.weights_[ours], expected.weights_[theirs], atol=0.001)


@pytest.mark.parametrize("likelihood", LIKELIHOODS)
@pytest.mark.parametrize("scatter", ["full", "diagonal"])
def test_components_go_with_any_likelihood_and_scatter(likelihood, scatter):
    X, y = truth("xor", 1.9).sample(1000, np.random.default_rng(0))
    fitted = StableQDA(1.7, likelihood, components=2, scatter=scatter, pooling=1).fit(X, y)
    assert fitted.score(X, y) > 0.9
    assert_allclose(fitted.scatters_, fitted.scatters_[[0] * 4])


def test_a_class_with_few_rows_gets_fewer_components():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], [300, 25, 4])
    fitted = StableQDA(components=4).fit(rng.normal(size=(329, 2)) + 9 * y[:, None], y)
    assert fitted.components_.tolist() == [4, 2, 1]


def test_clusters_with_fewer_rows_than_columns_are_found():
    rng = np.random.default_rng(0)
    cluster = np.arange(1180) % 12
    X, y = rng.normal(size=(12, 40))[cluster] + rng.normal(size=(1180, 40)), cluster % 2
    fitted = StableQDA(components=6, pooling=0.1).fit(X[:180], y[:180])
    assert fitted.components_.tolist() == [6, 6]
    assert fitted.score(X[180:], y[180:]) > 0.99


@pytest.mark.parametrize("alpha", [1.3, 2.0])
def test_skew_recovers_the_true_parameters(alpha):
    bayes = truth("skewed", alpha)
    X, y = bayes.sample(10_000, np.random.default_rng(0))
    fitted = StableQDA(alpha, "exact", "mle", skew=True).fit(X, y)
    assert_allclose(fitted.locations_, bayes.locations, atol=0.1)
    assert_allclose(fitted.scatters_, bayes.scatters, atol=0.25)
    assert_allclose(fitted.slants_, bayes.slants, atol=0.7)


def test_normal_scores_undo_any_increasing_change_of_a_column(classes):
    X, y = classes(2)
    new, labels = classes(2, n=2000, seed=1)
    bent = QDA(symmetrize="normal-scores").fit(np.exp(2 * X), y)
    assert bent.score(np.exp(2 * new), labels) > QDA().fit(X, y).score(new, labels) - 0.015
    (transform,) = bent.model_.transforms
    expected = stats.norm.ppf((stats.rankdata(X, axis=0) - 0.5) / len(X))
    inside = abs(expected) < 2.5
    assert_allclose(transform(np.exp(2 * X))[inside], expected[inside], atol=0.15)
    assert not np.isin(np.exp(2 * X).max(axis=0), transform.knots).any()
    assert_allclose(transform.inverse(transform(np.exp(2 * new))), np.exp(2 * new), rtol=1e-4)


@pytest.mark.parametrize("components", [0, 2.5, True, "many", 1000, None])
def test_a_bad_number_of_components_is_named(classes, components):
    with pytest.raises(InputError, match="components must be"):
        QDA(components=components).fit(*classes())


def genes(n, p, seed):
    """Three classes that differ in 20 columns, under five factors that all columns share."""
    fixed, rng = np.random.default_rng(0), np.random.default_rng(seed)
    y = np.arange(n) % 3
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 5)) @ fixed.normal(size=(5, p)) * 0.6
    X[:, :20] += fixed.normal(size=(3, 20))[y]
    return X * fixed.lognormal(size=p), y


@pytest.mark.parametrize("classifier", [LDA, QDA, RegularizedQDA, StableQDA])
def test_far_more_columns_than_rows(classifier):
    X, y = genes(120, 1000, 1)
    new, labels = genes(300, 1000, 2)
    fitted = classifier().fit(X, y)
    assert fitted.scatter_ == "factor"
    assert fitted.score(new, labels) > 0.95
    assert classifier(scatter="diagonal").fit(X, y).score(new, labels) < fitted.score(new, labels)
    new[:, 500:] = np.nan
    assert fitted.score(new, labels) > 0.95


def test_wide_classes_can_differ_in_their_variances_alone():
    y = np.arange(600) % 2
    X = np.random.default_rng(0).normal(size=(600, 1000))
    X[:, :40] *= 1 + y[:, None]
    assert QDA().fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.95


def test_25000_columns_form_no_square_matrix():
    X, y = genes(60, 25_000, 1)
    X[:, 100:5000], X[::7, 30] = 3.0, np.nan
    tracemalloc.start()
    fitted = StableQDA().fit(X, y)
    accuracy, peak = fitted.score(X, y), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert accuracy == 1
    assert peak < 15 * X.nbytes
    assert len(pickle.dumps(fitted)) < X.nbytes / 2
    assert len(fitted.ignored_features_) == 4900
