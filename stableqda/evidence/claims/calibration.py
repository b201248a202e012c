"""Do the stated probabilities come true as often as they say?"""

from dataclasses import replace

import pandas as pd

from stableqda.core.metrics.ranking import reliability, row_losses
from stableqda.core.posteriors import posterior
from stableqda.evidence.experiment import GENERATOR, PosterClaim, seed_rounds
from stableqda.evidence.generator import describe
from stableqda.evidence.methods import BAYES, EXACT, GAUSSIAN, METHODS, RULE, scores_on_sample
from stableqda.evidence.settings import Settings
from stableqda.evidence.summary import by_method, interval, intervals, with_interval
from stableqda.evidence.verdicts import Check, Glance, Verdict, holds_if

BINS = 10
SLACK = 2.0  # points of calibration error, beyond what sampling gives the true probabilities
RECALIBRATED = "Stable-QDA, recalibrated"
_FITTED = {**METHODS, RECALIBRATED: replace(METHODS[RULE], calibrate=True)}


def trial(settings: Settings, seed: int) -> list[dict]:
    """A row for each method and bin. The last two columns are the method's, over all bins."""
    scores, codes = scores_on_sample(settings, seed, _FITTED)
    rows = []
    for name, each in scores.items():
        bins = reliability(codes == 1, posterior(each)[:, 1], BINS)
        overall = {
            "calibration_error": 100 * bins.calibration_error,
            "log_loss": row_losses(each, codes).mean(),
        }
        for stated, observed, count in zip(*bins, strict=True):
            position = {"seed": seed, "method": name, "bin": min(int(stated * BINS), BINS - 1)}
            shares = {"stated": 100 * stated, "observed": 100 * observed, "rows": count}
            rows.append(position | shares | overall)
    return rows


def reliability_curves(results: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each method, the true share with its interval, by the bins' mean stated probability."""
    curves = {}
    for name, rows in results.set_index(["bin", "seed"]).sort_index().groupby("method"):
        stated = rows["stated"].groupby("bin").mean()
        curves[str(name)] = intervals(rows["observed"]).set_axis(stated)
    return curves


def per_seed(results: pd.DataFrame, value: str) -> pd.DataFrame:
    return by_method(results.drop_duplicates(["seed", "method"]), value=value)


def judge(results: pd.DataFrame) -> Verdict:
    errors = per_seed(results, "calibration_error")
    mean = errors.mean()
    checks = (
        Check(
            f"By the poster's rule, Stable-QDA's calibration error is within {SLACK:g} points of "
            "that of the true probabilities.",
            f"It is {with_interval(errors[RULE])}, against {mean[BAYES]:.1f}.",
            holds_if(mean[RULE] - mean[BAYES] <= SLACK),
        ),
        Check(
            "It is clearly lower than Gaussian QDA's.",
            f"Gaussian QDA's is {with_interval(errors[GAUSSIAN])}.",
            holds_if(interval(errors[GAUSSIAN] - errors[RULE]).low > 0),
        ),
    )
    remark = (
        f"Recalibrated on its training rows, Stable-QDA's is {mean[RECALIBRATED]:.1f} points. The "
        f"exact likelihood's is {mean[EXACT]:.1f} with no such step."
    )
    summary = (
        f"Stable-QDA's probabilities are off by {mean[RULE]:.1f} points, and Gaussian QDA's by "
        f"{mean[GAUSSIAN]:.1f}."
    )
    shown = {"Gaussian QDA": GAUSSIAN, "Stable-QDA": RULE, "Exact likelihood": EXACT}
    glance = Glance("points off", {label: mean[name] for label, name in shown.items()})
    return Verdict(checks, summary, remark, glance)


CLAIM = PosterClaim(
    key="calibration",
    title="Calibration",
    says=(
        "The softmax of Stable-QDA's scores gives calibrated probabilities: of the rows to which "
        "it gives 80%, about 80% belong to that class."
    ),
    method=lambda settings: (
        f"Test rows go into {BINS} bins by their stated probability of the wider class. The "
        "calibration error is the mean gap, over rows, between a bin's stated and true share."
    ),
    data=describe,
    rounds=lambda settings: seed_rounds(trial, settings),
    judge=judge,
    adjustable=("alpha", "log10_ratio", "rows", *GENERATOR),
)
