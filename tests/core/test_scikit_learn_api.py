import doctest
import pickle
from dataclasses import asdict

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from stableqda import LDA, QDA, DiscriminantBlend, DiscriminantCV, RegularizedQDA, StableQDA
from stableqda.classifiers import discriminants, selection
from stableqda.core.catalogue import MODELS
from stableqda.errors import InputError


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        LDA(),
        QDA(),
        RegularizedQDA(),
        StableQDA(),
        StableQDA("fit", "exact"),
        DiscriminantCV(),
        DiscriminantBlend(),
    ],
    ids=repr,
)
def test_check_estimator(model, monkeypatch):
    # The checks are of the interface, so a sample of the candidates will do.
    monkeypatch.setattr(selection, "CANDIDATES", selection.CANDIDATES[::23])
    results = check_estimator(model, on_fail=None)
    failed = [result for result in results if result["status"] == "failed"]
    if sklearn.__version__.startswith("1.7."):
        # Two of its checks have a class with no more rows than columns, which QDA refuses.
        failed = [each for each in failed if "its own covariance" not in str(each["exception"])]
    assert [result["check_name"] for result in failed] == []


def test_search_over_a_pipeline_with_frames_and_text_labels():
    iris = load_iris(as_frame=True)
    X, y = iris.data, iris.target.map(dict(enumerate(iris.target_names)))
    pipeline = make_pipeline(StandardScaler(), RegularizedQDA()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"regularizedqda__pooling": [0, 1]}).fit(X, y)
    assert search.best_score_ > 0.95
    assert search.predict(X[:1]).tolist() == ["setosa"]


def test_a_pickle_holds_the_model_but_not_the_rows(classes):
    X, y = classes(n=3000)
    fitted = StableQDA(likelihood="exact", symmetrize=True, calibrate=True).fit(X, y)
    stored = pickle.dumps(fitted)
    assert len(stored) < 10_000
    assert_allclose(pickle.loads(stored).predict_proba(X), fitted.predict_proba(X))


def test_fitting_leaves_the_rows_untouched(classes):
    X, y = classes()
    X.setflags(write=False)
    assert np.isfinite(StableQDA(symmetrize=True).fit(X, y).scatters_).all()


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
@pytest.mark.parametrize("equal_priors", [False, True])
def test_lda_projects_and_has_coefficients_as_scikit_learns_does(load, equal_priors):
    X, y = load(return_X_y=True)
    priors = [1 / (y.max() + 1)] * (y.max() + 1) if equal_priors else None
    ours, theirs = LDA(priors=priors).fit(X, y), LinearDiscriminantAnalysis(priors=priors).fit(X, y)
    # Older versions of scikit-learn divide the scatter by n - K.
    within = theirs.transform(X)[:, 0] - theirs.transform(theirs.means_)[y, 0]
    divisor = np.mean(within**2)
    assert divisor == pytest.approx(1) or divisor == pytest.approx(1 - (y.max() + 1) / len(y))
    signs = np.sign(ours.scalings_[0] / theirs.scalings_[0]) / np.sqrt(divisor)
    assert_allclose(ours.scalings_, theirs.scalings_ * signs, rtol=1e-6)
    assert_allclose(ours.transform(X), theirs.transform(X) * signs, atol=1e-7)
    assert_allclose(ours.coef_, theirs.coef_ / divisor, rtol=1e-6)
    if divisor == pytest.approx(1):
        assert_allclose(ours.intercept_, theirs.intercept_, rtol=1e-6)
    assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)


def test_lda_is_a_step_in_a_pipeline():
    X, y = load_iris(return_X_y=True, as_frame=True)
    lda = LDA(n_components=1).set_output(transform="pandas")
    assert list(lda.fit_transform(X, y)) == ["lda0"]
    assert make_pipeline(lda, QDA()).fit(X, y).score(X, y) > 0.97
    with pytest.raises(InputError, match="n_components must be a whole number from 1 to 2"):
        LDA(n_components=3).fit(X, y)


