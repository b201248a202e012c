"""A model's tail index fixed at 1.5, against the true, the fitted and the per-class one."""

from dataclasses import replace

import pandas as pd

from stableqda.evidence.experiment import GENERATOR, PosterClaim, seed_rounds
from stableqda.evidence.generator import describe
from stableqda.evidence.methods import EXACT, GAUSSIAN, METHODS, RULE, error_rows, scores_on_sample
from stableqda.evidence.settings import Settings
from stableqda.evidence.summary import (
    above_or_below,
    by_method,
    gap_with_interval,
    interval,
    intervals,
)
from stableqda.evidence.verdicts import Check, Glance, Verdict, check_cases, size_outcome

ALPHAS = (1.0, 1.2, 1.4, 1.6, 1.8, 2.0)
QUOTED_GAP, QUOTED_GAIN = 0.1, 15.3
FIXED = "Stable-QDA, index 1.5"
TRUE = "Stable-QDA, true index"
FITTED = "Stable-QDA, fitted index"
PER_CLASS = "Stable-QDA, index per class"
EXACT_FIXED = "Exact likelihood, index 1.5"


def trial(settings: Settings, seed: int, alpha: float) -> list[dict]:
    indices: dict[str, float | str] = {
        FIXED: 1.5,
        TRUE: alpha,
        FITTED: "fit",
        PER_CLASS: "per-class",
    }
    fitted = {
        GAUSSIAN: METHODS[GAUSSIAN],
        **{name: replace(METHODS[RULE], alpha=index) for name, index in indices.items()},
        EXACT: METHODS[EXACT],
        EXACT_FIXED: replace(METHODS[EXACT], alpha=1.5),
    }
    scored = scores_on_sample(replace(settings, alpha=alpha), seed, fitted)
    return error_rows(*scored, seed=seed, alpha=alpha)


def judge(results: pd.DataFrame) -> Verdict:
    errors = by_method(results, "alpha")
    cost = intervals(errors[FIXED] - errors[TRUE])["value"]
    worst = max(cost.max(), 0)
    helps = [intervals(errors[FIXED] - errors[name])["low"] > 0 for name in (FITTED, PER_CLASS)]
    accuracy = 100 - errors.groupby("seed").mean()
    points = accuracy[FIXED] - accuracy[GAUSSIAN]
    # The poster does not say whether its figure is relative or in points. Relative is kinder.
    relative = 100 * points / accuracy[GAUSSIAN]
    checks = (
        check_cases(
            f"A fixed 1.5 costs at most {QUOTED_GAP:g} points against the true index.",
            cost <= QUOTED_GAP,
            "tail indices",
            f"The largest cost is {worst:.2f} points.",
        ),
        check_cases(
            "Fitting the index, once or per class, brings no clear gain.",
            ~(helps[0] | helps[1]),
            "tail indices",
        ),
        Check(
            f"Mean accuracy is above Gaussian QDA's by about {QUOTED_GAIN:g}% or more.",
            f"It is {gap_with_interval(relative, '%')}, or {above_or_below(points.mean())}.",
            size_outcome(interval(relative), QUOTED_GAIN),
        ),
    )
    exact_cost = intervals(errors[EXACT_FIXED] - errors[EXACT])["value"].clip(lower=0)
    remark = (
        f"Under the exact likelihood, a fixed 1.5 costs up to {exact_cost.max():.2f} points "
        f"against a fitted index, most at a true index of {exact_cost.idxmax():g}."
    )
    summary = (
        f"Fixing the index costs up to {worst:.2f} points. Accuracy is "
        f"{above_or_below(relative.mean(), '%')} Gaussian QDA's."
    )
    shown = {"Gaussian QDA": GAUSSIAN, "Index of 1.5": FIXED, "True index": TRUE}
    glance = Glance("% error", {label: errors[name].mean() for label, name in shown.items()})
    return Verdict(checks, summary, remark, glance)


CLAIM = PosterClaim(
    key="fixed-alpha",
    title="No tuning",
    says=(
        f"A tail index fixed at 1.5 does as well as the true one, to {QUOTED_GAP:g}%, and on "
        f"average {QUOTED_GAIN:g}% better than Gaussian QDA. An index per class never helps."
    ),
    method=lambda settings: (
        "The poster's Stable-QDA, with the estimator that its rule picks, gets a fixed, the true, "
        "a fitted and a per-class tail index, on data whose true index runs from 1 to 2."
    ),
    data=lambda settings: describe(settings, ("alpha",)),
    rounds=lambda settings: seed_rounds(trial, settings, ALPHAS),
    judge=judge,
    adjustable=("log10_ratio", "rows", *GENERATOR),
)
