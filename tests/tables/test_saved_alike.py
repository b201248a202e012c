"""An ordinary table gives the same rows, roles and groups, however it was saved."""

import csv

import numpy as np
import pandas as pd
import pytest

from stableqda.tables import read_table
from stableqda.tables.dataset import prepare, suggest
from stableqda.tables.holding_out import ways_to_hold_out

# pandas writes whole numbers with decimals once their column has a gap.
SAVED = {
    "decimals": {},
    "decimal commas": {"sep": ";", "decimal": ","},
    "tabs": {"sep": "\t", "na_rep": "NA"},
    "quoted": {"quoting": csv.QUOTE_ALL},
}


def customers(rng, n):
    y = rng.integers(2, size=n)
    signal = rng.normal(size=(5, n)) + y
    return pd.DataFrame(
        {
            "amount": np.exp(signal[0] + 5).round(2),
            "income": np.exp(signal[1] + 12).round(),
            "score": np.where(rng.random(n) < 0.2, np.nan, rng.integers(11, size=n)),
            "patient": rng.integers(1, 7, n),
            "zip": rng.choice([1067, 10115, 20095, 80331], n),
            "plan": np.array(["basic", "pro", "team plus"])[np.digitize(signal[2], [0, 1])],
            "autopay": np.where(signal[3] > 0, "Yes", "No"),
            "active": signal[4] > 0,
            "signup": [f"2023-{month:02}-15" for month in rng.integers(1, 13, n)],
            "outcome": y,
        }
    )


def understood(text):
    table = read_table(text.encode())
    choice = suggest(table, "outcome")
    rows = prepare(table, "outcome", choice.features)
    way = ways_to_hold_out(table, choice, rows)[0]
    return rows.column_names, list(rows.levels), way.key, rows.X, rows.codes


def assert_alike(frame):
    clean = understood(frame.convert_dtypes().to_csv(index=False))
    floats = frame.astype(dict.fromkeys(frame.select_dtypes("number"), float))
    for name, options in SAVED.items():
        np.testing.assert_equal(understood(floats.to_csv(index=False, **options)), clean, name)
    return clean


@pytest.mark.parametrize("seed", range(25))
def test_any_few_columns_are_understood_alike(seed):
    rng = np.random.default_rng(seed)
    frame = customers(rng, 200)
    others = rng.choice(frame.columns.drop(["plan", "outcome"]), rng.integers(1, 5), replace=False)
    assert_alike(frame[[*others, "plan", "outcome"]])


@pytest.mark.parametrize(
    ("columns", "features", "way"),
    [
        (["score", "amount"], ("score", "amount"), "rows"),
        (["patient", "amount"], ("amount",), "group:patient"),
        (["active", "signup", "autopay"], ("active", "autopay"), "rows"),
        (["income", "plan", "autopay", "active"], ("income", "plan", "autopay", "active"), "rows"),
    ],
)
def test_whole_numbers_with_decimals_change_nothing(columns, features, way):
    found = assert_alike(customers(np.random.default_rng(0), 600)[[*columns, "outcome"]])
    assert (found[0], found[2]) == (features, way)
