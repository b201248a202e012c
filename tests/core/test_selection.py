"""DiscriminantCV, the symmetrizing transform and the recalibration."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, make_scorer
from sklearn.model_selection import GridSearchCV, StratifiedKFold, TimeSeriesSplit

from stableqda import LDA, QDA, DiscriminantCV, StableQDA
from stableqda.bundled import load_bundled
from stableqda.classifiers import selection
from stableqda.core.holdout.folds import stratified_splits, thin
from stableqda.core.labelled import LabelledRows
from stableqda.core.transforms.yeo_johnson import YeoJohnson
from stableqda.core.tuning.calibration import Calibration
from stableqda.core.tuning.matrix_scaling import matrix_scaled
from stableqda.errors import InputError


@pytest.fixture
def few_candidates(monkeypatch):
    monkeypatch.setattr(selection, "CANDIDATES", selection.CANDIDATES[::13])


def skewed(seed, n=600):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=n)
    return np.exp(1.5 * (rng.normal(size=(n, 4)) + y[:, None])), y


def test_transform_is_scipys_yeo_johnson_in_robust_units():
    X, y = skewed(0)
    X[:, 1] *= -1
    X[:, 2] = np.log(X[:, 2])
    transform = YeoJohnson.fit(LabelledRows.of(X, y))
    assert transform.powers[0] < 0 and transform.powers[1] > 2 and transform.powers[2] == 1
    z = (X - transform.centre) / transform.spread
    for j, power in enumerate(transform.powers):
        assert_allclose(transform(X)[:, j], stats.yeojohnson(z[:, j], power), atol=1e-8)


def test_symmetrizing_helps_on_skewed_classes():
    scores = [QDA(symmetrize=on).fit(*skewed(0)).score(*skewed(1, 5000)) for on in (False, True)]
    assert scores[1] > scores[0] + 0.05


def test_calibration_makes_the_surrogate_honest_on_gaussian_classes(classes):
    train, (X, y) = classes(2, 6, 500, 2), classes(2, 6, 5000, 2, seed=1)
    models = [StableQDA(), StableQDA(calibrate=True), QDA(), QDA(calibrate=True)]
    raw, calibrated, right, still_right = (
        log_loss(y, model.fit(*train).predict_proba(X)) for model in models
    )
    assert calibrated - right < 0.5 * (raw - right)
    assert still_right == pytest.approx(right, abs=0.01)


def test_matrix_scaling_is_a_ridge_logistic_regression_on_the_densities():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=600)
    logs = rng.normal(size=(3, 600)) + np.roll(np.eye(3), 1, axis=0)[:, codes]
    nothing = Calibration(np.zeros((3, 3)), np.zeros(3))
    ours = matrix_scaled(nothing, logs, codes, np.ones(600), np.full(3, 1 / 3))
    expected = LogisticRegression().fit(logs.T, codes).predict_proba(logs.T)
    assert_allclose(softmax(ours(logs).T, axis=1), expected, atol=0.005)


def test_priors_still_shift_calibrated_odds(classes):
    X, y = classes(n_classes=2)
    even, uneven = (LDA(priors=p, calibrate=True).fit(X, y) for p in ([0.5, 0.5], [0.1, 0.9]))
    assert_allclose(uneven.decision_function(X) - even.decision_function(X), np.log(9))


def test_a_rows_prediction_does_not_depend_on_the_other_rows():
    fitted, X = StableQDA(symmetrize=True, calibrate=True).fit(*skewed(0)), skewed(1)[0]
    assert_allclose(fitted.predict_proba(X[:3]), fitted.predict_proba(X)[:3])


@pytest.mark.parametrize("scoring", ["accuracy", "neg_log_loss", "average_precision"])
def test_the_table_equals_grid_searchs(few_candidates, scoring):
    X, y = skewed(0, 200)
    folds = StratifiedKFold(3)
    ours = DiscriminantCV(scoring, folds).fit(X, y).cv_results_
    tried = np.flatnonzero(~np.isnan(ours["mean_test_score"]))
    plain = [i for i in tried if not ours["params"][i]["calibrate"]]
    assert len(plain) >= 3
    grid = [{name: [value] for name, value in ours["params"][i].items()} for i in plain]
    theirs = GridSearchCV(StableQDA(), grid, scoring=scoring, cv=folds).fit(X, y).cv_results_
    assert_allclose(ours["mean_test_score"][plain], theirs["mean_test_score"], atol=1e-6)


def test_the_choice_is_the_best_row_and_can_be_rebuilt():
    X, y = skewed(0)
    chosen = DiscriminantCV().fit(X, y)
    assert chosen.best_score_ == np.nanmax(chosen.cv_results_["mean_test_score"])
    assert chosen.best_params_["symmetrize"]
    rebuilt = StableQDA(**chosen.best_params_).fit(X, y)
    assert_allclose(rebuilt.predict_proba(X), chosen.predict_proba(X), atol=1e-9)


def test_heavy_tails_get_a_robust_estimate(classes):
    assert DiscriminantCV().fit(*classes(0.9)).best_params_["estimator"] == "mle"


def test_threads_and_units_change_nothing(few_candidates, classes):
    X, y = classes()
    expected = DiscriminantCV().fit(X, y).predict_proba(X)
    moved = X * [1e-6, 2, 1e8] + 3
    assert_allclose(
        DiscriminantCV(n_jobs=2).fit(moved, y).predict_proba(moved), expected, atol=1e-6
    )


def test_a_scorer_of_ones_own_sees_rows_and_labels(few_candidates, classes):
    X, y = classes()

    def recall_on_the_right(model, rows, labels):
        return (model.predict(rows) == labels)[rows[:, 0] > 3].mean()

    def the_same_from_a_subset(model, rows, labels):
        return model.score(rows[rows[:, 0] > 3], labels[rows[:, 0] > 3])

    names = np.array(["x", "y", "z"])[y]
    first, second = (
        DiscriminantCV(scorer).fit(X, names).cv_results_["mean_test_score"]
        for scorer in (recall_on_the_right, the_same_from_a_subset)
    )
    assert 0.7 < np.nanmax(first) < 1
    assert_allclose(first, second)


def test_tiny_classes_and_folds_that_lack_a_class(classes):
    X, y = classes(2)
    X[200:400] *= 4  # so that the folds, which lack the last class, want no pooling
    order = np.r_[np.random.default_rng(0).permutation(400), 400]
    for cv in (5, TimeSeriesSplit(3)):
        fitted = DiscriminantCV(cv=cv).fit(X[order], y[order])
        assert fitted.best_params_["pooling"] > 0
        assert fitted.score(X[:400], y[:400]) > 0.85


def test_thinned_rows_are_scored_as_if_all_were_there(few_candidates, monkeypatch):
    rng = np.random.default_rng(0)
    y = rng.random(8000) < 0.05
    X = rng.normal(size=(8000, 2)) + y[:, None]
    whole = DiscriminantCV("accuracy").fit(X, y).best_score_
    monkeypatch.setattr(selection, "CROSS_VALIDATED_ROWS", 1500)
    assert DiscriminantCV("accuracy").fit(X, y).best_score_ == pytest.approx(whole, abs=0.004)


@pytest.mark.parametrize(("settings", "cause"), [({"cv": 1}, "cv"), ({"scoring": "x"}, "scorer")])
def test_bad_settings_are_named(classes, settings, cause):
    with pytest.raises(InputError, match=cause):
        DiscriminantCV(**settings).fit(*classes())


def test_folds_and_subsamples_keep_rare_classes():
    codes = np.repeat([0, 1, 2, 3], [5000, 3000, 40, 2])
    assert np.bincount(codes[thin(codes, 1000)]).tolist() == [479, 479, 40, 2]
    splits = stratified_splits(codes, 5)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(8040))
    assert all(np.bincount(codes[train]).tolist() == [4000, 2400, 32, 2] for train, _ in splits)


def test_a_wide_table_gets_a_regular_scatter(classes):
    fitted = DiscriminantCV().fit(*classes(2, p=80, n=12))
    assert np.linalg.cond(fitted.scatters_).max() < 1e6
    assert fitted.score(*classes(2, p=80, seed=1)) > 0.85


def test_matrix_scaling_wins_on_many_overlapping_classes(monkeypatch):
    single = tuple(spec for spec in selection.CANDIDATES if spec.components == 1)
    monkeypatch.setattr(selection, "CANDIDATES", single)
    frame = load_bundled("vowel").frame
    X, y = frame.filter(regex=r"^x\d"), frame["vowel"]
    chosen = DiscriminantCV().fit(X[::2], y[::2])
    assert chosen.best_params_["calibrate"] == "matrix"
    assert chosen.score(X[1::2], y[1::2]) > QDA().fit(X[::2], y[::2]).score(X[1::2], y[1::2])


@pytest.mark.parametrize("grouped", [True, False])
def test_groups_and_copies_are_held_out_together(few_candidates, grouped):
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(40), 8)
    X, y = rng.normal(size=(40, 8))[subjects], (np.arange(40) % 2)[subjects]
    near = X + rng.normal(0, 0.05, X.shape)
    assert DiscriminantCV("accuracy").fit(near, y).best_score_ > 0.8
    honest = DiscriminantCV("accuracy").fit(*((near, y, subjects) if grouped else (X, y)))
    assert honest.best_score_ < 0.7


def test_groups_that_leave_nothing_to_hold_out_are_named(classes):
    X, y = classes()
    with pytest.raises(InputError, match="2 groups"):
        DiscriminantCV().fit(X, y, groups=y)


def test_a_metric_that_takes_no_weights_scores_thinned_rows_rightly(few_candidates, monkeypatch):
    rng = np.random.default_rng(0)
    y = rng.random(8000) < 0.05
    X = rng.normal(size=(8000, 2)) + y[:, None]
    monkeypatch.setattr(selection, "CROSS_VALIDATED_ROWS", 1500)
    scorer = make_scorer(lambda truth, predicted: np.mean(truth == predicted))
    weighted = DiscriminantCV("accuracy").fit(X, y).best_score_
    assert DiscriminantCV(scorer).fit(X, y).best_score_ == pytest.approx(weighted, abs=0.001)


def test_classes_in_two_places_get_components():
    rng = np.random.default_rng(0)
    corners = rng.integers(4, size=(2400, 1))
    X, y = rng.normal(size=(2400, 2)) + corners * [5, 0], corners[:, 0] % 2
    chosen = DiscriminantCV().fit(X[:400], y[:400])
    assert chosen.components_.min() >= 2
    assert chosen.score(X[400:], y[400:]) > 1 - 1.5 * stats.norm.sf(2.5) - 0.01
