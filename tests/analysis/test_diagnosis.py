import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from stableqda import StableQDA
from stableqda.analysis import diagnose
from stableqda.analysis.display import rule_table, tails_table
from stableqda.analysis.labels import labelled_rows
from stableqda.analysis.projection import learn_plane, suggested_pair
from stableqda.core.estimation.tail_index import tail_index, tail_index_interval
from stableqda.errors import InputError


@pytest.mark.parametrize("alpha", [1.1, 1.6, 2.0])
def test_the_index_is_recovered_and_the_rule_is_the_classifiers(classes, alpha):
    X, y = classes((3000, 3000), 4, alpha)
    diagnosis = diagnose(X, y)
    assert diagnosis.rule.alpha == pytest.approx(alpha, abs=0.06)
    assert diagnosis.tails.eval("low <= @alpha <= high").sum() >= 6
    assert diagnosis.rule.estimator == StableQDA(estimator="rule").fit(X, y).estimator_
    determinants = [np.linalg.det(np.cov(X[y == k].T, bias=True)) for k in (0, 1)]
    assert diagnosis.rule.determinant_ratio == pytest.approx(max(determinants) / min(determinants))
    assert ("far from their class" in str(diagnosis)) == (alpha < 2)
    assert rule_table(diagnosis).map(lambda cell: "yours" in cell).sum(axis=None) == 1


def test_ties_skew_and_gaps():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"tied": rng.integers(0, 2, 8000), "skewed": rng.exponential(size=8000)})
    frame.loc[::3, "skewed"] = np.nan
    diagnosis = diagnose(frame, np.where(np.arange(8000) % 2, "a", "b"))
    skew = (-np.log(0.05) - np.log(0.95) - 2 * np.log(2)) / np.log(19)
    assert diagnosis.tails.loc[("a", "skewed"), "skew"] == pytest.approx(skew, abs=0.03)
    assert tails_table(diagnosis)["Tail index"][0] == "not estimable"


def test_gaussian_distances_follow_the_line(classes):
    curve = diagnose(*classes((4000, 50), 5, 2.0)).curves[0]
    bulk = (curve.beyond > 0.01) & (curve.beyond < 0.95)
    np.testing.assert_allclose(curve.observed[bulk], curve.gaussian[bulk], rtol=0.04)


def test_a_class_of_one_row_leaves_the_rest_diagnosed(classes):
    X, y = classes((200, 200, 1))
    assert diagnose(X, y).rule == diagnose(X[y < 2], y[y < 2]).rule


def test_bad_input_is_named():
    with pytest.raises(InputError, match="one class"):
        diagnose(np.eye(3), ["a"] * 3)
    with pytest.raises(InputError, match="'x2' has an infinite value"):
        diagnose([[np.nan, 1], [0, np.inf]], [0, 1])


def test_the_plane_shows_what_parts_the_classes():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(2000, 6)), np.arange(2000) % 2
    X[:, 4] += 2 * y
    X[:, 1] *= 1 + 3 * y
    data = labelled_rows(X, y)
    assert set(suggested_pair(data)) == {1, 4}
    plane = learn_plane(data)(data).X
    fisher = LinearDiscriminantAnalysis().fit(X, y).transform(X)[:, 0]
    assert abs(np.corrcoef(plane[:, 0], fisher)[0, 1]) > 0.99
    assert abs(np.corrcoef(plane[:, 1], X[:, 1])[0, 1]) > 0.95


def test_each_column_of_a_wide_table_with_gaps_gets_its_own_tail_index():
    X, y = np.random.default_rng(0).standard_t(2, (90, 210)), np.repeat([0, 1], 45)
    X[:7, 3] = X[:30, 205] = X[10:12, 209] = np.nan
    tails = diagnose(X, y).tails.loc[0]
    for j in (0, 3, 199, 200, 205, 209):
        values = X[:45, j][~np.isnan(X[:45, j])]
        expected = np.r_[tail_index(values), *tail_index_interval(values)]
        np.testing.assert_allclose(tails.iloc[j, :3].astype(float), expected)


def test_an_index_at_the_end_of_the_table_is_open_below(classes):
    diagnosis = diagnose(*classes((2000, 2000), 2, 0.4))
    assert diagnosis.tails["open_below"].all() and (diagnosis.tails["low"] == 0).all()
    assert set(tails_table(diagnosis)["Tail index"]) == {"0.6 or less"}
    assert str(diagnosis).count("0.6 or less") == 2


def test_categories_are_passed_over(classes):
    X, y = classes()
    frame = pd.DataFrame(X).assign(kind=np.where(X[:, 0] > 0, "u", "v"))
    assert diagnose(frame, y).rule == diagnose(X, y).rule
    assert "no tails" in str(diagnose(frame[["kind"]], y))


def test_a_wide_table_is_diagnosed_with_no_square_matrix():
    X, y = np.random.default_rng(0).normal(size=(30, 3000)), np.arange(30) % 2
    tracemalloc.start()
    diagnosis = diagnose(X * (1 + y[:, None]), y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000**2 * 8 / 4 and diagnosis.rule.log10_ratio > 3
