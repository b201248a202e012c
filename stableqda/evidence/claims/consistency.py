"""Error against the number of training rows, beside the Bayes rate."""

import pandas as pd

from stableqda.core.spec import Spec
from stableqda.evidence.experiment import GENERATOR, PosterClaim, seed_rounds
from stableqda.evidence.generator import describe
from stableqda.evidence.methods import (
    BAYES,
    EXACT,
    GAUSSIAN,
    METHODS,
    POSTER,
    error_rows,
    scores_on_sample,
)
from stableqda.evidence.settings import Settings
from stableqda.evidence.summary import above_or_below, by_method, gap_with_interval, interval
from stableqda.evidence.verdicts import TIE, Check, Glance, Verdict, holds_if

SIZES = (50, 200, 1000, 5000, 25_000)
TRUE_SURROGATE = "Stable-QDA, true parameters"


def trial(settings: Settings, seed: int, rows: int) -> list[dict]:
    known = {TRUE_SURROGATE: Spec("surrogate", settings.alpha)}
    return error_rows(*scores_on_sample(settings, seed, METHODS, known, rows), seed=seed, rows=rows)


def judge(results: pd.DataFrame) -> Verdict:
    most = results["rows"].max()
    errors = by_method(results[results["rows"] == most])
    excess = errors.sub(errors[BAYES], axis=0)
    best = excess[list(POSTER)].mean().idxmin()
    checks = (
        Check(
            f"With {most:,} rows a class, Gaussian QDA is clearly more than {TIE:g} points above "
            "the Bayes rate.",
            f"It is {gap_with_interval(excess[GAUSSIAN])}.",
            holds_if(interval(excess[GAUSSIAN]).low > TIE),
        ),
        Check(
            f"The best of the poster's Stable-QDAs is within {TIE:g} points of it.",
            f"{best} is {gap_with_interval(excess[best])}.",
            holds_if(excess[best].mean() <= TIE),
        ),
    )
    mean = excess.mean()
    remark = (
        f"Given the true parameters, the surrogate is {above_or_below(mean[TRUE_SURROGATE])} the "
        f"Bayes rate. The exact likelihood, fitted, is {above_or_below(mean[EXACT])}."
    )
    summary = (
        f"Gaussian QDA ends {above_or_below(mean[GAUSSIAN])} the Bayes rate, and Stable-QDA "
        f"{above_or_below(mean[best])}."
    )
    shown = {"Gaussian QDA": GAUSSIAN, "Stable-QDA": best, "Exact likelihood": EXACT}
    glance = Glance("points above", {label: mean[name] for label, name in shown.items()})
    return Verdict(checks, summary, remark, glance)


CLAIM = PosterClaim(
    key="consistency",
    title="More data",
    says=(
        "However many rows it sees, Gaussian QDA stays above the lowest possible error on heavy "
        "tails. Stable-QDA converges to it, for any tail index above 1."
    ),
    method=lambda settings: (
        f"Each method is trained on {SIZES[0]} to {SIZES[-1]:,} rows a class. No experiment can "
        "prove a limit, but a curve that levels off above the Bayes rate speaks against one."
    ),
    data=lambda settings: describe(settings, ("rows",)),
    rounds=lambda settings: seed_rounds(trial, settings, SIZES),
    judge=judge,
    adjustable=("alpha", "log10_ratio", *GENERATOR),
)
