"""Choosing the label and features, the bundled sets, and CSV for spreadsheets."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from stableqda.bundled import BUNDLED, load_bundled
from stableqda.errors import InputError
from stableqda.tables import read_table
from stableqda.tables.dataset import prepare, suggest
from stableqda.tables.spreadsheet import to_csv


def table_of(**columns):
    return read_table(pd.DataFrame(columns).to_csv(index=False).encode())


def test_columns_are_set_aside_with_the_reason():
    rng, n = np.random.default_rng(0), 120
    days = pd.date_range("2019-11-01", periods=n)
    aside = {
        "Unnamed: 0": (np.arange(n), "identifier"),
        "customerID": (rng.integers(1e6, size=n), "identifier"),
        "shuffled": (rng.permutation(n) + 1000, "identifier"),
        "name": ([f"person {i}" for i in range(n)], "identifier"),
        "when": (days.strftime("%d/%m/%Y"), "date"),
        "day": (days.strftime("%d"), "date"),
        "month": (days.month, "date"),
        "Year": (days.year, "date"),
        "town": ([f"town {chr(65 + i % 80 % 26)}{'x' * (i % 80 // 26)}" for i in range(n)], "text"),
        "dose": ([i % 50 if i % 4 else f"trace {i % 40}" for i in range(n)], 'such as "trace'),
        "one": (np.ones(n), "constant"),
        "sparse": (np.where(np.arange(n) % 4, np.nan, rng.random(n)), "75%"),
    }
    features = {
        "income": rng.choice(10**6, n, replace=False),
        "sorted weight": np.sort(rng.choice(5000, n, replace=False)),
        "body mass index": rng.integers(15, 45, n),
        "bearing": [f"{v:03}" for v in rng.integers(360, size=n)],
        "smoker": rng.random(n) < 0.5,
        "time": rng.integers(500, size=n),
    }
    label = rng.choice(["no", "yes"], n, p=[0.8, 0.2])
    table = table_of(**{k: v for k, (v, _) in aside.items()}, **features, sick=label)
    choice = suggest(table)
    assert (choice.label, choice.positive, choice.leaks) == ("sick", "yes", {})
    assert choice.features == list(features)
    for name, (_, reason) in aside.items():
        assert reason in choice.set_aside[name]
    X = prepare(table, "sick", choice.features).X
    np.testing.assert_array_equal(X, np.array(list(features.values()), object).T.astype(float))


@pytest.mark.parametrize("seed", range(10))
def test_leaks_are_told_from_strong_features(seed):
    rng = np.random.default_rng(seed)
    score = rng.normal(size=400)
    y = (score > rng.uniform(-1, 1)).astype(int)
    leaks = {
        "score": score,
        "recoded": 7 - 3 * y,
        "noisy copy": y + rng.normal(0, 0.01, 400),
        "refund": y * rng.lognormal(size=400),
        "subclass": y + 2 * rng.integers(3, size=400),
    }
    strong = {f"apart by {d}": rng.normal(size=400) + d * y for d in (3, 5, 7)}
    choice = suggest(table_of(**leaks, **strong, y=y), "y")
    assert (list(choice.leaks), choice.features) == (list(leaks), list(strong))


def test_petal_length_is_no_leak_even_between_two_species():
    two = load_bundled("iris").frame[:100]
    assert len(suggest(read_table(to_csv(two))).features) == 4


def test_a_numeric_label_keeps_its_typed_classes():
    table = read_table(b"x,y\n1.5,1\n2.5,0\n3.5,NA\n4.5,\n5.5,10\n6.5,2\n7.5,?\n")
    dataset = prepare(table, 1, ["X"])
    assert dataset.classes == ["0", "1", "2", "10", "NA"]
    assert dataset.codes.tolist() == [1, 0, 4, 3, 2]
    assert dataset.rows.tolist() == [0, 1, 2, 4, 5]
    assert "Dropped 2 rows with no value" in dataset.notes[0]
    assert '"NA" is kept as a class' in dataset.notes[1]


def test_a_misspelt_class_is_pointed_out():
    table = table_of(x=np.arange(6) / 2, y=["fire", "fire", "Fire", "rain", "rain", "rain"])
    assert '"Fire" (1 row) and "fire"' in prepare(table, "y", ["x"]).notes[0]


def test_missing_values_are_counted_by_class():
    table = table_of(x=[1, np.nan, 3, np.inf, 5, 6], z=[1, 2, 3, 4, np.nan, 6], y=list("aaabbb"))
    dropped, imputed = (prepare(table, "y", ["x", "z"], how) for how in ("drop", "impute"))
    assert dropped.missing == imputed.missing == {"a": 1, "b": 2}
    assert dropped.X.tolist() == [[1, 1], [3, 3], [6, 6]]
    assert np.isnan(imputed.X).sum() == 3 and len(imputed.X) == 6


@pytest.mark.parametrize(
    ("label", "features", "message"),
    [
        ("z", ["x"], 'no column "z".*"x", "y"'),
        (9, ["x"], "from 0 to 3"),
        ("y", [], "no features"),
        ("y", ["y"], "is the label"),
        ("y", ["same"], "holds text"),
        ("same", ["x"], 'only the class "s"'),
        ("y", ["gaps"], 'Every row of class "b".*"gaps"'),
    ],
)
def test_impossible_choices_get_a_message(label, features, message):
    table = table_of(x=[1, 2, 3, 4], y=list("aabb"), same="s", gaps=[1, 2, None, None])
    with pytest.raises(InputError, match=message):
        prepare(table, label, features, missing="drop")


SHAPES = {
    "magic": (19020, 10, 2),
    "weekly": (1089, 6, 2),
    "nyse": (6050, 4, 2),
    "kdd": (4958, 35, 7),
    "ionosphere": (351, 33, 2),
    "vowel": (990, 10, 11),
    "default": (10000, 3, 2),
    "iris": (150, 4, 3),
    "wine": (178, 13, 3),
    "breast_cancer": (569, 30, 2),
}


@pytest.mark.parametrize("key", BUNDLED)
def test_bundled_sets_need_no_choices(key):
    table = load_bundled(key)
    choice = suggest(table)
    dataset = prepare(table, choice.label, choice.features)
    assert choice.label == BUNDLED[key].label
    assert (*dataset.X.shape, len(dataset.classes)) == SHAPES[key]
    assert list(choice.leaks) == (["Today"] if key == "weekly" else [])


def test_the_nyse_label_is_the_next_days_volume():
    frame = load_bundled("nyse").frame
    high = frame["next_day_volume"][:-1] == "high"
    assert high.tolist() == (frame["log_volume"][1:] > 0).tolist()


def test_csv_for_spreadsheets_holds_no_formula():
    cells = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1", "-1", "a=b", "é"]
    frame = pd.DataFrame({"=name": cells, "kind": pd.Categorical(cells), "x": -1.5})
    header, *rows = csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig")))
    expected = [f"'{cell}" for cell in cells[:6]] + cells[6:]
    assert header == ["'=name", "kind", "x"]
    assert rows == [[cell, cell, "-1.5"] for cell in expected]
    assert frame["=name"].tolist() == cells


@pytest.mark.parametrize("index", [np.arange(60)[::-1] * 37, np.arange(60) % 30])
def test_the_index_of_a_sampled_or_joined_frame_is_no_feature(index):
    frame = pd.DataFrame({"x": np.sin(np.arange(60)), "kind": ["a", "b"] * 30}, index)
    text = frame.to_csv()
    for saved in (text, pd.read_csv(io.StringIO(text)).to_csv()):
        assert suggest(read_table(saved.encode())).features == ["x"]


@pytest.mark.parametrize(("scale", "kept"), [(1, ["column 1"]), (1e5, ["column 0", "column 1"])])
def test_long_case_numbers_are_set_aside_in_a_file_with_no_header(scale, kept):
    rng = np.random.default_rng(0)
    columns = {"a": rng.integers(6e4, 2e6, 60), "b": scale * rng.random(60), "c": [2, 4] * 30}
    table = read_table(pd.DataFrame(columns).to_csv(index=False, header=False).encode())
    assert suggest(table).features == kept


def test_remarks_beside_the_table_are_not_taken_for_the_label():
    remarks = ["check", "ok", "ok", "ok", "check"] + [None] * 55
    table = table_of(x=np.sin(np.arange(60)), kind=list("abc") * 20, remark=remarks)
    assert suggest(table).label == "kind"
