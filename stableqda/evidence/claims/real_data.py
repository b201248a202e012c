"""Five-fold cross-validation on real tables, against Gaussian QDA."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stableqda.analysis import Entry, Plan, compare
from stableqda.analysis.entries import LOGISTIC
from stableqda.analysis.intervals import paired_interval
from stableqda.analysis.measures import METRICS
from stableqda.bundled import BUNDLED, load_bundled
from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError
from stableqda.evidence.experiment import PosterClaim, Replicate
from stableqda.evidence.methods import EXACT, GAUSSIAN, METHODS, ROBUST, STANDARD
from stableqda.evidence.settings import Settings
from stableqda.evidence.verdicts import Glance, Verdict, check_cases
from stableqda.tables import Table
from stableqda.tables.dataset import Dataset, prepare, suggest
from stableqda.tables.holding_out import ways_to_hold_out

OF_THE_POSTERS_FIELDS = ("magic", "weekly", "nyse", "kdd")
OTHERS = ("ionosphere", "vowel", "iris", "wine", "breast_cancer")
JUDGED_METRICS = ("error", "pr_auc", "tail_recall")
QUOTED_REDUCTION = 15
STAND_IN = "Gaussian, standard"
AUTO = "Stable-QDA, automatic"
_SCORING = {
    "own": "Elsewhere a speaker's rows, copies and alike neighbours stay in one fold. MAGIC's "
    "makers call accuracy meaningless, so its error is 1 − ROC-AUC.",
    "shuffled": "Other rows are shuffled, which flatters the scores where rows belong together.",
}
ENTRIES = (
    *(Entry(name, METHODS[name]) for name in (GAUSSIAN, STANDARD, ROBUST, EXACT)),
    Entry(AUTO, Spec("surrogate", 1.5, "auto")),
    Entry(STAND_IN, Spec(estimator="standard")),
    Entry(LOGISTIC, "logistic"),
)


def compare_on(
    name: str,
    data: Dataset,
    plan: Plan,
    entries: tuple[Entry, ...] = ENTRIES,
    error_is: str = "error",
) -> list[dict]:
    """A row for each metric and method, in percent, with its `gain` over the Gaussian baseline.

    The gain's 95% interval is paired over the held-out rows, or their groups. PR-AUC is of the
    rarest class. If `error_is` a ranking measure, the error is what that lacks of 100%.
    """
    labels = pd.Index(data.classes)[data.codes]
    groups = np.arange(len(labels)) if data.groups is None else data.groups
    # The poster's estimators are on trial, so none may fall back to another.
    comparison = compare(data.X, labels, entries, replace(plan, safeguards=False), groups=groups)
    results = comparison.results
    baseline = GAUSSIAN if GAUSSIAN in results else STAND_IN
    for needed in {baseline, STANDARD, ROBUST} - set(results):
        raise InputError(f"{needed} cannot be fitted to {name}. {comparison.refusals[needed]}")
    rule = TrainingSet(LabelledRows.of(data.X, labels, data.features)).rule()
    about = {
        "error_is": "" if error_is == "error" else f"1 − {METRICS[error_is].name}",
        "baseline": baseline,
        "why_stand_in": comparison.refusals.get(GAUSSIAN, ""),
        "tail_index": rule.alpha,
        "log10_ratio": rule.log10_ratio,
        "rule_picks": ROBUST if rule.estimator == "robust" else STANDARD,
    }
    rows = []
    for metric in JUDGED_METRICS:
        key = error_is if metric == "error" else metric
        reference = results[baseline].measures[key]
        for method in (entry.name for entry in entries if entry.name in results):
            measure = results[method].measures[key]
            gap = paired_interval(measure, reference)
            low, gain, high = sorted(100 * METRICS[key].sign * each for each in gap)
            value = measure.value if key == metric else 1 - measure.value
            figures = {"value": 100 * value, "gain": gain, "low": low, "high": high}
            rows.append({"data_set": name, "metric": metric, "method": method, **figures, **about})
    return rows


def bundled_keys(settings: Settings) -> list[str]:
    everything = settings.sets == "all"
    return [*OF_THE_POSTERS_FIELDS, *(OTHERS if everything else ())]


def measurements_of(table: Table, label: str, grouped: bool = True) -> Dataset:
    """A table's columns of numbers, as the poster uses, in the groups that Your data would find."""
    choice = suggest(table, label)
    data = prepare(table, label, choice.measurements)
    return (
        replace(data, groups=ways_to_hold_out(table, choice, data)[0].groups) if grouped else data
    )


