"""Folds, with and without groups, and the held-out scores made on them."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import rosen, rosen_der
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import TimeSeriesSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from stableqda.core.holdout.folds import (
    enough_folds,
    fold_numbers,
    joined_groups,
    stratified_splits,
    time_splits,
)
from stableqda.core.holdout.held_out import FoldModels
from stableqda.core.labelled import LabelledRows
from stableqda.core.tuning.descent import minimized


@pytest.mark.parametrize("seed", range(40))
def test_no_group_is_on_both_sides_and_scored_classes_were_learnt(seed):
    rng = np.random.default_rng(seed)
    n, n_groups = rng.integers(6, 2000), rng.choice([2, 3, 7, 40, 900])
    groups = rng.integers(n_groups, size=n) * 7 - 3
    codes = rng.choice(4, n_groups * 7, p=[0.6, 0.3, 0.09, 0.01])
    codes = codes[groups] if seed % 2 else rng.choice(codes, n)
    splits = stratified_splits(codes, 5, seed, groups)
    held_rows = [row for _, held in splits for row in held]
    assert len(held_rows) == len(set(held_rows))
    for train, held in splits:
        assert not set(groups[train]) & set(groups[held])
        assert np.bincount(codes[train], minlength=4)[codes[held]].min() >= 2
        assert len(set(codes[train])) > 1


@pytest.mark.parametrize("n_groups", [60, 5000])
@pytest.mark.parametrize("pure", [False, True])
def test_grouped_folds_are_stratified_and_score_every_row(n_groups, pure):
    rng = np.random.default_rng(0)
    groups = rng.integers(n_groups, size=12_000)
    codes = np.digitize(groups % 6 if pure else rng.integers(6, size=12_000), [3, 5])
    numbers = fold_numbers(stratified_splits(codes, 5, 0, groups), len(codes))
    assert numbers.min() == 0
    for k in range(3):
        assert_allclose(np.bincount(numbers[codes == k]) / (codes == k).sum(), 0.2, atol=0.025)
    assert (numbers != fold_numbers(stratified_splits(codes, 5, 1, groups), len(codes))).any()


def test_three_groups_make_three_folds():
    groups, codes = np.repeat([5, 6, 7], [10, 20, 90]), np.arange(120) % 2
    splits = stratified_splits(codes, 5, 0, groups)
    assert sorted(len(held) for _, held in splits) == [10, 20, 90]


def test_a_class_of_one_group_is_learnt_but_never_scored():
    groups, codes = np.repeat(np.arange(11), 6), np.repeat([0] * 5 + [1] * 5 + [2], 6)
    splits = stratified_splits(codes, 5, 0, groups)
    assert_array_equal(fold_numbers(splits, 66) < 0, codes == 2)
    assert all((codes[train] == 2).sum() == 6 for train, _ in splits)
    assert stratified_splits(codes, 5, 0, groups=codes) == []


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [((500, 500), 5), ((9000, 8000), 1), ((11_000, 1000), 2), ((9000, 90), 5)],
)
def test_a_long_table_needs_few_folds_unless_a_class_is_rare(sizes, expected):
    codes = np.repeat([0, 1], sizes)
    assert len(enough_folds(stratified_splits(codes, 5), codes)) == expected


def test_time_splits_are_scikit_learns():
    codes = np.arange(103) % 2
    theirs = TimeSeriesSplit(4).split(codes)
    for ours, expected in zip(time_splits(codes, 4), theirs, strict=True):
        assert [each.tolist() for each in ours] == [each.tolist() for each in expected]
    assert len(time_splits(np.arange(100) // 50, 4)) == 2


def test_joined_groups_are_connected_components():
    first, second = np.random.default_rng(0).integers(400, size=(2, 500))
    graph = coo_array((np.ones(500), (first, second + 400)), shape=(800, 800))
    expected, ours = connected_components(graph)[1][first], joined_groups(first, second)
    assert_array_equal(ours[:, None] == ours, expected[:, None] == expected)


def test_fold_models_equal_cross_val_predict(classes):
    X, y = classes()
    splits = stratified_splits(y, 3, 0, np.arange(len(y)) % 7)

    def fit(rows):
        return SimpleNamespace(scores=GaussianNB().fit(rows.X, rows.codes).predict_log_proba)

    fits = FoldModels.fit(LabelledRows.of(X, y), splits, fit)
    expected = cross_val_predict(GaussianNB(), X, y, cv=splits, method="predict_log_proba")
    assert_allclose(fits.scores(), expected[fits.held])


def test_descent_finds_rosenbrocks_minimum():
    found = minimized(lambda x: (rosen(x), rosen_der(x)), np.zeros(4), 200, 1e-14)
    assert_allclose(found, 1, atol=1e-4)
