"""The classifiers against scikit-learn, MASS, the textbook and the papers' formulas."""

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import softmax
from sklearn import datasets
from sklearn.covariance import LedoitWolf
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from stableqda import LDA, QDA, RegularizedQDA, StableQDA
from stableqda.bundled import BUNDLED, load_bundled
from stableqda.core.known import known_model
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import score_together
from stableqda.core.posteriors import posterior
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet


def scikit_learns_qda(X, y):
    model = QuadraticDiscriminantAnalysis(tol=1e-12).fit(X, y)
    if sklearn.__version__.startswith("1.7."):  # it divides by n - 1, and we and later ones by n
        counts = np.bincount(y)
        model.scalings_ = [v * (n - 1) / n for v, n in zip(model.scalings_, counts, strict=True)]
    return model


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_posteriors_equal_scikit_learns(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    pairs = [(LDA(), LinearDiscriminantAnalysis(solver="lsqr").fit(X, y))]
    pairs += [(QDA(), scikit_learns_qda(X, y))]
    for ours, theirs in pairs:
        expected = theirs.predict_proba(X)
        assert_allclose(ours.fit(X, y).predict_proba(X), expected, atol=1e-6)


@pytest.mark.parametrize("p", [1, 23, 24, 41, 130])
@pytest.mark.parametrize("order", ["C", "F"])
def test_every_width_and_memory_order_gives_the_same_odds(classes, p, order):
    X, y = classes(2, p, n=1200, n_classes=2)
    expected = scikit_learns_qda(X, y).decision_function(X)
    X = np.asarray(X, order=order)
    assert_allclose(QDA().fit(X, y).decision_function(X), expected, atol=1e-7)


@pytest.mark.parametrize("classifier", [LDA, QDA])
def test_posteriors_equal_mass(reference, classifier):
    table = reference("mass_iris_posteriors.csv")
    X = table.iloc[:, :4]
    fitted = classifier(priors=[0.2, 0.3, 0.5]).fit(X, table["Species"])
    expected = table.filter(like=classifier.__name__.lower() + ".")
    assert_allclose(fitted.predict_proba(X), expected, atol=1e-9)


@pytest.mark.parametrize(("classifier", "errors"), [(LDA, [0.32, 0.56]), (QDA, [0.01, 0.53])])
def test_vowel_errors_of_elements_of_statistical_learning(classifier, errors):
    frame = load_bundled("vowel").frame
    y = frame[BUNDLED["vowel"].label]
    X = frame.drop(columns=y.name).iloc[:, -10:]
    train = frame.iloc[:, 0] == frame.iloc[:, 0].mode()[0]
    fitted = classifier().fit(X[train], y[train])
    assert [round(1 - fitted.score(X[rows], y[rows]), 2) for rows in (train, ~train)] == errors


def test_posters_discriminant_in_raw_units(classes):
    X, y = classes()
    X *= [1, 30, 0.2]
    fits = [LedoitWolf().fit(X[y == k]) for k in range(3)]
    scores = [
        -(1.5 + 3) / 2 * np.log1p(fit.mahalanobis(X)) - np.linalg.slogdet(fit.covariance_)[1] / 2
        for fit in fits
    ]
    ours = StableQDA(estimator="standard", standardize=False).fit(X, y)
    assert_allclose(ours.predict_proba(X), softmax(np.transpose(scores), axis=1), atol=1e-10)


def test_vardemans_compromise(classes):
    X, y = classes(2)
    X, y = X[150:], y[150:]
    own = np.array([np.cov(X[y == k].T, bias=True) for k in range(3)])
    pooled = np.average(own, axis=0, weights=np.bincount(y))
    expected = 0.7 * own + 0.3 * (0.6 * pooled + 0.4 * np.trace(pooled) / 3 * np.eye(3))
    fitted = RegularizedQDA(0.3, 0.4, standardize=False).fit(X, y)
    assert_allclose(fitted.scatters_, expected)
    assert_allclose(fitted.locations_, [X[y == k].mean(axis=0) for k in range(3)])


def test_surrogates_with_their_own_indices_are_student_densities(classes):
    X, y = classes()
    X[y == 0] = classes(2)[0][y == 0]
    fitted = StableQDA(alpha="per-class", estimator="mle").fit(X, y)
    laws = zip(fitted.locations_, fitted.scatters_, fitted.alpha_, strict=True)
    logs = [stats.multivariate_t(m, S / alpha, df=alpha).logpdf(X) for m, S, alpha in laws]
    assert fitted.alpha_[0] > 1.9 > fitted.alpha_[1]
    assert_allclose(fitted.predict_proba(X), softmax(np.transpose(logs), axis=1), atol=1e-9)


def test_terms_and_shared_scoring_agree_with_the_scores(classes):
    X, y = classes()
    training = TrainingSet(LabelledRows.of(X, y))
    specs = [Spec(), Spec("surrogate"), Spec(pooling=1), Spec("exact", pooling=1)]
    specs += [Spec(pooling=1, calibrate=True), Spec("exact", symmetrize=True, calibrate=True)]
    specs += [Spec("surrogate", calibrate="matrix")]
    models = [training.fit(spec) for spec in specs]
    assert models[0].elliptical.ellipsoids is models[1].elliptical.ellipsoids
    for model, together in zip(models, score_together(models, X), strict=True):
        assert_allclose(together, model.scores(X))
        assert_allclose(posterior(sum(model.terms(X))), posterior(together), atol=1e-9)


def test_known_parameters_give_the_bayes_rule():
    centres, scatters = [[0, 0], [2, 1]], [np.eye(2), [[3, 1], [1, 2]]]
    X = np.random.default_rng(0).normal(size=(50, 2)) * 3
    laws = zip(centres, scatters, strict=True)
    logs = np.transpose([stats.multivariate_normal(m, S).logpdf(X) for m, S in laws])
    model = known_model(centres, scatters, [0.3, 0.7], Spec("exact", 2.0))
    assert_allclose(model.scores(X), logs + np.log([0.3, 0.7]))
