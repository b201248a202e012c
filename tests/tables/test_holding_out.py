"""The default way to hold rows out gives the error that new data would."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from stableqda.bundled import load_bundled
from stableqda.errors import InputError
from stableqda.tables import Table
from stableqda.tables.dataset import prepare, suggest
from stableqda.tables.holding_out import ways_to_hold_out


def ways_of(table, **roles):
    choice = suggest(table, overrides={"roles": roles})
    data = prepare(table, choice.label, choice.features, overrides=choice.overrides)
    return data, ways_to_hold_out(table, choice, data)


def error(data, groups):
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    model = QuadraticDiscriminantAnalysis(reg_param=1e-3)
    return (
        cross_val_predict(model, data.X, data.codes, groups=groups, cv=folds) != data.codes
    ).mean()


@pytest.fixture
def subjects(case):
    frame = case("repeated_subjects.csv").frame
    return frame.drop(columns="subject_id"), frame["subject_id"]


@pytest.mark.parametrize(
    ("name", "spell", "key"),
    [
        ("subject_id", lambda subject, row: subject, "group"),
        ("PatientNo", lambda subject, row: 7919 * subject, "group"),
        ("who", lambda subject, row: subject, "group"),
        ("who", lambda subject, row: f"K{subject:02}", "group"),
        ("who", lambda subject, row: chr(65 + subject) + "nna", "group"),
        ("name", lambda subject, row: f"S{subject:02}_{row % 6}", "stem"),
        ("name", lambda subject, row: f"phon_R01_S{subject:02}_{row % 6}", "stem"),
        ("take", lambda subject, row: f"S{subject:02}_{row % 2}", "stem"),
        ("file", lambda subject, row: f"p{subject}t{row % 6}.wav", "stem"),
    ],
)
def test_subjects_are_kept_whole_in_a_shuffled_file(subjects, table_of, name, spell, key):
    frame, subject = subjects
    frame = frame.assign(**{name: [spell(each, row) for row, each in enumerate(subject)]})
    order = np.random.default_rng(0).permutation(len(frame))
    data, (way, *_) = ways_of(table_of(**frame.iloc[order]))
    assert way.key == f"{key}:{name}" and name in way.sentence and name not in data.features
    assert len(set(zip(way.groups, subject.iloc[order], strict=True))) == len(set(way.groups)) == 20
    assert error(data, way.groups) > 0.3 > 0.15 > error(data, np.arange(len(data)))


def test_unnamed_subjects_are_held_out_in_blocks(subjects):
    data, (way, *_) = ways_of(Table(subjects[0]))
    assert way.key == "blocks" and error(data, way.groups) > 0.3


def test_copies_stay_together(case):
    data, (way, *_) = ways_of(case("duplicated_rows.csv"))
    assert way.key == "copies" and "84 of the 196" in way.sentence
    assert error(data, way.groups) > 0.35


def test_the_bundled_sets():
    assert ways_of(load_bundled("vowel"))[1][0].key == "group:speaker"
    for key in ("iris", "wine", "breast_cancer", "default"):
        assert ways_of(load_bundled(key))[1][0].key == "rows"
    data, (way, *_) = ways_of(load_bundled("kdd"))
    same = np.unique(data.X, axis=0, return_inverse=True)[1]
    assert "2,544" in way.sentence and len(set(zip(same, way.groups, strict=True))) == 4958 - 2544


def test_the_users_choice_comes_first():
    vowel = load_bundled("vowel")
    way = ways_of(vowel, split="split")[1][0]
    assert way.test.tolist() == (vowel.frame["split"] == "test").tolist()
    assert ways_of(vowel, speaker="left out")[1][0].key == "split:split"


@pytest.mark.parametrize(
    ("name", "train", "test"),
    [("is_train", 1, 0), ("is_test", False, True), ("set", "TRAIN", "val")],
)
def test_the_files_own_split_is_followed(table_of, name, train, test):
    x = np.random.default_rng(0).normal(size=60)
    table = table_of(x=x, **{name: [train] * 20 + [test] * 40}, label=["a", "b"] * 30)
    assert ways_of(table)[1][0].test.tolist() == [False] * 20 + [True] * 40


def test_a_split_that_hides_a_class_is_refused(table_of):
    table = table_of(
        x=np.sin(np.arange(60)), part=["train"] * 40 + ["test"] * 20, y=sorted("abc" * 20)
    )
    with pytest.raises(InputError, match='class "c"'):
        ways_of(table, part="split")


def test_serial_numbers_and_ordinary_categories_are_no_groups(table_of):
    rng, n = np.random.default_rng(0), 400
    years = rng.integers(20, size=n)
    table = table_of(
        loan=[f"{2000 + i % 8}-{i:05}" for i in range(n)],
        job=rng.choice([f"job {letter}" for letter in "abcdefghijkl"], n),
        years=years,
        pay=years + rng.normal(size=n),
        label=rng.choice(["a", "b"], n),
    )
    data, (way, *_) = ways_of(table)
    assert (way.key, data.features) == ("rows", ["job", "years", "pay"])


def test_stems_that_repeat_by_chance_are_no_groups():
    rng, n = np.random.default_rng(0), 3000
    letters = ["".join(each) for each in rng.choice(list("ABCDEFGHIJ"), (n, 5))]
    names = [f"{rng.integers(10_000):04}-{each}" for each in letters]
    frame = pd.DataFrame(
        {"customerID": names, "x": rng.normal(size=n), "churn": ["no", "yes"] * 1500}
    )
    assert ways_of(Table(frame))[1][0].key == "rows"
