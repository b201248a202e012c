"""The default answer holds on new data, and work stops when nobody waits for it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from stableqda import Spec, load_bundled, read_table
from stableqda.analysis import Entry, Settings, Study, compare, suggest_settings
from stableqda.analysis.picture import class_picture

CASES = Path(__file__).parents[1] / "tables" / "cases"
QDA = Entry("QDA", Spec())


def qda_of(table, settings):
    study = Study(table, settings)
    return study, study.what_if(QDA, settings.plan).run().interval("QDA")


@pytest.mark.parametrize("name", ["repeated_subjects", "duplicated_rows"])
def test_noise_scores_as_noise_unless_single_rows_are_asked_for(name):
    table = read_table(CASES / f"{name}.csv")
    settings = suggest_settings(table)
    study, honest = qda_of(table, settings)
    flattered = qda_of(table, replace(settings, hold_out="rows"))[1]
    assert honest.value > 0.33 and flattered.value < 0.2
    assert honest.high - honest.low > flattered.high - flattered.low
    folds = pd.Series(study.comparison.folds.number).groupby(study.data.groups).nunique()
    assert folds.max() == 1


def test_python_keeps_copies_together_too():
    rng = np.random.default_rng(0)
    rows = rng.permutation(np.repeat(np.arange(40), 5))
    X, y = rng.normal(size=(40, 12))[rows], rows % 2
    assert compare(X, y, [QDA]).interval("QDA").value > 0.3
    assert compare(X, y, [QDA], groups=range(200)).interval("QDA").value < 0.1


def test_a_split_scores_the_files_own_test_rows(classes):
    X, y = classes()
    test = np.arange(len(y)) >= 150
    frame = pd.DataFrame(X, columns=list("abc")).assign(part=np.where(test, "test", "train"), y=y)
    settings = Settings("y", tuple("abc"), roles=(("part", "split"),))
    study, found = qda_of(read_table(frame.to_csv(index=False).encode()), settings)
    reference = QuadraticDiscriminantAnalysis().fit(X[~test], y[~test])
    assert found.value == pytest.approx(1 - reference.score(X[test], y[test]))
    assert '"part"' in study.held_out_sentence


def test_bundled_sets_bring_their_groups_and_measure():
    vowel, magic = (
        Study(load_bundled(key), suggest_settings(load_bundled(key), bundled=key))
        for key in ("vowel", "magic")
    )
    assert vowel.way.key == "group:speaker" and magic.comparison.metric == "roc_auc"


def test_the_picture_does_not_part_the_classes_of_wide_noise():
    X, y = np.random.default_rng(0).normal(size=(120, 300)), np.arange(120) % 2
    table = read_table(pd.DataFrame(X).add_prefix("g").assign(y=y).to_csv(index=False).encode())
    picture = class_picture(Study(table, suggest_settings(table, "y")))
    assert len(picture.rows) == 120
    assert abs(np.corrcoef(picture.points[:, 0], picture.codes)[0, 1]) < 0.35


def test_a_near_perfect_score_names_its_columns(classes):
    X, y = classes((150, 150), 2)
    noise = np.random.default_rng(0).normal(size=300)
    frame = pd.DataFrame(
        {"a": 9 * noise, "b": 9 * noise + y + X[:, 0].clip(-2, 2) / 20, "c": X[:, 1], "y": y}
    )
    study = Study(read_table(frame.to_csv(index=False).encode()), Settings("y", tuple("abc")))
    for _ in study.steps():
        if study.comparison.results:
            break
    assert '"a"' in study.warning and '"b"' in study.warning


def test_work_that_was_stopped_goes_on_where_it_was(churn):
    study = Study(churn.table, churn.settings)
    for allowed in range(8, 200):
        if len(list(zip(range(allowed), study.steps(), strict=False))) < allowed:
            break
    pd.testing.assert_frame_equal(study.comparison.table(), churn.comparison.table())


def test_boosting_can_be_stopped_between_trees(churn, monkeypatch):
    from stableqda.analysis import boosting

    asked = []
    monkeypatch.setattr(boosting, "stop_if_unwanted", lambda: asked.append(None))
    boosting.Boosting(churn.data, 0)
    assert len(asked) >= 100