def trial(key: str, seed: int, scoring: str) -> list[dict]:
    about, own = BUNDLED[key], scoring == "own"
    data = measurements_of(load_bundled(key), about.label, own and not about.time_ordered)
    plan = Plan(time_ordered=about.time_ordered, seed=seed)
    return compare_on(about.title, data, plan, error_is=(own and about.measure) or "error")


def posters_best(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """For each set, the row of whichever of the poster's two estimators has the lower error."""
    errors = results[(results["metric"] == "error") & results["method"].isin([STANDARD, ROBUST])]
    best = errors.loc[errors.groupby("data_set", sort=False)["value"].idxmin()]
    return best[["data_set", "method"]].merge(results[results["metric"] == metric])


def judge(results: pd.DataFrame) -> Verdict:
    error, pr_auc, tail = (posters_best(results, metric) for metric in JUDGED_METRICS)
    reduction = (100 * error["gain"] / (error["value"] + error["gain"])).fillna(0)
    all_errors = results[results["metric"] == "error"]
    picked = all_errors[all_errors["method"] == all_errors["rule_picks"]]
    pick_is_right = picked["value"].to_numpy() <= error["value"].to_numpy()
    checks = (
        check_cases(
            f"The error is clearly lower than Gaussian QDA's, by {QUOTED_REDUCTION}% or more.",
            (reduction >= QUOTED_REDUCTION) & (error["low"] > 0),
            "sets",
            f"The error changes by {-reduction.max():+.0f}% to {-reduction.min():+.0f}%.",
        ),
        check_cases("PR-AUC is higher.", pr_auc["gain"] > 0, "sets"),
        check_cases("Tail recall, as a mean over classes, is higher.", tail["gain"] > 0, "sets"),
        check_cases(
            "The rule picks the estimator with the lower error.",
            pick_is_right,
            "sets",
        ),
    )
    logistic = all_errors[all_errors["method"] == LOGISTIC].merge(error, on="data_set")
    ahead = (logistic["value_x"] < logistic["value_y"]).sum()
    remark = (
        f"Logistic regression has a lower error than the poster's better estimator on {ahead} of "
        f"{len(logistic)} sets."
    )
    if stood_in := (error["baseline"] == STAND_IN).sum():
        remark += (
            f" On {stood_in} of them Gaussian QDA cannot be fitted, so the Gaussian likelihood "
            "with the standard estimator stands in."
        )
    better, worse = (error["low"] > 0).sum(), (error["high"] < 0).sum()
    summary = (
        f"Clearly better than Gaussian QDA on {better} of {len(error)} sets, and clearly worse on "
        f"{worse}. The rule picks well on {pick_is_right.sum()}."
    )
    counts = {"Better": better, "Unclear": len(error) - better - worse, "Worse": worse}
    return Verdict(checks, summary, remark, Glance("of the sets", counts))


CLAIM = PosterClaim(
    key="real-data",
    title="Real data",
    says=(
        f"On four real sets Stable-QDA makes {QUOTED_REDUCTION} to 53% fewer errors than Gaussian "
        "QDA, with better PR-AUC and tail recall, and the rule picks the winner every time."
    ),
    method=lambda settings: (
        f"Five folds on {len(bundled_keys(settings))} bundled sets, which are not the poster's "
        f"own. Time series are held out in time order. {_SCORING[settings.scoring]} The first "
        "three tests give Stable-QDA whichever of its two estimators turns out to have the lower "
        "error. PR-AUC is that of the rarest class."
    ),
    data=lambda settings: " ".join(
        f"{each.title}: {each.creators}."
        for each in map(BUNDLED.__getitem__, bundled_keys(settings))
    ),
    rounds=lambda settings: [
        [Replicate(trial, (key, settings.first_seed, settings.scoring))]
        for key in bundled_keys(settings)
    ],
    judge=judge,
    adjustable=("sets", "scoring", "first_seed"),
)
