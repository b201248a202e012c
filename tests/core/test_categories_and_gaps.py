"""Tables as analysts have them: text, booleans, categories and missing values."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
from sklearn.naive_bayes import CategoricalNB

from stableqda import LDA, QDA, RegularizedQDA, StableQDA, load_dataset, tail_recall

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MODELS = [LDA(), QDA(), RegularizedQDA(), StableQDA(), QDA(categories="indicators")]
MODELS += [StableQDA(components=2), QDA(skew=True), QDA(scatter="factor")]
MODELS += [LDA(symmetrize=True), StableQDA(symmetrize="normal-scores"), QDA(calibrate=True)]


@pytest.fixture(params=MODELS, ids=repr)
def model(request):
    return clone(request.param)


def customers(n=900, seed=0, gaps=0.1):
    rng = np.random.default_rng(seed)
    y = (rng.random(n) < 0.35).astype(int)
    plans = np.where(rng.random(n) < 0.15 + 0.7 * y, "monthly", rng.choice(["annual", "free"], n))
    frame = pd.DataFrame(
        {
            "spend": 1e5 * (rng.normal(size=n) + 0.7 * y),
            "plan": plans,
            "calls": pd.array(rng.poisson(20 + 3 * y), dtype="Int64"),
            "paperless": rng.random(n) < 0.3 + 0.4 * y,
            "region": pd.Categorical(rng.integers(1, 5, n)),
        }
    )
    return frame.mask(rng.random(frame.shape) < gaps) if gaps else frame, y


def test_lda_gives_table_4_4_of_an_introduction_to_statistical_learning():
    X, y = load_dataset("default")
    X = X[["balance", "student"]]
    assert confusion_matrix(y, LDA().fit(X, y).predict(X)).tolist() == [[9644, 23], [252, 81]]


def test_lda_takes_categories_as_indicators():
    X, y = customers(gaps=0)
    dummies = pd.get_dummies(X, drop_first=True).astype(float)
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(dummies, y).predict_proba(dummies)
    assert_allclose(LDA().fit(X, y).predict_proba(X), expected, atol=1e-6)


def test_categories_and_incomplete_rows_are_used(model):
    X, y = customers()
    new, truth = customers(3000, seed=1)
    numbers = ["spend", "calls"]
    without = clone(model).fit(X[numbers], y).score(new[numbers], truth)
    assert model.fit(X, y).score(new, truth) > max(0.83, without + 0.08)
    assert {k: len(v) for k, v in model.categories_.items()} == {1: 3, 3: 2, 4: 4}
    assert tail_recall(new, truth, model.predict(new)).total.sum() == pytest.approx(300, abs=1)


def test_an_unseen_category_or_an_empty_column_tells_nothing(model):
    X, y = customers(gaps=0)
    model.fit(X, y)
    assert_allclose(
        model.predict_proba(X.assign(plan="new")), model.predict_proba(X.assign(plan=None))
    )
    for column in ("spend", "plan"):
        without = clone(model).fit(X.drop(columns=column), y).predict_proba(X.drop(columns=column))
        assert abs(model.predict_proba(X.assign(**{column: np.nan})) - without).mean() < 0.05
    nothing = pd.DataFrame(np.nan, [0], X.columns)
    assert_allclose(
        model.predict_proba(nothing)[0], model.priors_, atol=0.1 if model.calibrate else 1e-9
    )


def test_a_category_is_the_same_whatever_type_it_comes_in(model):
    X, y = customers(gaps=0)
    retyped = X.astype({"plan": "category", "calls": str, "paperless": float, "region": float})
    assert_allclose(model.fit(X, y).predict_proba(retyped), model.predict_proba(X))
    cells = X.to_numpy()
    assert_allclose(clone(model).fit(cells[:, :4], y).predict_proba(cells[:, :4]).sum(axis=1), 1)


def test_categories_alone(model):
    X, y = customers(3000, gaps=0)
    X = X[["plan", "paperless"]]
    codes = X.apply(lambda column: pd.factorize(column)[0])
    expected = CategoricalNB().fit(codes, y).predict_proba(codes)
    found = model.fit(X.assign(empty=np.nan), y).predict_proba(X.assign(empty=np.nan))
    if isinstance(model, LDA) or model.categories == "indicators":
        assert np.mean(found.argmax(axis=1) == y) > np.mean(expected.argmax(axis=1) == y) - 0.01
    else:
        assert abs(found - expected).mean() < 0.01
    assert model.ignored_features_.tolist() == [2]


def test_a_column_that_was_empty_in_training_is_ignored(model):
    X, y = customers()
    expected = clone(model).fit(X, y).predict_proba(X)
    model.fit(X.assign(note=None, size=np.nan), y)
    assert_allclose(model.predict_proba(X.assign(note="late", size=3.0)), expected, atol=1e-6)


def test_components_find_an_interaction_of_categories():
    a, b = np.random.default_rng(0).random((2, 800)) < 0.5
    X = pd.DataFrame({"a": a, "b": b})
    assert QDA().fit(X, a ^ b).score(X, a ^ b) < 0.6
    assert QDA(components="auto").fit(X, a ^ b).score(X, a ^ b) == 1


def test_a_column_of_identifiers_does_no_harm(model):
    X, y = customers()
    new, truth = customers(3000, seed=1)
    expected = clone(model).fit(X, y).score(new, truth)
    model.fit(X.assign(name=[f"a{i}" for i in range(900)]), y)
    assert model.score(new.assign(name=[f"a{i}" for i in range(3000)]), truth) > expected - 0.02


@pytest.mark.parametrize("estimator", ["sample", "robust-scaled"])
def test_gaps_bias_neither_centres_nor_scatters(estimator):
    rng = np.random.default_rng(0)
    scatter = 0.3 * np.eye(3) + 0.7
    X, y = rng.multivariate_normal(np.zeros(3), scatter, 12_000), np.arange(12_000) % 2
    X[(X[:, 1] > 0) & (rng.random(len(X)) < 0.7), 0] = np.nan  # dropping these rows would bias
    X[rng.random(len(X)) < 0.2, 2] = np.nan
    fitted = QDA(estimator).fit(X, y)
    assert_allclose(fitted.locations_, 0, atol=0.06)
    assert_allclose(fitted.scatters_, [scatter] * 2, atol=0.09)


def test_units_change_nothing_even_with_gaps(model):
    X, y = customers()
    other = X.assign(spend=X.spend / 1e9)
    expected = clone(model).fit(other, y).predict_proba(other)
    assert_allclose(model.fit(X, y).predict_proba(X), expected, atol=1e-5)


def test_samples_are_tables_like_the_training_one(model):
    X, y = customers(3000)
    rows, labels = model.fit(X, y).sample(4000, random_state=0)
    assert list(rows) == list(X)
    assert set(rows.plan) == {"monthly", "annual", "free"}
    assert set(rows.paperless) == {False, True}
    assert labels.mean() == pytest.approx(0.35, abs=0.03)
    assert (rows.plan[labels == 1] == "monthly").mean() == pytest.approx(0.85, abs=0.06)
    assert np.isfinite(model.score_samples(rows)).all()
