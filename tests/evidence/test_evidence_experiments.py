"""The experiments, against scikit-learn, in parallel, and at the ends of every control."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks import image_features
from benchmarks import real_data as folder_benchmark
from stableqda.analysis import Plan
from stableqda.bundled import load_bundled
from stableqda.core.holdout.folds import stratified_splits
from stableqda.evidence import CLAIMS, Settings
from stableqda.evidence.__main__ import main
from stableqda.evidence.claims import calibration, consistency, real_data
from stableqda.evidence.generator import held_out_sample, training_sample
from stableqda.evidence.methods import BAYES, EXACT, GAUSSIAN, STANDARD
from stableqda.evidence.settings import CONTROLS
from stableqda.evidence.verdicts import UNTESTED
from stableqda.live.setting_table import Slider
from stableqda.tables import Table
from stableqda.tables.dataset import prepare


def by_name(rows, column):
    return {row["method"]: row[column] for row in rows}


def test_gaussian_error_and_reliability_are_scikit_learns():
    settings = Settings(alpha=1.9)
    X, y = held_out_sample(settings, 3)
    reference = QuadraticDiscriminantAnalysis().fit(*training_sample(settings, 3))
    errors = by_name(consistency.trial(settings, 3, settings.rows), "error")
    assert errors[GAUSSIAN] == pytest.approx(100 * (1 - reference.score(X, y)))
    bins = pd.DataFrame(calibration.trial(settings, 3)).query("method == @GAUSSIAN")
    observed, stated = calibration_curve(y, reference.predict_proba(X)[:, 1], n_bins=10)
    assert bins["observed"].tolist() == pytest.approx(100 * observed)
    assert bins["stated"].tolist() == pytest.approx(100 * stated)


def test_with_many_rows_the_exact_likelihood_reaches_the_bayes_rate():
    errors = by_name(consistency.trial(Settings(), 0, 5000), "error")
    assert errors[EXACT] == pytest.approx(errors[BAYES], abs=0.5)


def test_parallel_results_equal_serial_ones():
    claim, settings = CLAIMS["calibration"], Settings(seeds=3, features=2, rows=100)
    pd.testing.assert_frame_equal(claim.run(settings, n_jobs=2), claim.run(settings))


@pytest.mark.parametrize("seed", range(12))
def test_corners_of_the_controls_give_finite_results(seed):
    rng = np.random.default_rng(seed)
    sliders = [control for control in CONTROLS.values() if isinstance(control, Slider)]
    ends = {each.name: (each.low, each.high)[rng.integers(2)] for each in sliders}
    settings = Settings(**ends, outliers=list(CONTROLS["outliers"].options)[seed % 3])
    rows = CLAIMS["contamination"].rounds(settings)[0][-1].run()
    assert all(0 <= row["error"] <= 100 for row in rows)


def test_with_no_contamination_nothing_is_tested():
    claim = CLAIMS["contamination"]
    results = claim.run(replace(claim.defaults, contamination=0.0, seeds=3, features=2))
    assert claim.judge(results).outcome == UNTESTED


def test_the_command_prints_a_verdict(capsys):
    main(["--claim", "calibration", "--jobs", "1"])
    claim = CLAIMS["calibration"]
    assert claim.judge(claim.run()).checks[0].finding in capsys.readouterr().out


def dataset(X, codes):
    features = [f"x{j}" for j in range(X.shape[1])]
    frame = pd.DataFrame(X, columns=features).assign(label=np.array(["a", "b"])[codes])
    return prepare(Table(frame), "label", features)


def test_real_data_error_is_scikit_learns_cross_validated_one():
    X, codes = training_sample(Settings(features=3, rows=150), 0)
    results = pd.DataFrame(real_data.compare_on("set", dataset(X, codes), Plan()))
    errors = results[results["metric"] == "error"].set_index("method")
    splits = stratified_splits(codes, 5)
    predicted = cross_val_predict(QuadraticDiscriminantAnalysis(), X, codes, cv=splits)
    expected = 100 * np.mean(predicted != codes)
    assert errors.loc[GAUSSIAN, "value"] == pytest.approx(expected)
    assert errors["gain"].tolist() == pytest.approx(expected - errors["value"])


def test_a_class_too_small_for_gaussian_qda_gets_the_stated_stand_in():
    X, codes = training_sample(Settings(rows=100), 0)
    results = pd.DataFrame(real_data.compare_on("set", dataset(X[:108], codes[:108]), Plan()))
    assert GAUSSIAN not in set(results["method"])
    assert set(results["baseline"]) == {real_data.STAND_IN}
    assert "stands in" in real_data.judge(results).remark


def test_the_folder_benchmark_reports_each_file_and_names_a_bad_one(tmp_path, capsys):
    X, codes = training_sample(Settings(features=2, rows=50), 0)
    pd.DataFrame(X, columns=["u", "v"]).assign(kind=codes).to_csv(tmp_path / "a.csv", index=False)
    folder_benchmark.main([str(tmp_path), "--jobs", "1"])
    assert "| Error, % | a |" in capsys.readouterr().out
    (tmp_path / "0.csv").write_text("u,kind\n1,x\n2,x\n")
    with pytest.raises(SystemExit):
        folder_benchmark.main([str(tmp_path), "--jobs", "1"])
    assert "0.csv" in capsys.readouterr().err


def test_image_heads_work_with_more_features_than_rows():
    codes = np.repeat(np.arange(3), 120)
    X = np.random.default_rng(0).standard_normal((360, 40)) + 2.0 * codes[:, None]
    assert by_name(image_features.trial(X, codes, 0, 5), "error")[STANDARD] < 5


def test_vowel_is_scored_on_new_speakers():
    frame = load_bundled("vowel").frame
    X, (codes, _) = frame.filter(regex="^x").to_numpy(), pd.factorize(frame["vowel"])
    speakers = pd.factorize(frame["speaker"])[0]
    unseen = cross_val_predict(
        QuadraticDiscriminantAnalysis(), X, codes, groups=speakers, cv=GroupKFold()
    )
    rows = [row for row in real_data.trial("vowel", 0, "own") if row["metric"] == "error"]
    assert by_name(rows, "value")[GAUSSIAN] == pytest.approx(100 * np.mean(unseen != codes), abs=6)


def test_a_set_that_is_judged_by_ranking_has_one_minus_roc_auc_for_its_error():
    X, codes = training_sample(Settings(features=3, rows=150, alpha=2.0), 0)
    rows = real_data.compare_on("set", dataset(X, codes), Plan(), error_is="roc_auc")
    splits = stratified_splits(codes, 5)
    scores = cross_val_predict(
        QuadraticDiscriminantAnalysis(), X, codes, cv=splits, method="decision_function"
    )
    errors = by_name([row for row in rows if row["metric"] == "error"], "value")
    assert errors[GAUSSIAN] == pytest.approx(100 * (1 - roc_auc_score(codes, scores)))
