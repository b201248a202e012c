"""Each column's role, the guess of the label, and columns that give the label away."""

import json

import numpy as np
import pytest

from stableqda.errors import InputError
from stableqda.tables import read_table
from stableqda.tables.dataset import prepare, suggest
from stableqda.tables.reliance import near_perfect_note, rests_on

N = 200
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=(6, N)).round(3)
Y = RNG.choice(["no", "yes"], N, p=[0.7, 0.3])


def whole(low, high):
    return RNG.integers(low, high, N)


@pytest.mark.parametrize(
    ("file", "column", "role"),
    [
        ("fused_identifier.csv", "CLIENTNUM", "identifier"),
        ("postal_code.csv", "postal_code", "category"),
        ("nominal_codes.arff", "region", "category"),
        ("measurements_set_aside.csv", "phone_calls", "measurement"),
        ("measurements_set_aside.csv", "spend_to_date", "measurement"),
        ("label_guess_default.csv", "default", "label"),
        ("label_guess_count.csv", "Attrition", "label"),
        ("repeated_subjects.csv", "subject_id", "group"),
    ],
)
def test_roles_in_the_cases(case, file, column, role):
    choice = suggest(case(file))
    assert choice.columns[column].role == role and not choice.rivals


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("ref7", whole(10**9, 10**10), "identifier"),
        ("ACCTNO", whole(10**5, 10**6), "identifier"),
        ("account_number", whole(10**5, 10**7), "identifier"),
        ("phone", whole(10**9, 10**10), "identifier"),
        ("zip", whole(1000, 99_999), "left out"),
        ("PLZ", RNG.choice([1067, 10115, 80331, 50667], N), "category"),
        ("where", RNG.choice([94103, 10027, 60614, 30303], N), "category"),
        ("region", whole(1, 6), "category"),
        ("rooms", RNG.choice(["1", "2", "3+"], N), "category"),
        ("opened", 20200100 + whole(1, 29), "left out"),
        ("start_date", whole(44_000, 45_000), "left out"),
        ("part", RNG.choice(["Train", "Test"], N), "split"),
        ("revenue", whole(10**8, 10**9), "measurement"),
        ("amountpaid", whole(1000, 9999), "measurement"),
        ("salary", whole(20_000, 90_000), "measurement"),
        ("lines_of_code", whole(1, 30), "measurement"),
        ("id_checks", whole(0, 6), "measurement"),
        ("zip_files", whole(0, 9), "measurement"),
        ("calls_by_phone", whole(0, 9), "measurement"),
        ("days_since_due_date", whole(0, 400), "measurement"),
        ("sales_to_date", whole(2000, 9000), "measurement"),
        ("customer_age", whole(18, 60), "measurement"),
        ("episode_number", whole(1, 20), "measurement"),
        ("customer", RNG.choice(["new", "old", "lapsed", "trial"], N), "category"),
    ],
)
def test_values_decide_and_names_break_ties(table_of, name, values, role):
    column = suggest(table_of(x=NOISE[0], **{name: values}, label=Y)).columns[name]
    assert column.role == role and role in column.allowed


def test_every_role_can_be_overridden_and_stored(table_of):
    table = table_of(id=np.arange(N), x=NOISE[0], floor=whole(1, 4), region=whole(1, 6), label=Y)
    roles = {"FLOOR": "category", "region": "measurement", "x": "left out", "id": "measurement"}
    choice = suggest(table, overrides={"roles": roles})
    assert (choice.measurements, choice.categories) == (["id", "region"], ["floor"])
    stored = json.loads(json.dumps(choice.overrides))
    assert suggest(table, overrides=stored) == choice
    assert prepare(table, "label", choice.features, overrides=stored).levels == {1: ("1", "2", "3")}
    assert suggest(table, overrides={"roles": {"floor": "label"}}).label == "floor"


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"roles": {"town": "measurement"}}, "holds text"),
        ({"roles": {"x": "split"}}, "cannot be the split"),
        ({"roles": {"x": "boss"}}, "no role"),
        ({"roles": {"z": "group"}}, "no column"),
        ({"roles": {"label": "group"}}, "is the label"),
        ({"gap_codes": {"x": ["?"]}}, "list of numbers"),
        ({"gap_codes": {"town": [0]}}, "holds text"),
    ],
)
def test_impossible_overrides_get_a_message(table_of, overrides, message):
    with pytest.raises(InputError, match=message):
        suggest(table_of(x=NOISE[0], town=["p", "q"] * 100, label=Y), "label", overrides)


