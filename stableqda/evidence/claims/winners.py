"""Which method wins, over tail index and determinant ratio."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from stableqda.core.estimation.rule import read_rule
from stableqda.evidence.experiment import GENERATOR, PosterClaim, seed_rounds
from stableqda.evidence.generator import describe
from stableqda.evidence.methods import (
    BAYES,
    EXACT,
    GAUSSIAN,
    METHODS,
    ROBUST,
    RULE,
    STANDARD,
    error_rows,
    scores_on_sample,
)
from stableqda.evidence.settings import Settings
from stableqda.evidence.summary import above_or_below, by_method, intervals
from stableqda.evidence.verdicts import TIE, Glance, Verdict, check_cases

ALPHAS = (1.0, 1.2, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2.0)
# Inside each column of the poster's table, with a second ratio in the two outer ones.
LOG10_RATIOS = (0.0, 0.5, 1.5, 2.5, 3.5, 5.0)
CONTENDERS = [GAUSSIAN, STANDARD, ROBUST]


def trial(settings: Settings, seed: int, alpha: float, log10_ratio: float) -> list[dict]:
    cell = replace(settings, alpha=alpha, log10_ratio=log10_ratio)
    scored = scores_on_sample(cell, seed, METHODS)
    return error_rows(*scored, seed=seed, alpha=alpha, log10_ratio=log10_ratio)


def leaders(results: pd.DataFrame, contenders: Sequence[str]) -> pd.DataFrame:
    """Each cell's `winner` and `runner_up`, and the lead with its interval."""
    errors = by_method(results, "alpha", "log10_ratio")[list(contenders)]
    cells = errors.groupby(["alpha", "log10_ratio"], sort=False)
    places = cells.transform("mean").to_numpy().argsort(axis=1, kind="stable")[:, :2]
    first, second = np.take_along_axis(errors.to_numpy(), places, axis=1).T
    names = pd.DataFrame(np.array(contenders)[places], errors.index, ["winner", "runner_up"])
    lead = intervals(pd.Series(second - first, errors.index))
    return lead.join(names.groupby(["alpha", "log10_ratio"]).first())


def judge(results: pd.DataFrame) -> Verdict:
    by_seed = by_method(results, "alpha", "log10_ratio")
    errors = by_seed.groupby(["alpha", "log10_ratio"]).mean()
    alpha = errors.index.get_level_values("alpha")
    on_top = errors.le(errors[CONTENDERS].min(axis=1) + TIE, axis=0)
    says_robust = pd.Series(
        [read_rule(*cell).estimator == "robust" for cell in errors.index], errors.index
    )
    picked = errors[ROBUST].where(says_robust, errors[STANDARD])
    pick_is_right = picked <= errors[[STANDARD, ROBUST]].min(axis=1) + TIE
    moderate = (alpha >= 1.5) & (alpha <= 1.8) & ~says_robust
    # One far training row can ruin the standard estimator, and so decide a mean over seeds.
    standard_wins = (by_seed[STANDARD] < by_seed[ROBUST]).groupby(["alpha", "log10_ratio"]).mean()
    checks = (
        check_cases(
            "Below a tail index of 1.5, robust estimators are best.",
            on_top[ROBUST][alpha < 1.5],
            "cells",
        ),
        check_cases(
            "From 1.5 to 1.8, standard is as good as robust or better where the rule picks it.",
            pick_is_right[moderate],
            "cells",
            f"Sample by sample, it is ahead {standard_wins[moderate].mean():.0%} of the time.",
        ),
        check_cases(
            "Above 1.8, Gaussian QDA is as good as any.", on_top[GAUSSIAN][alpha > 1.8], "cells"
        ),
        check_cases("The rule picks the better estimator.", pick_is_right, "cells"),
    )
    excess = errors.sub(errors[BAYES], axis=0).mean()
    remark = (
        f"Over the whole map, Stable-QDA by the rule is {above_or_below(excess[RULE])} the Bayes "
        f"rate, Gaussian QDA {above_or_below(excess[GAUSSIAN])}, and the exact likelihood "
        f"{above_or_below(excess[EXACT])}."
    )
    is_tie = on_top[CONTENDERS].sum(axis=1) > 1
    won = on_top[~is_tie].sum()
    summary = (
        f"Of {len(errors)} cells, robust wins {won[ROBUST]}, Gaussian {won[GAUSSIAN]} and standard "
        f"{won[STANDARD]}, with a tie in {is_tie.sum()}. The rule picks well in "
        f"{pick_is_right.sum()}."
    )
    cells = {"Robust": won[ROBUST], "Gaussian": won[GAUSSIAN], "Standard": won[STANDARD]}
    return Verdict(checks, summary, remark, Glance("cells won", cells | {"Tie": is_tie.sum()}))


CLAIM = PosterClaim(
    key="winners",
    title="What wins where",
    says=(
        "Robust estimators win on heavy tails, standard ones on moderate tails with unequal "
        "scales, and Gaussian QDA is enough on light tails. A small table picks the estimator."
    ),
    method=lambda settings: (
        f"Gaussian QDA and the poster's two Stable-QDAs meet in each of "
        f"{len(ALPHAS) * len(LOG10_RATIOS)} cells. A method within {TIE:g} points of the best "
        "counts as best. The rule is drawn and judged at each cell's true index and ratio."
    ),
    data=lambda settings: describe(settings, ("alpha", "log10_ratio")),
    rounds=lambda settings: seed_rounds(trial, settings, ALPHAS, LOG10_RATIOS),
    judge=judge,
    adjustable=("rows", *GENERATOR),
)
