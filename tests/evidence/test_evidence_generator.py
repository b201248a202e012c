"""The generator is what its description says."""

import numpy as np
import pytest
from scipy.stats import norm

from stableqda.errors import InputError
from stableqda.evidence import Settings
from stableqda.evidence.generator import held_out_sample, parameters, training_sample
from stableqda.evidence.methods import BAYES, error_rows, scores_on_sample


@pytest.mark.parametrize("features", [1, 3, 30])
def test_parameters_have_the_stated_ratio_and_separation(features):
    settings = Settings(features=features, log10_ratio=3.5, separation=1.25, correlation=0.8)
    (first, second), (narrow, wide) = parameters(settings)
    assert np.linalg.det(wide) / np.linalg.det(narrow) == pytest.approx(10**3.5)
    shape = np.sqrt(narrow * wide)
    assert shape[0] == pytest.approx(0.8 ** np.arange(features))
    assert (second - first) @ np.linalg.solve(shape, second - first) == pytest.approx(1.25**2)


@pytest.mark.parametrize(
    ("alpha", "expected"),
    [(2.0, norm.cdf(-1)), (1.0, 0.5 - np.arctan(np.sqrt(2)) / np.pi)],
)
def test_bayes_rate_matches_the_closed_form_for_equal_scatters(alpha, expected):
    settings = Settings(alpha=alpha, log10_ratio=0.0)
    rows = [error_rows(*scores_on_sample(settings, seed, {}))[0] for seed in range(8)]
    assert {row["method"] for row in rows} == {BAYES}
    assert np.mean([row["error"] for row in rows]) == pytest.approx(100 * expected, abs=0.6)


@pytest.mark.parametrize("outliers", ["scattered", "clumped", "mislabelled"])
def test_contamination_replaces_its_share_of_each_class_and_no_test_row(outliers):
    clean, spoilt = Settings(), Settings(contamination=0.2, outliers=outliers)
    X, codes = training_sample(spoilt, 0)
    changed = (training_sample(clean, 0).X != X).any(axis=1)
    assert np.bincount(codes[changed]).tolist() == [100, 100]
    assert np.array_equal(held_out_sample(clean, 0).X, held_out_sample(spoilt, 0).X)


def test_mislabelled_rows_come_from_the_other_class():
    settings = Settings(alpha=2.0, separation=6.0, contamination=0.2, outliers="mislabelled")
    X, _ = training_sample(settings, 0)
    assert X[:100].mean(axis=0) == pytest.approx(parameters(settings)[0][1], abs=0.5)


def test_no_test_row_is_a_training_row():
    settings = Settings(rows=2000)
    assert not np.isin(training_sample(settings, 0).X, held_out_sample(settings, 0).X).any()


@pytest.mark.parametrize(
    "bad", [{"alpha": 2.5}, {"alpha": float("nan")}, {"rows": 99.5}, {"outliers": "odd"}]
)
def test_bad_settings_are_refused_by_name(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Settings(**bad)
