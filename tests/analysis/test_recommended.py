"""The Recommended row follows the measure that the comparison judges by."""

from dataclasses import asdict, replace

import numpy as np
import pytest
from scipy.special import softmax
from sklearn import metrics as sk

from stableqda import DiscriminantCV, StableQDA
from stableqda.analysis import Aim, Plan, Study, recommended
from stableqda.classifiers.selection import CANDIDATES
from stableqda.core.metrics.ranking import pr_auc
from stableqda.core.posteriors import log_odds


def test_each_merit_is_scikit_learns():
    rng = np.random.default_rng(0)
    scores, codes = rng.integers(4, size=(200, 3)).astype(float), rng.integers(3, size=200)
    weights = np.array([1.0, 7.0, 2.0])[codes]
    expected = {
        "pr_auc": sk.average_precision_score(
            codes == 2, log_odds(scores, 2), sample_weight=weights
        ),
        "log_loss": -sk.log_loss(codes, softmax(scores, axis=1), sample_weight=weights),
        "balanced_accuracy": sk.balanced_accuracy_score(codes, scores.argmax(axis=1)),
    }
    for metric, value in expected.items():
        assert recommended.merit(metric, scores, codes, weights, 2) == pytest.approx(value)


def test_the_choice_is_the_best_by_the_measure_for_the_class_of_interest(classes):
    X, y = classes((40, 120, 60), 2)

    def area(candidate, held, truth):
        return pr_auc(truth == 0, log_odds(candidate.predict_log_proba(held), 0))

    reference = DiscriminantCV(area).fit(X, y)
    chosen = recommended.recommend(X, np.array(list("abc"))[y], Plan(), "pr_auc", "a").spec
    areas = dict(zip(CANDIDATES, reference.cv_results_["mean_test_score"], strict=True))
    assert areas[chosen] == pytest.approx(reference.best_score_, abs=recommended.TIE_BREAK)


def test_a_choice_made_on_a_sample_is_fitted_on_every_row(classes, monkeypatch):
    monkeypatch.setattr("stableqda.classifiers.selection.CROSS_VALIDATED_ROWS", 100)
    X, y = classes((540, 60), 2)
    model = recommended.recommend(X, y, Plan(), "log_loss", 1)
    reference = StableQDA(**asdict(model.spec)).fit(X, y)
    np.testing.assert_allclose(softmax(model.scores(X), axis=1), reference.predict_proba(X))


def test_a_new_measure_refits_the_recommended_row_alone(study):
    settings = replace(study.settings, metric="pr_auc")
    changed = Study(study.table, settings, study).comparison
    fitted = changed.validation.fits | study.comparison.validation.refusals
    unfitted = [entry.model for entry in changed.entries.values() if entry.model not in fitted]
    assert unfitted == [Aim("pr_auc", 1)]
