"""Error on clean test rows, as more and more training rows are replaced by outliers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stableqda.evidence.experiment import GENERATOR, PosterClaim, Replicate, seed_rounds
from stableqda.evidence.generator import describe, describe_outliers
from stableqda.evidence.methods import (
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
from stableqda.evidence.summary import by_method, interval, with_interval
from stableqda.evidence.verdicts import UNTESTED, Check, Glance, Verdict, holds_if, size_outcome

QUOTED_LOSS = 17.4
BARELY = 2.0  # points
STEPS = 5


def trial(settings: Settings, seed: int, share: float) -> list[dict]:
    scored = scores_on_sample(replace(settings, contamination=share), seed, METHODS)
    return error_rows(*scored, seed=seed, contamination=round(100 * share, 6))


def rounds(settings: Settings) -> list[list[Replicate]]:
    shares = np.unique(np.linspace(0, settings.contamination, STEPS))
    return seed_rounds(trial, settings, tuple(shares.tolist()))


def judge(results: pd.DataFrame) -> Verdict:
    most = results["contamination"].max()
    clean, spoilt = (by_method(results[results["contamination"] == each]) for each in (0, most))
    loss = spoilt - clean
    if not loss.any(axis=None):
        why = "No training row is replaced. Raise the share contaminated."
        return Verdict((Check("Some training rows are outliers.", why, UNTESTED),), why, "")
    checks = (
        Check(
            f"At {most:g}% contamination, Gaussian QDA loses about {QUOTED_LOSS:g} points or more.",
            f"Its error changes by {with_interval(loss[GAUSSIAN])}.",
            size_outcome(interval(loss[GAUSSIAN]), QUOTED_LOSS),
        ),
        Check(
            f"Stable-QDA, by the poster's rule, loses at most {BARELY:g} points.",
            f"Its error changes by {with_interval(loss[RULE])}.",
            holds_if(loss[RULE].mean() <= BARELY),
        ),
    )
    standard, robust, exact = (
        f"from {clean[name].mean():.1f}% to {spoilt[name].mean():.1f}%"
        for name in (STANDARD, ROBUST, EXACT)
    )
    remark = (
        f"Stable-QDA's error goes {standard} with standard estimators, and {robust} with robust "
        f"ones. The exact likelihood's goes {exact}."
    )
    summary = (
        f"Gaussian QDA's error changes by {loss[GAUSSIAN].mean():+.1f} points, and Stable-QDA's by "
        f"{loss[RULE].mean():+.1f}."
    )
    shown = {"Gaussian QDA": GAUSSIAN, "Stable-QDA": RULE, "Exact likelihood": EXACT}
    glance = Glance("points lost", {label: loss[name].mean() for label, name in shown.items()})
    return Verdict(checks, summary, remark, glance)


CLAIM = PosterClaim(
    key="contamination",
    title="Contamination",
    says=(
        "With a fifth of the training rows contaminated, at a tail index of 1.8, Gaussian QDA "
        f"loses {QUOTED_LOSS:g} points of accuracy while Stable-QDA hardly changes."
    ),
    method=lambda settings: (
        f"Up to {settings.contamination:.0%} of each class's training rows are replaced by "
        f"{describe_outliers(settings)}. The poster does not say what its outliers are."
    ),
    data=describe,
    rounds=rounds,
    judge=judge,
    adjustable=("contamination", "outliers", "reach", "alpha", "log10_ratio", "rows", *GENERATOR),
    defaults=Settings(alpha=1.8, contamination=0.2),
)
