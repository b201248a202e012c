"""Starting from Gaussian QDA, does it gain more to change the likelihood or the estimator?"""

from dataclasses import replace

import pandas as pd

from stableqda.core.spec import Spec
from stableqda.evidence.experiment import GENERATOR, PosterClaim, seed_rounds
from stableqda.evidence.generator import describe
from stableqda.evidence.methods import (
    EXACT,
    GAUSSIAN,
    METHODS,
    ROBUST,
    STANDARD,
    error_rows,
    scores_on_sample,
)
from stableqda.evidence.settings import Settings
from stableqda.evidence.summary import by_method, gains_or_loses, intervals
from stableqda.evidence.verdicts import Glance, Verdict, check_cases

ALPHAS = (1.0, 1.2, 1.4, 1.5, 1.6, 1.7, 1.8)
GAUSSIAN_ROBUST = "Gaussian, robust"
_FITTED = {
    GAUSSIAN: METHODS[GAUSSIAN],
    GAUSSIAN_ROBUST: Spec(estimator="robust"),
    **{name: METHODS[name] for name in (STANDARD, ROBUST, EXACT)},
}


def trial(settings: Settings, seed: int, alpha: float) -> list[dict]:
    scored = scores_on_sample(replace(settings, alpha=alpha), seed, _FITTED)
    return error_rows(*scored, seed=seed, alpha=alpha)


def judge(results: pd.DataFrame) -> Verdict:
    errors = by_method(results, "alpha")
    gains = errors.rsub(errors[GAUSSIAN], axis=0)
    mean = gains.mean()
    checks = (
        check_cases(
            "Changing the likelihood clearly lowers the error.",
            intervals(gains[STANDARD])["low"] > 0,
            "tail indices",
            f"On average it {gains_or_loses(mean[STANDARD])}.",
        ),
        check_cases(
            "It gains more than changing the estimator does.",
            intervals(gains[STANDARD] - gains[GAUSSIAN_ROBUST])["value"] > 0,
            "tail indices",
            f"On average the estimator {gains_or_loses(mean[GAUSSIAN_ROBUST])}.",
        ),
    )
    remark = (
        f"Changing both {gains_or_loses(mean[ROBUST])}, and the exact likelihood with its own "
        f"estimator {gains_or_loses(mean[EXACT])}."
    )
    summary = (
        f"The likelihood alone {gains_or_loses(mean[STANDARD])}, and the estimator alone "
        f"{gains_or_loses(mean[GAUSSIAN_ROBUST])}."
    )
    shown = {"Likelihood": STANDARD, "Estimator": GAUSSIAN_ROBUST, "Both": ROBUST}
    glance = Glance("points gained", {label: mean[name] for label, name in shown.items()})
    return Verdict(checks, summary, remark, glance)


CLAIM = PosterClaim(
    key="likelihood",
    title="Likelihood first",
    says=(
        "On heavy tails, most of the gain over Gaussian QDA comes from a stable likelihood with "
        "ordinary estimators, and less from robust estimators under a Gaussian one."
    ),
    method=lambda settings: (
        "From Gaussian QDA we change the likelihood (Stable-QDA, standard), the estimator "
        "(Gaussian, robust), or both (Stable-QDA, robust), at the tail indices that the poster "
        "calls heavy or moderate."
    ),
    data=lambda settings: describe(settings, ("alpha",)),
    rounds=lambda settings: seed_rounds(trial, settings, ALPHAS),
    judge=judge,
    adjustable=("log10_ratio", "rows", *GENERATOR),
)
