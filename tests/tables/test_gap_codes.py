"""Codes for missing values become gaps; real far values never do."""

import numpy as np
import pytest
from scipy.stats import levy_stable

from stableqda.bundled import BUNDLED, load_bundled
from stableqda.tables.dataset import prepare, suggest
from stableqda.tables.gap_codes import find_gap_codes

RNG = np.random.default_rng(0)
NORMAL = RNG.normal(size=300)
AGES = RNG.integers(18, 86, 300)
CAUCHY = RNG.standard_cauchy(5000)


def found(values, *codes):
    return find_gap_codes(np.sort(np.concatenate([values, codes]).astype(float)))


def test_eight_cells_of_minus_999_are_gaps_unless_the_user_keeps_them(case):
    table = case("sentinel_999.csv")
    data = prepare(table, "class", ["x1", "x2"])
    assert len(data) == 120 and np.isnan(data.X).sum(axis=0).tolist() == [8, 0]
    assert '"x1", -999 (8 cells) is read as a gap' in data.notes[0]
    kept = prepare(table, "class", ["x1", "x2"], overrides={"gap_codes": {"x1": []}})
    assert (kept.X == -999).sum() == 8
    assert (kept.treatment.apply(table).X == -999).sum() == 8


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (NORMAL, [-999] * 2),
        (NORMAL, [-99.9] * 5),
        (NORMAL, [99] * 5),
        (NORMAL + 10, [-9] * 4 + [9999] * 3),
        (AGES, [999] * 3),
        (AGES, [-1] * 6),
        (AGES % 5, [-9] * 4 + [-8] * 3),
        (AGES % 7, [98] * 4 + [99] * 9),
        (AGES % 2, [-9] * 9),
        (AGES % 27, [999] * 5000),
        (NORMAL * 900 + 50_000, [-999] * 4),
        (NORMAL * 500 + 3500, [9999] * 8),
        ((CAUCHY * 10).round(2), [-999] * 8),
        (abs(CAUCHY * 100).round(2), [9999] * 8),
    ],
)
def test_repeated_codes_are_found(values, codes):
    assert found(values, *codes).sure == tuple(sorted(set(codes)))


@pytest.mark.parametrize(
    ("values", "extra", "doubtful"),
    [
        (AGES, [99] * 6, (99,)),
        (AGES % 10, [-1] * 20, (-1,)),
        (AGES % 5 + 1, [9] * 10, (9,)),
        ((NORMAL * 25 + 120).round(), [0] * 12, (0,)),
        (AGES % 2, [-1] * 90, ()),
        (AGES % 15, [0] * 200, ()),
        (np.repeat([19, 49, 99, 199, 299], 20), [999] * 9, ()),
        (RNG.integers(0, 1000, 5000), [999] * 3, ()),
        (NORMAL, [-1234.5] * 9, ()),
    ],
)
def test_other_repeated_values_stay(values, extra, doubtful):
    codes = found(values, *extra)
    assert (codes.sure, codes.doubtful) == ((), doubtful)


@pytest.mark.parametrize("alpha", [0.4, 0.7, 1.0, 1.3, 1.8])
@pytest.mark.parametrize("skew", [0, 1])
def test_stable_draws_lose_no_value(alpha, skew):
    rng = np.random.default_rng(1)
    for n in (30, 300, 10_000):
        for draws in levy_stable.rvs(alpha, skew, size=(5, n), random_state=rng):
            for scale, digits in [(1, 0), (1, 2), (10, 0), (10, 1), (100, 0), (0.2, 0)]:
                assert found((draws * scale).round(digits)).sure == ()
                assert found(abs(draws * scale).round(digits)).sure == ()


@pytest.mark.parametrize("key", BUNDLED)
def test_bundled_sets_lose_no_value(key):
    table = load_bundled(key)
    choice = suggest(table)
    data = prepare(table, choice.label, choice.measurements)
    np.testing.assert_array_equal(data.X, table.frame[choice.measurements])


def test_a_single_code_counts_only_if_another_column_has_it(table_of):
    once, often, y = np.r_[-999, NORMAL[1:]], np.r_[NORMAL[3:], [-999] * 3], ["a", "b"] * 150
    alone = suggest(table_of(once=once, y=y)).columns["once"]
    assert (alone.gap_codes, alone.doubtful_codes) == ((), (-999,))
    assert suggest(table_of(once=once, often=often, y=y)).columns["once"].gap_codes == (-999,)


def test_a_pile_of_zeros_becomes_gaps_by_choice(table_of):
    table = table_of(glucose=np.r_[[0] * 12, (NORMAL[12:] * 25 + 120).round()], y=["a", "b"] * 150)
    assert "may stand for a gap" in prepare(table, "y", ["glucose"]).notes[0]
    chosen = prepare(table, "y", ["glucose"], overrides={"gap_codes": {"glucose": [0]}})
    assert np.isnan(chosen.X).sum() == 12
