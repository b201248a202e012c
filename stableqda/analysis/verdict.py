"""What a comparison supports, in plain words."""

from dataclasses import dataclass

import numpy as np

from stableqda.analysis.comparison import Comparison
from stableqda.analysis.diagnosis import Diagnosis
from stableqda.analysis.entries import BOOSTING, LOGISTIC, RECOMMENDED, RULE_PAIR
from stableqda.analysis.intervals import Difference, Measure, paired_interval, simultaneous_critical
from stableqda.analysis.measures import METRICS, RANKING_METRICS, Result
from stableqda.errors import InputError
from stableqda.tables.phrases import counted

FEWEST_TO_RANK = 10  # held-out rows of the class of interest, below which an area decides nothing


@dataclass(frozen=True)
class Conclusion:
    """`gaps[metric][name]` is that model minus the best; `tied` may each be as good as the best.

    The intervals hold for all pairs of models at once, so picking the best does not flatter it.
    `intervals` has each model's own score by the deciding `metric`, and `blind` that of ignoring
    the features. `sentence` is the whole answer in short.
    """

    metric: str
    best: str
    tied: list[str]
    gaps: dict[str, dict[str, Difference]]
    headline: str
    certainty: str
    advice: str
    rule: str
    rule_agrees: bool | None
    sentence: str
    intervals: dict[str, Difference]
    blind: Difference

    def standing(self, name: str) -> str:
        if name == self.best:
            return "best"
        if name in self.tied:
            return "within chance"
        return "behind" if self.gaps[self.metric][name].value else "same as best"


def judge(comparison: Comparison, diagnosis: Diagnosis | None = None) -> Conclusion:
    """The verdict on the models that have finished so far."""
    ranking, key = comparison.ranking(), comparison.metric
    results, metric = comparison.results, METRICS[key]
    if not ranking:
        reason = next(iter(comparison.refusals.values()), "None has finished.")
        raise InputError(f"No model could be fitted. {reason}")
    best, gaps, criticals = ranking[0], {}, {}
    for each in METRICS:
        measures = {name: results[name].measures[each] for name in ranking}
        criticals[each] = simultaneous_critical(list(measures.values()))
        gaps[each] = {
            name: paired_interval(measure, measures[best], criticals[each])
            for name, measure in measures.items()
        }
    too_few = _has_too_few(comparison)
    rivals = [name for name in ranking[1:] if not _same_fit(results[name], results[best])]
    tied = [name for name in rivals if too_few or not gaps[key][name].is_clear]

    value = f"the {metric.best} {metric.phrase}, {metric.show(results[best].measures[key].value)}"
    headline = f"No clear winner. {best} has {value}" if tied else f"{best} wins, with {value}"
    certainty = _certainty(key, rivals, tied, gaps[key])
    if too_few:
        certainty = "The class of interest has too few held-out rows to tell any models apart."
    rule, agrees = "", None
    if diagnosis is not None:
        rule, agrees = _rule(comparison, diagnosis.rule.estimator, best, criticals[key], too_few)
    blind = comparison.marker().blind().measures[key]
    informative = _beats_guessing(comparison, best, criticals[key])
    return Conclusion(
        key,
        best,
        tied,
        gaps,
        headline + ".",
        certainty,
        _advice(metric.show(blind.value), informative, best, tied),
        rule,
        agrees,
        _sentence(comparison, ranking, tied, gaps[key], informative),
        {name: comparison.interval(name) for name in ranking},
        comparison.marker().interval(key, blind),
    )


def _has_too_few(comparison: Comparison) -> bool:
    return comparison.metric in RANKING_METRICS and comparison.marker().truth.sum() < FEWEST_TO_RANK


def _beats_guessing(comparison: Comparison, best: str, critical: float) -> bool:
    """Given the classes' sizes guessing has no luck in it, so pairing may only add noise.

    The model's own interval must leave guessing out too, as a few lucky rows' would not.
    """
    key, own = comparison.metric, comparison.interval(best)
    score, blind = comparison.results[best].measures[key], comparison.marker().blind().measures[key]
    known = Measure(blind.value, 0 * blind.parts)
    paired, alone = (paired_interval(score, each, critical) for each in (blind, known))
    is_clear = paired.is_clear or (alone.is_clear and not own.low <= blind.value <= own.high)
    return is_clear and METRICS[key].sign * paired.value > 0


