"""Each part of the blend against an independent reference."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from stableqda.core.blend import log_linear, weighing
from stableqda.core.blend.clusters import ClusterRecipe, audition_clusters
from stableqda.core.blend.encoding import Encoding
from stableqda.core.blend.growing import grow, pruned
from stableqda.core.blend.lineup import lineup
from stableqda.core.blend.member import Material
from stableqda.core.holdout.folds import stratified_splits
from stableqda.core.labelled import LabelledRows


def material_of(X, y, n_folds=3):
    rows, splits = Encoding.fit(LabelledRows.of(X, y))(X), stratified_splits(y, n_folds)
    return Material(rows, y, np.ones(len(y)), y.max() + 1, splits, 0)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_tree_that_tries_every_column_cuts_as_scikit_learns_does(n_classes):
    rng = np.random.default_rng(0)
    bins = rng.integers(200, size=(2000, 4)).astype(np.uint8)
    codes = (bins @ [1, 2, 0, 0.5] / 150 + rng.normal(size=2000)).astype(int).clip(0, n_classes - 1)
    ours = pruned(grow(bins, codes, np.arange(2000), np.zeros(2000, int), 4, rng), 300)
    theirs = DecisionTreeClassifier(min_samples_split=300).fit(bins, codes).tree_
    cut = ours.children >= 0
    assert sorted(ours.counts.sum(axis=1)) == sorted(theirs.n_node_samples)
    assert sorted(zip(ours.columns[cut], ours.cuts[cut], strict=True)) == sorted(
        (j, int(t)) for j, t in zip(theirs.feature, theirs.threshold, strict=True) if j >= 0
    )


def test_the_linear_member_is_lda(classes):
    X, y = classes(2)
    material = material_of(X, y)
    ours = audition_clusters(material, ClusterRecipe(0, shrinkage=0)).fitted()
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y).predict_proba(X)
    assert_allclose(softmax(ours.scores(material.rows), axis=0).T, expected, atol=0.002)


@pytest.mark.parametrize(("n_classes", "pairs"), [(2, False), (3, True)])
def test_the_terms_are_fitted_as_by_logistic_regression(classes, monkeypatch, n_classes, pairs):
    monkeypatch.setattr(log_linear, "RIDGES", (4.0,))
    material = material_of(*classes(n_classes=n_classes))
    ours = log_linear.audition_log_linear(material, pairs).fitted()
    terms = ours.terms(material.rows)
    expected = LogisticRegression(C=1 / 4).fit(terms, material.codes).predict_proba(terms)
    assert abs(softmax(ours.scores(material.rows), axis=0).T - expected).mean() < 0.005


def test_no_member_sees_the_labels_of_the_rows_that_it_scores():
    rng = np.random.default_rng(0)
    material = material_of(rng.normal(size=(300, 200)), np.arange(300) % 2)
    for job in lineup(material):
        for name, audition in job().items():
            right = audition.held_out.argmax(axis=0) == material.codes[material.held]
            assert right.mean() < 0.6, name


def test_the_weights_solve_the_bounded_problem():
    rng = np.random.default_rng(0)
    codes, weights = rng.integers(3, size=500), rng.uniform(0.5, 2, 500)
    signal = np.array([1, 0.5, -0.5])[:, None, None] * np.eye(3)[:, codes]
    evidences = log_softmax(signal + rng.normal(size=(3, 3, 500)), axis=1)

    def loss(theta):
        w, b = theta[:3], theta[3:]
        logs = log_softmax(np.tensordot(w, evidences, 1) + b[:, None], axis=0)
        penalty = weighing.EVENNESS * 3 * w.var() + weighing.TOTAL_PENALTY * (w.sum() - 1) ** 2
        return (penalty + b @ b) / 2 - weights @ logs[codes, np.arange(500)]

    expected = minimize(loss, np.zeros(6), bounds=[(0, None)] * 3 + [(None, None)] * 3).x
    assert expected[2] == 0
    assert_allclose(np.r_[weighing.member_weights(evidences, codes, weights)], expected, atol=0.01)


def test_bins_keep_the_order_of_values_and_part_few_values_exactly():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.standard_cauchy(3000), rng.integers(40, size=3000)])
    bins = material_of(X, np.arange(3000) % 2).rows.bins.astype(int)
    assert (np.diff(bins[X[:, 0].argsort(), 0]) >= 0).all() and bins[:, 0].max() == 255
    assert_array_equal(bins[:, 1], X[:, 1] + 1)
