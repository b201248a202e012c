"""A model's columns, stored and applied to a second table."""

import json

import numpy as np
import pandas as pd
import pytest

from stableqda.errors import InputError
from stableqda.tables.dataset import prepare, suggest
from stableqda.tables.reader import read_companion
from stableqda.tables.treatment import Treatment

VERSION_1 = {
    "version": 1,
    "features": [
        {"name": "rate", "gap_codes": [-999.0], "usual": [0.14, 0.3, 0.46]},
        {"name": "town", "levels": ["Ayr", "Bath"]},
        {"name": "region", "levels": ["1", "2", "3"]},
    ],
}
STORED = Treatment.from_json(VERSION_1)


@pytest.fixture
def first(table_of):
    rate = np.r_[np.linspace(0.12345, 0.47654, 117), [-999] * 3]
    return table_of(
        rate=rate, town=["Ayr", "Bath"] * 60, region=[1, 2, 3] * 40, y=list("aaaab") * 24
    )


def test_the_stored_form_is_version_1_and_repeats_the_training_rows(first):
    data = prepare(first, "y", suggest(first).features)
    assert json.loads(json.dumps(data.treatment.to_json())) == VERSION_1
    treated = STORED.apply(first)
    np.testing.assert_array_equal(treated.X, data.X)
    pd.testing.assert_frame_equal(treated.frame, data.frame())
    assert treated.warnings == []


def test_every_row_comes_back_and_stray_cells_are_named_by_line(first):
    text = b"Region,town,rate\n2.0,bath,0.2\n1,Ayr,pending\n,,\n7,Cork,-999\n03,Ayr,0.4\n"
    treated = STORED.apply(read_companion(text, first))
    gap = np.nan
    expected = [[0.2, 1, 1], [gap, 0, 0], [gap] * 3, [gap] * 3, [0.4, 0, 2]]
    np.testing.assert_array_equal(treated.X, expected)
    notes = " ".join(treated.notes)
    for part in (
        "3 rows",
        '"pending" on line 3',
        '"Cork" on line 5',
        "-999, taken as gaps, on line 5",
    ):
        assert part in notes


@pytest.mark.parametrize("rows", [3, 60])
@pytest.mark.parametrize(("factor", "named"), [(100, True), (0.01, True), (1, False), (1.3, False)])
def test_a_column_in_another_unit_is_named(table_of, rows, factor, named):
    rate = np.linspace(0.15, 0.45, rows) * factor
    warnings = STORED.apply(table_of(rate=rate, town="Ayr", region=1)).warnings
    assert ['"rate" runs from' in warning for warning in warnings] == [True] * named


@pytest.mark.parametrize("rows", [3, 12, 200])
def test_fresh_rows_with_heavy_tails_raise_no_warning(table_of, rows):
    rng = np.random.default_rng(0)

    def draw(n):
        columns = {f"x{j}": rng.standard_cauchy(n) for j in range(10)}
        columns |= {f"z{j}": rng.lognormal(size=n) * (rng.random(n) < 0.2) for j in range(10)}
        return table_of(**columns, y=rng.choice(["a", "b"], n))

    table = draw(500)
    assert prepare(table, "y", suggest(table).features).treatment.apply(draw(rows)).warnings == []


def test_an_absent_column_is_named(table_of):
    with pytest.raises(InputError, match='lacks 1 column.*"town"'):
        STORED.apply(table_of(rate=[0.1, 0.2], region=[1, 2]))


@pytest.mark.parametrize(
    "features", [None, [3], [{"name": 3}], [{"name": "a", "usual": [1]}], [{"name": "a", "b": []}]]
)
def test_a_damaged_treatment_gets_a_message(features):
    with pytest.raises(InputError, match="damaged"):
        Treatment.from_json({"version": 1, "features": features})
