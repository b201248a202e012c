"""A fit that degenerates says so and gives way; inner folds keep dependent rows together."""

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss

from stableqda import QDA, StableQDA
from stableqda.core.labelled import LabelledRows
from stableqda.core.posteriors import posterior
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet


def zero_inflated(zeros, seed, n=2000):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 2
    sizes = rng.lognormal(y[:, None], 1, (n, 6))
    return (rng.random((n, 6)) > np.take(zeros, y)[:, None]) * sizes, y


@pytest.mark.parametrize("zeros", [(0.9, 0.8), (0.85, 0.85), (0.8, 0.9)])
@pytest.mark.parametrize("estimator", ["robust", "robust-scaled", "mle"])
def test_zero_inflated_columns_fall_back_and_warn(zeros, estimator):
    X, y = zero_inflated(zeros, 0)
    new = zero_inflated(zeros, 1, 10_000)
    with pytest.warns(ConvergenceWarning, match=f"'{estimator}' degenerates"):
        fitted = StableQDA(estimator=estimator).fit(X, y)
    assert fitted.score(*new) > QDA().fit(X, y).score(*new) - 0.03
    assert fitted.estimator_ == estimator or fitted.estimator_ in fitted.fallbacks_[1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("zeros", [(0.9, 0.8), (0.85, 0.85)])
def test_the_default_is_sound_on_them_without_a_warning(zeros):
    X, y = zero_inflated(zeros, 0)
    new = zero_inflated(zeros, 1, 10_000)
    assert StableQDA().fit(X, y).score(*new) > QDA().fit(X, y).score(*new) - 0.03


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("estimator", ["robust", "mle"])
@pytest.mark.parametrize("alpha", [0.5, 2.0])
def test_a_sound_fit_records_nothing(classes, estimator, alpha):
    assert StableQDA(estimator=estimator).fit(*classes(alpha)).fallbacks_ == ()


def test_the_fallback_can_be_turned_off():
    rows = LabelledRows.of(*zero_inflated((0.85, 0.85), 0))
    assert TrainingSet(rows).fit(Spec(estimator="robust")).spec.estimator != "robust"
    model = TrainingSet(rows, fall_back=False).fit(Spec(estimator="robust"))
    assert (model.spec.estimator, len(model.fallbacks)) == ("robust", 1)


@pytest.mark.parametrize("noise", [0, 0.05])
def test_calibration_is_not_flattered_by_copies_or_groups(noise):
    rng = np.random.default_rng(0)
    groups = np.arange(600) // 10
    X = rng.normal(size=(60, 12))[groups] + noise * rng.normal(size=(600, 12))
    y, new = groups % 2, rng.normal(size=(2000, 12))  # nothing can be learnt
    fitted = QDA(calibrate=True).fit(X, y, groups=groups if noise else None)
    assert log_loss(np.arange(2000) % 2, fitted.predict_proba(new)) < 0.8
    apart = TrainingSet(LabelledRows.of(X, y), copies_together=False).fit(Spec(calibrate=True))
    assert log_loss(np.arange(2000) % 2, apart.scores(new, posterior)) > 1.5
