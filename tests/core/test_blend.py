"""DiscriminantBlend as its users meet it."""

import pickle
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GroupKFold, TimeSeriesSplit

from stableqda import LDA, DiscriminantBlend
from stableqda.core.blend import fitting
from stableqda.core.stopping import Stopped, only_while
from stableqda.errors import InputError


def customers(n, seed=0):
    """The label follows a threshold within one plan, and a gap."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "calls": rng.lognormal(size=n),
            "age": np.where(rng.random(n) < 0.1, np.nan, rng.normal(40, 10, n)),
            "noise": rng.normal(size=n),
            "plan": rng.choice(["basic", "family", "pro"], n),
            "paper": rng.random(n) < 0.5,
        }
    )
    leaves = ((frame.calls > 1) & (frame.plan == "pro")) | (frame.age.isna() & frame.paper)
    return frame, np.where(leaves ^ (rng.random(n) < 0.03), "leaves", "stays")


@pytest.fixture(scope="module")
def fitted():
    return DiscriminantBlend().fit(*customers(1500))


def test_rules_on_categories_and_gaps_are_learnt_as_well_as_by_boosting(fitted):
    (X, y), (new, truth) = customers(1500), customers(5000, 1)
    boosting = HistGradientBoostingClassifier().fit(X.astype({"plan": "category"}), y)
    theirs = boosting.score(new.astype({"plan": "category"}), truth)
    assert fitted.score(new, truth) > max(theirs - 0.005, LDA().fit(X, y).score(new, truth) + 0.04)


def test_the_summary_names_the_members_heaviest_first(fitted):
    summary = fitted.summary_
    assert summary.weight.is_monotonic_decreasing
    assert summary.share.filter(regex="trees|pairs").sum() > 0.6
    assert summary.share.sum() == pytest.approx(1)
    assert summary["held-out error"].min() == pytest.approx(0.035, abs=0.015)


def test_what_is_not_known_is_summed_out(fitted):
    row = pd.DataFrame([{"calls": 5.0, "age": 40.0, "noise": 0.0, "plan": "pro", "paper": False}])
    known, unseen, empty = (
        fitted.predict_proba(each)[0, 0]
        for each in (row, row.assign(plan="new"), row.assign(calls=np.nan))
    )
    assert known > 0.9
    assert unseen == pytest.approx(1 / 3, abs=0.2) and empty == pytest.approx(1 / 2, abs=0.25)


def test_samples_follow_the_table_and_its_rule(fitted):
    X, y = fitted.sample(3000, random_state=0)
    assert X.age.median() == pytest.approx(40, abs=1) and set(X.plan) == {"basic", "family", "pro"}
    assert (y[(X.calls > 1.2) & (X.plan == "pro")] == "leaves").mean() > 0.85
    assert (y[X.plan != "pro"] == "leaves").mean() < 0.1


def test_class_densities_integrate_to_one():
    rng = np.random.default_rng(0)
    y = rng.random(1500) < 0.3
    x = rng.normal(size=1500) + np.where(y, 0, rng.choice([-3, 3], 1500))
    blend, grid = DiscriminantBlend().fit(x[:, None], y), np.linspace(-60, 60, 20_001)
    assert np.trapezoid(np.exp(blend.score_samples(grid[:, None])), grid) == pytest.approx(1, 0.01)
    assert_allclose(np.trapezoid(np.exp(blend.model_.log_prob(grid[:, None])), grid), 1, atol=0.1)


def test_a_row_unlike_every_class_is_recognized(classes):
    X, y = classes(2)
    blend = DiscriminantBlend().fit(X, y)
    assert (blend.typicality(X) < 0.001).mean() < 0.005
    assert blend.typicality([[60.0, 0, 0]])[0] < 0.001
    assert np.isfinite(blend.predict_log_proba([[1e300, -1e300, 0]])).all()


@pytest.mark.parametrize("how", ["groups", "splitter", "copies"])
def test_rows_that_belong_together_do_not_flatter_it(how):
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(120), 5)
    X, y = rng.normal(size=(120, 4))[subjects], rng.integers(2, size=120)[subjects]
    if how != "copies":
        X += rng.normal(0, 0.02, X.shape)
    blend = DiscriminantBlend(GroupKFold(4) if how == "splitter" else 5)
    blend.fit(X, y, None if how == "copies" else subjects)
    assert blend.summary_["held-out error"].min() > 0.35
    assert blend.predict_proba(rng.normal(size=(500, 4))).max(axis=1).mean() < 0.68


def test_with_nothing_to_hold_out_all_members_count_alike(classes):
    X, y = classes(2)
    with pytest.warns(ConvergenceWarning, match="count alike"):
        blend = DiscriminantBlend().fit(X, y, groups=y)
    new = classes(2, seed=1)
    assert np.ptp(blend.weights_) == 0 and blend.score(*new) > LDA().fit(X, y).score(*new) - 0.02


@pytest.mark.parametrize("cv", [5, TimeSeriesSplit(3)])
def test_a_class_that_is_never_held_out_is_still_predicted(classes, cv):
    X, y = classes(2, n_classes=2)
    order = np.random.default_rng(0).permutation(400)
    X, y = np.vstack([X[order], [[-9, 9, -9], [-9.5, 9, -9]]]), np.r_[y[order], 2, 2]
    assert DiscriminantBlend(cv).fit(X, y).predict([[-9.2, 9, -9]]) == [2]


def test_weights_shift_the_odds_as_priors_do(classes):
    X, y = classes(2, n=500, n_classes=2)
    plain, weighted = (DiscriminantBlend().fit(X, y, None, w) for w in (None, 1 + 4.5 * y))
    middle = X[abs(plain.decision_function(X)) < 2]
    shift = weighted.decision_function(middle) - plain.decision_function(middle)
    assert np.median(shift) == pytest.approx(np.log(5.5), abs=0.5)


def test_a_thinned_table_keeps_its_priors(monkeypatch):
    rng = np.random.default_rng(0)
    y = rng.random(20_000) < 0.03
    X = rng.normal(size=(20_000, 2)) + y[:, None]
    monkeypatch.setattr(fitting, "MOST_ROWS", 1500)
    assert DiscriminantBlend().fit(X, y).predict_proba(X)[:, 1].mean() == pytest.approx(0.03, 0.15)


def test_threads_and_other_rows_change_nothing_and_units_next_to_nothing(classes):
    X, y = classes()
    expected = DiscriminantBlend().fit(X, y).predict_proba(X)
    threaded = DiscriminantBlend(n_jobs=2).fit(X, y)
    assert_array_equal(threaded.predict_proba(X), expected)
    assert_allclose(threaded.predict_proba(X[:3]), expected[:3], atol=1e-9)
    moved = X * [1e-6, 2, 1e8] + 3
    assert_allclose(DiscriminantBlend().fit(moved, y).predict_proba(moved), expected, atol=0.02)


def test_a_wide_table_finds_its_few_telling_columns():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=400)
    X = rng.normal(size=(400, 1000))
    X[:, :5] += 1.5 * y[:, None]
    assert DiscriminantBlend().fit(X[:100], y[:100]).score(X[100:], y[100:]) > 0.88


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_it_stops_when_no_longer_wanted(classes, n_jobs):
    answers = iter([True] * 20)
    with pytest.raises(Stopped), only_while(lambda: next(answers, False)):
        DiscriminantBlend(n_jobs=n_jobs).fit(*classes())


def test_the_model_holds_no_array_of_rows(fitted):
    def arrays(value):
        if is_dataclass(value):
            value = tuple(getattr(value, field.name) for field in fields(value))
        if isinstance(value, tuple):
            return [each for part in value for each in arrays(part)]
        assert value is None or isinstance(value, np.ndarray | np.generic | str | int | float)
        return [value] if isinstance(value, np.ndarray) else []

    assert not any(1500 in each.shape for each in arrays(fitted.model_))
    X = customers(50, 2)[0]
    restored = pickle.loads(pickle.dumps(fitted))
    # An array's new place in memory can change the last bit of a product.
    assert_allclose(restored.predict_proba(X), fitted.predict_proba(X), rtol=1e-12)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(30))
def test_awkward_tables_give_probabilities_or_a_clear_refusal(seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([3, 5, 12, 40, 150])
    kinds = [
        rng.standard_cauchy(n) * 10.0 ** rng.integers(-30, 30),
        np.ones(n),
        np.full(n, np.nan),
        np.where(rng.random(n) < 0.5, np.nan, 1),
        np.where(rng.random(n) < 0.9, 0, rng.normal(size=n)),
        np.where(rng.random(n) < 0.3, np.nan, rng.integers(3, size=n)),
        rng.choice(np.array(["a", "b", None]), n),
        np.arange(n).astype(str),
    ]
    chosen = rng.choice(len(kinds), rng.integers(1, 5))
    X = pd.DataFrame({f"x{j}": kinds[kind] for j, kind in enumerate(chosen)})
    y = np.r_[0, 1, rng.integers(rng.integers(2, 7), size=n - 2)]
    try:
        blend = DiscriminantBlend().fit(X, y, None, rng.lognormal(0, 3, n) if seed % 3 else None)
    except InputError as error:
        assert "constant" in str(error) and X.nunique().max() < 2
        return
    assert_allclose(blend.predict_proba(X).sum(axis=1), 1)
    assert len(blend.sample(5, 0)[1]) == 5 and not np.isnan(blend.score_samples(X)).any()
