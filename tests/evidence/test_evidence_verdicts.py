"""Verdicts follow the results: each claim is judged on tables made to support it, and to fail."""

from itertools import product

import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from stableqda.analysis.entries import LOGISTIC
from stableqda.analysis.intervals import Difference
from stableqda.core.estimation.rule import read_rule
from stableqda.evidence import CLAIMS
from stableqda.evidence.claims import (
    calibration,
    consistency,
    fixed_alpha,
    likelihood_first,
    real_data,
    winners,
)
from stableqda.evidence.methods import BAYES, EXACT, GAUSSIAN, ROBUST, RULE, STANDARD
from stableqda.evidence.summary import interval
from stableqda.evidence.verdicts import (
    HOLDS,
    IN_PART,
    NOT_REPRODUCED,
    Check,
    Verdict,
    check_cases,
    size_outcome,
)

BOTH_WAYS = pytest.mark.parametrize(("true", "outcome"), [(True, HOLDS), (False, NOT_REPRODUCED)])


def table(errors, value="error", **grid):
    """`errors(**cell)` gives those that differ from 20. Seeds shift all methods alike."""
    rows = []
    for seed, *levels in product(range(4), *grid.values()):
        cell = dict(zip(grid, levels, strict=True))
        given = dict.fromkeys([GAUSSIAN, STANDARD, ROBUST, RULE, EXACT, BAYES], 20) | errors(**cell)
        rows += [{"seed": seed, **cell, "method": m, value: e + seed} for m, e in given.items()]
    return pd.DataFrame(rows)


def test_interval_is_students():
    values = pd.Series([1.0, 4.0, 2.5, 7.0, 3.0])
    assert interval(values)[1:] == pytest.approx(ttest_1samp(values, 0).confidence_interval())


@pytest.mark.parametrize(
    ("passed", "outcome"),
    [(10, HOLDS), (9, HOLDS), (8, IN_PART), (5, IN_PART), (4, NOT_REPRODUCED)],
)
def test_cases_are_judged_by_their_share(passed, outcome):
    check = check_cases("", [True] * passed + [False] * (10 - passed), "cells")
    assert (check.finding, check.outcome) == (f"{passed} of 10 cells.", outcome)


def test_an_effect_must_be_clear_and_near_its_quoted_size():
    assert size_outcome(Difference(15, 14, 16), 20) == HOLDS
    assert size_outcome(Difference(14, 13, 15), 20) == IN_PART
    assert size_outcome(Difference(30, -1, 61), 20) == NOT_REPRODUCED


def test_mixed_checks_hold_in_part():
    checks = (Check("", "", HOLDS), Check("", "", NOT_REPRODUCED))
    assert Verdict(checks, "", "").outcome == IN_PART


@BOTH_WAYS
def test_winners(true, outcome):
    def errors(alpha, log10_ratio):
        robust = read_rule(alpha, log10_ratio).estimator == "robust"
        return {
            ROBUST if robust == true else STANDARD: 15,
            GAUSSIAN: 10 if true and alpha > 1.8 else 30,
        }

    results = table(errors, alpha=winners.ALPHAS, log10_ratio=winners.LOG10_RATIOS)
    assert winners.judge(results).outcome == outcome


def test_leaders_name_the_winner_and_its_paired_lead():
    results = table(
        lambda alpha, log10_ratio: {ROBUST: 10 * alpha, STANDARD: 17},
        alpha=[1.0, 1.9],
        log10_ratio=[0.0],
    )
    cells = winners.leaders(results, winners.CONTENDERS)
    assert cells["winner"].tolist() == [ROBUST, STANDARD]
    assert cells["runner_up"].tolist() == [STANDARD, ROBUST]
    assert cells["low"].tolist() == pytest.approx([7, 2])


@BOTH_WAYS
def test_likelihood_first(true, outcome):
    errors = {STANDARD: 10 if true else 20, likelihood_first.GAUSSIAN_ROBUST: 15}
    assert likelihood_first.judge(table(lambda alpha: errors, alpha=[1, 1.5])).outcome == outcome


@BOTH_WAYS
def test_consistency_is_judged_at_the_largest_size(true, outcome):
    def errors(rows):
        poster, gaussian = (20.2, 25) if true == (rows == 1000) else (22, 20.2)
        stable = [STANDARD, ROBUST, RULE, consistency.TRUE_SURROGATE]
        return {GAUSSIAN: gaussian} | dict.fromkeys(stable, poster)

    assert consistency.judge(table(errors, rows=[50, 1000])).outcome == outcome


@BOTH_WAYS
def test_fixed_alpha(true, outcome):
    others = [fixed_alpha.TRUE, fixed_alpha.FITTED, fixed_alpha.PER_CLASS, fixed_alpha.EXACT_FIXED]
    errors = dict.fromkeys(others, 20) | {fixed_alpha.FIXED: 20 if true else 40, GAUSSIAN: 35}
    assert fixed_alpha.judge(table(lambda alpha: errors, alpha=[1, 2])).outcome == outcome


@BOTH_WAYS
def test_contamination(true, outcome):
    def errors(contamination):
        return {GAUSSIAN if true else RULE: 20 + contamination}

    assert CLAIMS["contamination"].judge(table(errors, contamination=[0, 20])).outcome == outcome


@BOTH_WAYS
def test_calibration(true, outcome):
    errors = {BAYES: 1, RULE: 2 if true else 25, calibration.RECALIBRATED: 1}
    assert calibration.judge(table(lambda: errors, "calibration_error")).outcome == outcome


@BOTH_WAYS
def test_real_data(true, outcome):
    gain = 5 if true else -5
    about = {"baseline": GAUSSIAN, "rule_picks": ROBUST if true else STANDARD}
    rows = [
        {"data_set": name, "metric": metric, "method": method, "value": 20 - each, "gain": each}
        | {"low": each - 1, "high": each + 1, **about}
        for name, metric in product("ba", real_data.JUDGED_METRICS)
        for method, each in {STANDARD: gain - 3, ROBUST: gain, LOGISTIC: 0}.items()
    ]
    assert real_data.judge(pd.DataFrame(rows)).outcome == outcome


def test_a_shortfall_is_worded_as_one():
    others = [fixed_alpha.TRUE, fixed_alpha.FITTED, fixed_alpha.PER_CLASS, fixed_alpha.EXACT_FIXED]
    errors = dict.fromkeys([*others, fixed_alpha.FIXED], 40) | {GAUSSIAN: 20}
    verdict = fixed_alpha.judge(table(lambda alpha: errors, alpha=[1, 2]))
    assert verdict.checks[2].finding.startswith("It is 25.5% below (95% interval 24.8 to 26.1)")
    assert "25.5% below" in verdict.summary


def test_the_cells_won_and_tied_add_up():
    def errors(alpha, log10_ratio):
        return {ROBUST: 10, GAUSSIAN: 10.2 if alpha == 2 else 30}

    verdict = winners.judge(table(errors, alpha=winners.ALPHAS, log10_ratio=winners.LOG10_RATIOS))
    assert verdict.glance.values == {"Robust": 48, "Gaussian": 0, "Standard": 0, "Tie": 6}
    assert "robust wins 48, Gaussian 0 and standard 0, with a tie in 6" in verdict.summary
