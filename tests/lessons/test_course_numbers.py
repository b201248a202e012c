"""The course's own computations, against the books, closed forms and scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import levy_stable, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import cross_val_predict

from stableqda.bundled import BUNDLED, load_bundled
from stableqda.lessons import credit, magic, vowels
from stableqda.lessons import readings as read
from stableqda.lessons.course import STEPS
from stableqda.lessons.cuts import Ranked
from stableqda.lessons.sections import cut_at, section
from stableqda.live.charts import TextTable
from stableqda.tables.two_columns import two_columns

# What the first release showed on generated rows: the panels' accuracies, then the results.
RELEASED = json.loads(Path(__file__).with_name("step_numbers_version_1.json").read_bytes())


def results(key, **changes):
    step = STEPS[key]
    return [row[1] for row in step.formula.rows(step.look(**changes))]


def matrix(key, **changes):
    step = STEPS[key]
    (table,) = (
        part for part in step.chart(step.look(**changes)).parts if isinstance(part, TextTable)
    )
    return [int(cell.replace(",", "")) for row in table.rows[1:] for cell in row[1:]]


@pytest.mark.parametrize("key", RELEASED)
def test_an_old_step_shows_the_numbers_that_it_did(key):
    accuracies = [f"{each.score.accuracy:.3%}" for each in STEPS[key].look().shown.values()]
    shown = accuracies + results(key)
    if key.startswith("challenges"):  # their results have gained a decimal
        shown = accuracies
    assert shown == RELEASED[key][: len(shown)]


@pytest.mark.parametrize("prior", [0.01, 0.5, 0.8])
@pytest.mark.parametrize("cutoff", [-4, 0, 0.55, 4])
def test_the_shaded_areas_are_the_gaussian_tails(prior, cutoff):
    curves = section(STEPS["one-dimension/priors"].look(prior_A=prior), "lda")
    expected = [prior * norm.sf(cutoff, -1.25), (1 - prior) * norm.cdf(cutoff, 1.25)]
    assert curves.errors(cut_at(cutoff)) == pytest.approx(expected, abs=2e-5)
    assert curves.best().cutoffs == pytest.approx([np.log(prior / (1 - prior)) / 2.5], abs=1e-3)


def test_the_true_tails_on_one_axis_are_scipys_stable_law():
    scene, x = STEPS["far-point/log-scale"].look(), np.array([-7.0, -4, 0.5])
    laws = [levy_stable(1.2, 0, each.x, each.scale / 2**0.5) for each in scene.settings.classes]
    expected = np.array([law.pdf(x) / 2 for law in laws])
    assert np.exp(section(scene, "stable", x).logs) == pytest.approx(expected, rel=1e-3)


def test_the_default_data_give_the_books_two_tables():
    assert matrix("thresholds/default") == [9644, 252, 23, 81]
    assert matrix("thresholds/default", threshold=0.2) == [9432, 138, 235, 195]


@pytest.mark.parametrize("student", [False, True])
def test_the_boundary_is_the_balance_at_which_the_posterior_meets_the_threshold(student):
    thresholds = np.array([0.01, 0.2, 0.99])
    balances = credit.boundary(thresholds, student)
    assert credit.chances(balances, student) == pytest.approx(thresholds)


@pytest.mark.parametrize("threshold", [0.01, 0.13, 0.5, 0.87, 0.99])
@pytest.mark.parametrize("seed", range(3))
def test_the_drawn_boundary_and_the_matrix_follow_one_threshold(seed, threshold):
    scene = STEPS["thresholds/roc"].look(seed, threshold=threshold)
    X, codes = scene.trial.held_out
    reference = LinearDiscriminantAnalysis(solver="lsqr").fit(*scene.trial.training)
    flagged = reference.predict_proba(X)[:, 1] > threshold
    assert np.array_equal(read.model(scene, "lda").predict(X), flagged)
    expected = confusion_matrix(codes, flagged).T.ravel().tolist()
    assert matrix("thresholds/roc", seed=seed, threshold=threshold) == expected


def test_the_roc_point_is_the_matrixs_own_with_ties_too():
    rng = np.random.default_rng(0)
    ranked = Ranked(rng.random(200) < 0.3, rng.integers(0, 11, 200) / 10)
    for threshold in np.arange(11) / 10:
        counts = ranked.counts(threshold)
        assert ranked.rates(threshold) == pytest.approx(counts[1] / counts.sum(axis=0))
        assert ranked.errors(threshold) == pytest.approx(1 - np.trace(counts) / 200)


def test_the_separation_is_fishers_ratio_of_the_projected_rows():
    X, codes = STEPS["fisher/turn"].look().trial.training
    best = LinearDiscriminantAnalysis().fit(X, codes).scalings_[:, 0]
    found = results("fisher/turn", direction=30)
    for direction, shown in zip(([3**0.5, 1], best), found, strict=True):
        a, b = (X[codes == k] @ direction for k in (0, 1))
        assert shown == f"{(a.mean() - b.mean()) ** 2 / ((a.var() + b.var()) / 2):.1f}"


def test_the_vowel_errors_are_the_books_and_scikit_learns():
    shown = [results("fisher/vowel-pooling", vowel_pooling=p)[1] for p in (0, 0.1, 1)]
    assert shown == ["52.8%", "45.2%", "55.6%"]
    train, test = vowels.rows("train"), vowels.rows("test")
    assert (len(train), len(test)) == (528, 462)
    for end, model in ((0, QuadraticDiscriminantAnalysis()), (-1, LinearDiscriminantAnalysis())):
        model.fit(train.X, train.codes)
        expected = [1 - model.score(part.X, part.codes) for part in (train, test)]
        assert vowels.errors_by_pooling()[:, end] == pytest.approx(expected)


def test_the_vowel_axes_are_scikit_learns():
    train = vowels.rows("train")
    reference = LinearDiscriminantAnalysis().fit(train.X, train.codes)
    assert vowels.axes().shares == pytest.approx(reference.explained_variance_ratio_)
    for ours, theirs in zip(
        vowels.projected("train").X.T, reference.transform(train.X).T, strict=True
    ):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) == pytest.approx(1)


def test_magic_is_judged_and_held_out_as_on_the_other_pages():
    assert BUNDLED["magic"].measure == magic.MEASURE
    plane = STEPS["real-data/compare"].plane
    theirs = two_columns(load_bundled("magic"), "class", plane[1:]).splits
    for (_, held), (_, expected) in zip(plane.trial().splits, theirs, strict=True):
        assert np.array_equal(held, expected)


def test_the_roc_area_on_two_columns_is_scikit_learns():
    trial = STEPS["when-it-loses/skew"].table
    X, codes = trial.training
    model = QuadraticDiscriminantAnalysis()
    odds = cross_val_predict(model, X, codes, cv=trial.splits, method="decision_function")
    assert results("when-it-loses/skew")[0] == f"{roc_auc_score(codes, odds):.3f}"