WEIGHED = [LDA(0.3), QDA(), QDA("standard"), QDA("robust"), QDA(scatter="factor")]
WEIGHED += [StableQDA(), StableQDA("fit", "exact", "mle"), StableQDA(estimator="rule")]
WEIGHED += [QDA(symmetrize=True), QDA(symmetrize="normal-scores")]


@pytest.mark.parametrize("model", WEIGHED, ids=repr)
def test_a_weight_counts_as_that_many_rows(classes, model):
    X, y = classes()
    weights = np.random.default_rng(0).integers(0, 4, len(y))
    expected = clone(model).fit(X.repeat(weights, axis=0), y.repeat(weights)).predict_proba(X)
    assert_allclose(clone(model).fit(X, y, weights).predict_proba(X), expected, atol=1e-5)


@pytest.mark.parametrize("model", [*WEIGHED, QDA(components=2, skew=True)], ids=repr)
def test_equal_weights_change_nothing_even_if_they_sum_to_1(classes, model):
    X, y = classes()
    found = clone(model).fit(X, y, np.full(len(y), 1 / len(y))).predict_proba(X)
    assert_allclose(found, clone(model).fit(X, y).predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("weights", [[1, 2], [-1] * 600, [0] * 600, [np.nan] * 600, "heavy"])
def test_bad_weights_are_named(classes, weights):
    with pytest.raises(InputError, match="weight"):
        QDA().fit(*classes(), sample_weight=weights)


def test_score_samples_and_typicality_are_those_of_gaussian_classes():
    X, y = load_iris(return_X_y=True)
    fitted = QDA(priors=[0.2, 0.3, 0.5]).fit(X, y)
    laws = [
        stats.multivariate_normal(X[y == k].mean(0), np.cov(X[y == k].T, bias=True))
        for k in range(3)
    ]
    assert_allclose(fitted.score_samples(X), np.log(fitted.priors_ @ [law.pdf(X) for law in laws]))
    nearest = np.min([2 * (law.logpdf(law.mean) - law.logpdf(X)) for law in laws], axis=0)
    assert_allclose(fitted.typicality(X), stats.chi2(4).sf(nearest), rtol=1e-6)


@pytest.mark.parametrize(
    "model",
    [
        LDA(),
        QDA(),
        StableQDA(),
        StableQDA(estimator="standard"),
        StableQDA(components=2),
        QDA(symmetrize="normal-scores"),
    ],
    ids=repr,
)
def test_a_row_with_a_slipped_decimal_point_is_unlike_every_class(model):
    X, y = load_iris(return_X_y=True)
    slipped = X[[120]] * [10, 1, 1, 1]
    assert model.fit(X, y).typicality(slipped) < 0.001
    assert np.mean(model.typicality(X) < 0.001) < 0.02
    assert model.score_samples(slipped) < model.score_samples(X).min()


def test_samples_refit_to_the_same_model(classes):
    fitted = QDA().fit(*classes(2))
    again = QDA().fit(*fitted.sample(60_000, random_state=0))
    assert_allclose(again.locations_, fitted.locations_, atol=0.05)
    assert_allclose(again.scatters_, fitted.scatters_, atol=0.12)
    assert_allclose(fitted.sample(3, 1)[0], fitted.sample(3, 1)[0])


def test_the_classifiers_examples_hold():
    results = doctest.testmod(discriminants)
    assert (results.failed, results.attempted) == (0, 12)


@pytest.mark.parametrize("named", MODELS.values(), ids=MODELS)
def test_the_catalogue_has_each_classifiers_defaults(classes, named):
    X, y = classes()
    expected = getattr(discriminants, named.class_name)().fit(X, y).predict_proba(X)
    assert_allclose(StableQDA(**asdict(named.spec)).fit(X, y).predict_proba(X), expected)


@pytest.mark.parametrize("alpha", [0.8, 1.5, 2.0])
def test_few_new_rows_are_atypical_however_heavy_the_tails(classes, alpha):
    typicality = StableQDA().fit(*classes(alpha)).typicality(classes(alpha, n=5000, seed=1)[0])
    assert np.mean(typicality < 0.001) < 0.003
    assert np.mean(typicality < 0.2) > 0.03