def test_a_toss_up_names_its_columns(table_of):
    sex = RNG.choice(["F", "M"], N)
    table = table_of(x=NOISE[0], alpha=Y, beta=Y[::-1], Gender=sex, z=NOISE[1])
    assert set(suggest(table).rivals) == {"alpha", "beta"}
    assert suggest(table, "alpha").rivals == []
    assert suggest(table_of(x=NOISE[0], z=NOISE[1], glorp=whole(0, 2), Gender=sex)).label == "glorp"
    assert suggest(table_of(height=NOISE[0], Gender=sex)).label == "Gender"


def test_categories_and_incomplete_rows_are_used():
    text = b"id,x,sex,y\n007,1.5,male,a\n\n008,,Male,b\n009,2.5,,a\n,3.5,female,b\n011,1,male,\n"
    data = prepare(read_table(text), "y", ["x", "sex"])
    np.testing.assert_array_equal(data.X, [[1.5, 1], [np.nan, 1], [2.5, np.nan], [3.5, 0]])
    assert data.levels == {1: ("female", "male")}
    assert data.identifiers.tolist() == ["007", "008", "009", "line 6"]
    later = data.subset(np.array([3, 1]))
    assert later.lines.tolist() == [6, 4] and later.labels.tolist() == ["b", "b"]


def test_leaks_in_the_cases(case):
    assert list(suggest(case("blank_in_one_class.csv")).leaks) == ["payout"]
    choice = suggest(case("label_split_into_flags.csv"))
    assert list(choice.leaks) == ["heat_fault", "power_fault", "wear_fault"]
    assert choice.features == ["x1", "x2"]


def test_other_kinds_of_leak(table_of):
    yes, pick = Y == "yes", whole(0, 3)
    leaks = {
        "reason": np.where(yes, RNG.choice(["price", "moved"], N), None),
        "refund": np.where(yes, -999, NOISE[1]),
        "stage": np.where(yes, "gone", RNG.choice(["new", "old"], N)),
        **{f"cause {k}": np.where(yes & (pick == k), "Y", "N") for k in range(3)},
    }
    sound = {
        "patchy": np.where(RNG.random(N) < np.where(yes, 0.4, 0.1), np.nan, NOISE[2]),
        "telling": np.where(yes ^ (RNG.random(N) < 0.08), "high", "low"),
        "rare": (RNG.random(N) < 0.05).astype(int),
    }
    table = table_of(**leaks, **sound, label=Y)
    choice = suggest(table)
    assert (list(choice.leaks), choice.features) == (list(leaks), list(sound))
    kept = suggest(table, overrides={"roles": {"stage": "category"}})
    assert "stage" in kept.features and list(kept.kept_leaks) == ["stage"]


def test_a_near_perfect_score_names_its_columns(table_of):
    a, b, *others = NOISE
    columns = {f"x{j}": other for j, other in enumerate(others)}
    table = table_of(**columns, cost=a, price=a + b / 10 + (Y == "yes"), label=Y)
    data = prepare(table, "label", suggest(table).features)
    assert set(rests_on(data)) == {"cost", "price"}
    assert 'rests on "price", "cost"' in near_perfect_note(data, 0.0)
    assert near_perfect_note(data, 0.1) is None
