"""Awkward data gives a sensible answer, or an error that names the cause."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

from stableqda import LDA, QDA, RegularizedQDA, StableQDA
from stableqda.core.spec import ESTIMATORS, LIKELIHOODS
from stableqda.errors import InputError

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)

MODELS = [LDA(), LDA(0.4), QDA(), RegularizedQDA(0.5, 0.5), StableQDA()]
MODELS += [StableQDA(estimator=name) for name in ESTIMATORS[:-1]]
MODELS += [StableQDA("fit", "exact", "mle"), StableQDA(symmetrize=True, calibrate=True)]


@pytest.fixture(params=MODELS, ids=repr)
def model(request):
    return clone(request.param)


def posteriors(model, X, y):
    return model.fit(X, y).predict_proba(X)


def test_units_and_origins_change_nothing(classes, model):
    X, y = classes()
    moved = X * [1e-9, -3.0, 1e12] + [0, 1e4, -5e12]
    assert_allclose(posteriors(model, moved, y), posteriors(model, X, y), atol=1e-6)


def test_an_offset_of_1e9_and_float32(classes, model):
    X, y = classes()
    expected = posteriors(model, X, y)
    assert_allclose(posteriors(model, X + 1e9, y), expected, atol=1e-4)
    assert_allclose(posteriors(model, X.astype(np.float32), y), expected, atol=1e-4)


def test_constant_and_redundant_columns_change_nothing(classes, model):
    X, y = classes()
    padded = np.c_[np.full(len(X), 0.1), X, X[:, 0], 3 * X[:, 1] + 7]
    assert_allclose(posteriors(model, padded, y), posteriors(clone(model), X, y), atol=1e-6)
    assert model.ignored_features_.tolist() == [0, 4, 5]
    if not model.symmetrize:
        assert_allclose(model.locations_[:, 5], 3 * model.locations_[:, 2] + 7)
        assert_allclose(model.locations_[:, 0], 0.1)
        assert_allclose(model.scatters_[:, 4, 4], model.scatters_[:, 1, 1])


@pytest.mark.parametrize("gap", [1e-8, 1.0])
def test_a_column_that_alone_separates_is_used(model, gap):
    rng = np.random.default_rng(0)
    y = np.tile([0, 0, 1], 200)
    X = np.c_[rng.normal(size=(600, 4)), y * gap]
    assert model.fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.99


@pytest.mark.parametrize("classifier", [LDA, QDA, StableQDA])
def test_a_difference_of_columns_that_alone_separates_is_used(classifier):
    x, y = np.random.default_rng(0).normal(size=200), np.tile([0, 1], 100)
    X = np.c_[x, x + 0.01 * y]
    assert classifier().fit(X, y).score(X, y) == 1


def test_a_column_constant_in_one_class_and_tied_rows(classes, model):
    X, y = classes(2, n_classes=2)
    X[y == 0, 0] = 0.5
    X[:130] = X[0]
    assert model.fit(X, y).score(X, y) > 0.8


@pytest.mark.parametrize("far", [1e100, 1e200])
def test_far_points_get_finite_posteriors(classes, model, far):
    answers = model.fit(*classes()).predict_proba([[far, 0, 0], [-far, far, far]])
    assert_allclose(answers.sum(axis=1), 1)


def test_lda_keeps_its_sides_at_any_distance(classes):
    fitted = LDA().fit(*classes(2, n_classes=2))
    assert fitted.predict([[1e100] * 3, [-1e100] * 3]).tolist() == [1, 0]


@pytest.mark.parametrize("row", [[1e100, 0, 0], [1e100, 1e100, 1e100]])
def test_a_training_point_at_1e100(classes, model, row):
    X, y = classes(2, n_classes=2)
    spoilt = X.copy()
    spoilt[[0, -1]] = row
    assert np.isfinite(model.fit(spoilt, y).predict_log_proba(spoilt)).all()
    assert not model.ignored_features_.size
    if model.estimator in ("auto", "robust", "robust-scaled", "mle"):
        assert model.score(X, y) > 0.85


def test_fewer_rows_than_features(classes, model):
    X, y = classes(2, p=60, n=12, n_classes=2)
    assert model.fit(X, y).score(*classes(2, p=60, n_classes=2, seed=1)) > 0.7


@pytest.mark.parametrize(("p", "scatter"), [(15, "auto"), (60, "full")])
def test_a_class_too_small_for_its_own_covariance_is_named(classes, p, scatter):
    with pytest.raises(InputError, match="Class '0' has 12 rows.*pooling"):
        QDA(scatter=scatter).fit(*classes(2, p=p, n=12, n_classes=2))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"priors": [0.5, 0.5]}, "2 priors for 3 classes"),
        ({"priors": [0.5, 0.4, 0.4]}, "sum to 1.3"),
        ({"priors": [1.2, -0.1, -0.1]}, "positive"),
        ({"priors": [np.nan, 0.5, 0.5]}, "positive"),
        ({"priors": "equal"}, "not a list of numbers"),
        ({"alpha": 2.5}, "alpha"),
        ({"alpha": "best"}, "'fit'"),
        ({"pooling": -1}, "pooling"),
        ({"estimator": "tyler"}, "'robust'"),
    ],
)
def test_bad_settings_are_named(classes, settings, cause):
    with pytest.raises(InputError, match=cause):
        StableQDA(**settings).fit(*classes())


def test_bad_data_is_named(classes):
    X, y = classes()
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    spoilt = frame.assign(b=frame.b.mask(frame.index == 7, np.inf))
    cases = [
        (spoilt, y, "Column 'b' has an infinite value in row 7"),
        (frame.assign(c=pd.Timestamp(0)), y, "Column 'c' holds neither numbers nor categories"),
        (frame.assign(a=frame.a * 1e200), y, "Column 'a' has values too large"),
        (frame.assign(a=frame.a * 1e-200), y, "Column 'a' has values too large or too small"),
        (frame * 0, y, "Every column is constant"),
        (frame, ["u"] * 600, "one class, 'u'"),
        (frame, ["u"] * 599 + ["rare"], "Class 'rare' has 1 sample"),
        (frame, ["u", "v", None] * 200, "label of row 2"),
        (frame, y[:5], "600 rows"),
    ]
    for table, labels, cause in cases:
        with pytest.raises(InputError, match=cause):
            StableQDA().fit(table, labels)
    with pytest.raises(InputError, match="Column 'b'"):
        LDA().fit(frame, y).predict(spoilt)
    with pytest.raises(InputError, match="Column 'c' is not numeric"):
        LDA().fit(frame, y).predict(frame.assign(c="x"))


def test_a_scatter_that_would_overflow_is_refused():
    X = np.array([[0, 0], [0, 1], [1e100, 1e100], [5, 5], [6, 7], [7, 5]])
    with pytest.raises(InputError, match="Class 'a' has rows too far apart"):
        QDA("robust-scaled").fit(X, list("aaabbb"))


def random_table(rng):
    n, p, n_classes = rng.choice([4, 9, 40, 300]), rng.choice([1, 2, 5, 30]), rng.integers(2, 5)
    y = rng.choice(n_classes, n, p=rng.dirichlet(np.ones(n_classes)))
    X = rng.standard_t(rng.choice([0.5, 3]), (n, p)) + y[:, None]
    for j in range(p):
        x = X[:, j]
        kinds = [x, x, x.round(), x > 2, 0 * x, X[:, 0], y, x * (y > 0), x * 1e30, x + 1e9]
        X[:, j] = kinds[rng.integers(len(kinds))]
    X[: rng.choice([1, n // 2])] = X[0]
    X[-1, : rng.choice([0, 0, 1, p])] = 1e100
    return X, y


@pytest.mark.parametrize("seed", range(300))
def test_any_table_and_settings_give_posteriors_or_a_message(seed):
    rng = np.random.default_rng(seed)
    X, y = random_table(rng)
    choices = [[0.5, 1.5, 2.0, "fit", "per-class"], LIKELIHOODS, ESTIMATORS, [0, 0, 0.3, 1]]
    choices += [[0, 0.5, 1], [None], [True, True, False], [False, True], [False, True, "matrix"]]
    model = StableQDA(*(options[rng.integers(len(options))] for options in choices))
    try:
        model.fit(X, y)
    except InputError as error:
        assert any(cause in str(error) for cause in ("class", "Class", "constant"))
    else:
        assert_allclose(model.predict_proba(X).sum(axis=1), 1)
        assert np.isfinite(model.locations_).all()


@pytest.mark.parametrize("seed", range(120))
def test_any_table_with_gaps_categories_and_weights_gives_posteriors_or_a_message(seed):
    rng = np.random.default_rng(seed)
    X, y = random_table(rng)
    frame = pd.DataFrame(X).rename(columns=str)
    for column in range(rng.integers(3)):
        frame[f"kind {column}"] = (
            rng.integers(rng.choice([1, 3, 99]), size=len(y)).astype(str) + "a"
        )
    frame = frame.mask(rng.random(frame.shape) < rng.choice([0, 0.05, 0.6, 1], frame.shape[1]))
    choices = {
        "alpha": [0.5, 2.0, "fit", "per-class", "auto", "auto"],
        "likelihood": LIKELIHOODS,
        "estimator": ESTIMATORS,
        "pooling": [0, 0.3, 1],
        "symmetrize": [False, False, True, "normal-scores"],
        "calibrate": [False, False, True],
        "components": [1, 2, 7, "auto"],
        "skew": [False, True],
        "scatter": ["auto", "auto", "auto", "diagonal", "factor"],
        "categories": ["shares", "indicators"],
    }
    model = StableQDA(**{name: each[rng.integers(len(each))] for name, each in choices.items()})
    weights = [None, rng.integers(1, 4, len(y)), rng.lognormal(0, 3, len(y))][rng.integers(3)]
    try:
        model.fit(frame, y, weights)
    except InputError as error:
        assert any(cause in str(error) for cause in ("class", "Class", "constant"))
    else:
        assert_allclose(model.predict_proba(frame).sum(axis=1), 1)
        assert not np.isnan([model.score_samples(frame), model.typicality(frame)]).any()
        assert model.sample(5, seed)[0].shape == (5, frame.shape[1])