def _sentence(
    comparison: Comparison,
    ranking: list[str],
    tied: list[str],
    gaps: dict[str, Difference],
    informative: bool,
) -> str:
    """Whether the classes can be told apart, by which model, and how far boosting is ahead."""
    key, metric, best = comparison.metric, METRICS[comparison.metric], ranking[0]
    score = metric.show(comparison.results[best].measures[key].value)
    blind = metric.show(comparison.marker().blind().measures[key].value)
    figures = (
        f"the {metric.best} {metric.phrase}, {score} against {blind} for ignoring the features"
    )
    if _has_too_few(comparison):
        rows = counted(int(comparison.marker().truth.sum()), "held-out row")
        return f"{best} has {figures}, but that rests on only {rows} of the class of interest."
    if not informative:
        return f"No model clearly tells the classes apart: {best} has {figures}."
    ours = next((name for name in ranking if name not in (BOOSTING, LOGISTIC)), None)
    if best == BOOSTING and ours and gaps[ours].value:
        if ours in tied:
            lead = metric.show_gap(abs(gaps[ours].value), "") + metric.unit
            return f"{best} has {figures}, but its lead of {lead} over {ours} is within chance."
        return (
            f"{best} wins with {figures}, and beats the best discriminant model, {ours}, by "
            f"{_margin(key, gaps[ours])}."
        )
    if twins := [name for name in ranking[1:] if not gaps[name].value]:
        same = f"has {twins[0]}" if len(twins) == 1 else f"have {len(twins)} other models"
        return f"{best} has {figures}, and so {same}."
    if not tied:
        return f"{best} wins with {figures}."
    others = f"{tied[0]} is" if len(tied) == 1 else f"{len(tied)} other models are"
    return f"{best} has {figures}, and {others} within chance of it."


def _same_fit(first: Result, second: Result) -> bool:
    """As when `rule` or `auto` chose the estimator of another row in every fold."""
    return np.array_equal(first.predictions.odds, second.predictions.odds)


def _margin(key: str, gap: Difference) -> str:
    """How far a model is behind the best."""
    metric = METRICS[key]
    size, *ends = (-metric.sign * each for each in gap)
    low, high = (metric.show_gap(end, "") for end in sorted(ends))
    return f"{metric.show_gap(size, '')}{metric.unit} (95% interval {low} to {high})"


def _certainty(key: str, rivals: list[str], tied: list[str], gaps: dict[str, Difference]) -> str:
    if not rivals:
        return "No different model has been fitted to compare it with."
    if not tied:
        text = f"It leads the next model, {rivals[0]}, by {_margin(key, gaps[rivals[0]])}."
    elif len(tied) == 1:
        text = f"{tied[0]} is within chance of it."
    elif tied == rivals:
        text = "Every other model is within chance of it."
    else:
        text = f"{len(tied)} of the {len(rivals)} other models are within chance of it."
    if "QDA" in rivals and (tied or rivals[0] != "QDA"):
        verb = "is not clearly ahead of" if "QDA" in tied else "beats"
        text += f" It {verb} Gaussian QDA: the lead is {_margin(key, gaps['QDA'])}."
    return text


def _advice(blind: str, informative: bool, best: str, tied: list[str]) -> str:
    """The baseline that a reader must not forget, and what to take when the lead is unclear."""
    text = f"Ignoring the features would score {blind}"
    if not informative:
        return f"{text}, and no model is clearly better than that."
    if tied and RECOMMENDED in (best, *tied):
        return f"{text}. Recommended is the safe choice: its score includes the cost of choosing."
    return f"{text}."


def _rule(
    comparison: Comparison, estimator: str, best: str, critical: float, too_few: bool
) -> tuple[str, bool | None]:
    """The rule chooses between two estimators, so it is judged on that choice."""
    key, results = comparison.metric, comparison.results
    other = "standard" if estimator == "robust" else "robust"
    pick, rival = RULE_PAIR[estimator], RULE_PAIR[other]
    text = f"The poster's rule picks {pick}"
    if pick not in results or rival not in results:
        waiting = {pick, rival} & set(comparison.pending)
        return f"{text}; that {'is still being' if waiting else 'could not be'} checked.", None
    metric = METRICS[key]
    picked, passed = results[pick].measures[key], results[rival].measures[key]
    gap = paired_interval(picked, passed, critical)
    figures = f"{metric.show(picked.value)} against {metric.show(passed.value)} for {other}"
    agrees = metric.sign * gap.value > 0 if gap.is_clear and not too_few else None
    outcome = {
        True: "and the measurement agrees",
        False: "but the measurement disagrees",
        None: "and the measurement cannot tell the two apart",
    }[agrees]
    winner = "Its pick is also the measured best."
    if metric.sign * (picked.value - results[best].measures[key].value) < 0:
        winner = f"The measured best, {best}, differs from its pick."
    return f"{text}, {outcome} ({figures}). {winner}", agrees
