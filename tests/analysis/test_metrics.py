import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from stableqda.analysis.cuts import budget_cut, cheapest_cut, count_alerts
from stableqda.analysis.intervals import (
    mean_measure,
    own_interval,
    paired_interval,
    row_groups,
    simultaneous_critical,
)
from stableqda.analysis.measures import Marker, Predictions
from stableqda.core.metrics.ranking import (
    pr_auc_influence,
    ranking_curve,
    reliability,
    roc_auc_influence,
)


def ranked(seed, n=300):
    rng = np.random.default_rng(seed)
    truth = rng.random(n) < 0.2
    return truth, (rng.normal(size=n) + truth).round(seed % 3)  # rounded, so that rows tie


@pytest.mark.parametrize("seed", range(6))
def test_areas_equal_scikit_learns(seed):
    truth, odds = ranked(seed)
    assert pr_auc_influence(truth, odds)[0] == pytest.approx(
        sk.average_precision_score(truth, odds)
    )
    assert ranking_curve(truth, odds).roc_auc == pytest.approx(sk.roc_auc_score(truth, odds))


def test_influence_is_the_derivative_of_scikit_learns_average_precision():
    truth, odds = ranked(1, 60)
    value, influence = pr_auc_influence(truth, odds)
    nudged = [
        sk.average_precision_score(truth, odds, sample_weight=1 + 1e-6 * e) for e in np.eye(60)
    ]
    np.testing.assert_allclose(influence, (np.array(nudged) - value) / 1e-6, atol=1e-6)


def test_thinned_curve_lies_on_the_full_one():
    truth, odds = ranked(2, 20_000)
    curve = ranking_curve(truth, odds, 50)
    precision, recall, _ = sk.precision_recall_curve(truth, odds)
    assert 20 < len(curve.recall) <= 50 and curve.recall[-1] == 1
    assert set(zip(curve.precision, curve.recall, strict=True)) <= set(
        zip(precision, recall, strict=True)
    )


def test_reliability_equals_scikit_learns():
    truth, odds = ranked(2)
    probability = 1 / (1 + np.exp(-odds))
    observed, stated = calibration_curve(truth, probability, n_bins=10)
    np.testing.assert_allclose(reliability(truth, probability)[:2], [stated, observed])


def test_paired_interval_is_the_paired_t_interval():
    a, b = np.random.default_rng(0).normal(size=(2, 1500))
    gap = paired_interval(*(mean_measure(each, row_groups(1500)) for each in (a, a + b)))
    np.testing.assert_allclose(gap[1:], stats.ttest_rel(a, a + b).confidence_interval(), atol=1e-4)


def test_critical_value_is_tukeys_for_independent_models():
    rows = np.random.default_rng(0).normal(size=(10, 2000))
    critical = simultaneous_critical([mean_measure(each, row_groups(2000)) for each in rows])
    assert critical == pytest.approx(stats.studentized_range.ppf(0.95, 10, 2000) / 2**0.5, abs=0.08)


def test_the_best_of_many_equal_models_is_rarely_called_better():
    rng, groups, claims = np.random.default_rng(0), row_groups(400), 0
    for _ in range(150):
        measures = [mean_measure(1.0 * (rng.random(400) < 0.2), groups) for _ in range(12)]
        measures.sort(key=lambda measure: measure.value)
        claims += paired_interval(
            measures[0], measures[-1], simultaneous_critical(measures)
        ).is_clear
    assert claims <= 14


def test_three_rows_prove_nothing():
    strata = np.repeat([0, 1], [200, 3])
    first, second = (mean_measure(v, row_groups(203), strata) for v in (np.ones(203), 1.0 - strata))
    assert first.value - second.value == 0.5 and not paired_interval(first, second).is_clear


def test_errors_that_come_in_runs_widen_a_time_ordered_interval():
    runs = np.repeat(np.random.default_rng(0).random(50) < 0.5, 50) * 1.0
    widths = [np.linalg.norm(mean_measure(runs, row_groups(2500, t)).parts) for t in (False, True)]
    assert widths[1] > 5 * widths[0]


def test_roc_area_and_its_derivative_are_scikit_learns():
    truth, odds = ranked(1, 60)
    weights = 1 + 2.0 * truth
    value, influence = roc_auc_influence(truth, odds, weights)
    nudged = [sk.roc_auc_score(truth, odds, sample_weight=weights + 1e-6 * e) for e in np.eye(60)]
    assert value == pytest.approx(sk.roc_auc_score(truth, odds))
    np.testing.assert_allclose(influence, (np.array(nudged) - value) / 1e-6, atol=1e-6)


@pytest.mark.parametrize("wrong", [0, 3, 400])
def test_a_models_own_interval_is_wilsons(wrong):
    found = own_interval(mean_measure(1.0 * (np.arange(1000) < wrong), row_groups(1000)), 1000)
    expected = stats.binomtest(wrong, 1000).proportion_ci(method="wilson")
    np.testing.assert_allclose(found[1:], expected, atol=1e-4)


def test_a_group_is_one_observation():
    a, b = np.random.default_rng(0).normal(size=(2, 30))
    groups = row_groups(1200, groups=np.repeat(np.arange(30), 40))
    zeros = np.zeros(1200, int)
    marker = Marker(zeros, zeros, groups, 2, 1, clustered=True)
    both = (Predictions(zeros, zeros, np.repeat(each, 40), zeros) for each in (a, b))
    gap = paired_interval(*(marker.measure("log_loss", each) for each in both))
    np.testing.assert_allclose(gap[1:], stats.ttest_rel(a, b).confidence_interval(), atol=1e-3)


@pytest.mark.parametrize(
    ("budget", "raised", "caught"), [(0, 0, 0), (1, 1, 1), (3, 2, 1), (99, 5, 3)]
)
def test_alerts_keep_within_their_budget(budget, raised, caught):
    odds, truth = np.array([900.0, 800, 1, 1, -2]), np.array([1, 0, 1, 0, 1], bool)
    alerts = count_alerts(truth, odds >= budget_cut(odds, budget), odds)
    assert alerts[:3] == (raised, caught, 3 - caught)


@pytest.mark.parametrize("seed", range(6))
def test_no_cut_is_cheaper_than_the_cheapest(seed):
    truth, odds = ranked(seed)

    def cost(cut):
        return seed * (truth & (odds < cut)).sum() + 2 * (~truth & (odds >= cut)).sum()

    assert cost(cheapest_cut(truth, odds, seed, 2)) == min(map(cost, [*odds, np.inf]))
