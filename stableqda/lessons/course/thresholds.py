"""Thresholds: the boundary, the confusion matrix and the ROC curve move together."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from stableqda.core.arrays import Ints
from stableqda.core.posteriors import posterior
from stableqda.lessons import credit, knobs
from stableqda.lessons import readings as read
from stableqda.lessons.cuts import Ranked, confusion_table, roc_plot
from stableqda.lessons.readings import B
from stableqda.lessons.results import Plane
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step, StepScene
from stableqda.live import Settings
from stableqda.live.charts import Chart
from stableqda.live.plane.conics import gaussian_log_odds
from stableqda.live.plane.shapes import ClassShape

_THRESHOLD = knobs.slider("threshold", "Threshold", 0.01, 0.99, 0.01, 0.5, "%")
_STOPS = knobs.stops(_THRESHOLD)
_CREDIT = Plane(credit.DATA_SET, "balance", "income")
_RULE = r"$\hat Y = {0}$ if $\Pr(Y = {0} \mid x) > t$"


def _priors_for(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """B's posterior passes t just where B wins under priors weighted by t and 1 − t."""
    sizes, threshold = [shape.size for shape in settings.classes], values["threshold"]
    weights = np.array([threshold, 1 - threshold]) * sizes / sum(sizes)
    return replace(settings, priors="chosen", chosen_priors=tuple(weights))


def _ranked(scene: StepScene) -> Ranked:
    model, (X, codes) = read.model(scene, "lda"), scene.trial.held_out
    scores = model.scores(X) + np.log(scene.trial.shares / model.priors)
    return Ranked(codes == B, posterior(scores)[:, B])


def _counts(scene: StepScene) -> Ints:
    return (_ranked(scene) if scene.generated else credit.ranked()).counts(scene.knobs["threshold"])


def _rates(scene: StepScene) -> list[Row]:
    (cleared, missed), (false_alarms, found) = counts = _counts(scene)
    shares = {
        "Sensitivity": (found, found + missed),
        "False alarms": (false_alarms, false_alarms + cleared),
        "Error": (missed + false_alarms, counts.sum()),
    }
    return [(f"{name}: {n:,} ÷ {of:,}", f"{n / of:.2%}") for name, (n, of) in shares.items()]


def _generated_chart(scene: StepScene) -> Chart:
    ranked, threshold = _ranked(scene), scene.knobs["threshold"]
    table = confusion_table(ranked.counts(threshold), "AB", "")
    return Chart("On the held-out rows", [roc_plot(ranked, threshold, _STOPS), table])


def _credit_chart(scene: StepScene) -> Chart:
    ranked, threshold = credit.ranked(), scene.knobs["threshold"]
    table = confusion_table(ranked.counts(threshold), ("No", "Yes"), "")
    parts = (credit.posterior_plot(threshold, _STOPS), roc_plot(ranked, threshold, _STOPS), table)
    return Chart(f"Will they default? LDA on its {len(ranked.truth):,} training rows", parts, 2)


def _trade_off_chart(scene: StepScene) -> Chart:
    plot = credit.trade_off_plot(scene.knobs["threshold"], _STOPS)
    return Chart("The two kinds of error on the Default data", [plot])


def _cost(scene: StepScene) -> int:
    (_, missed), (false_alarms, _) = _counts(scene)
    return int(scene.knobs["miss_cost"] * missed + false_alarms)


def _cost_rows(scene: StepScene) -> list[Row]:
    (_, missed), (false_alarms, _) = _counts(scene)
    cost = scene.knobs["miss_cost"]
    return [
        (f"1 ÷ (1 + {cost:g})", f"{1 / (1 + cost):.0%}"),
        (f"Your cost: {cost:g} × {missed:,} + {false_alarms:,}", f"{_cost(scene):,}"),
    ]


def _slides_towards_a(look: Look) -> bool:
    old, new = (gaussian_log_odds(read.model(look(threshold=t), "lda")) for t in (0.5, 0.2))
    return np.allclose(old.linear, new.linear) and new.constant < old.constant


def _near_the_cheapest(look: Look) -> bool:
    costs = {stop: _cost(look(threshold=stop)) for stop in _STOPS}
    return costs[0.1] < 1.05 * min(costs.values())


def _credit_error(threshold: float) -> float:
    return float(credit.ranked().errors(np.array(threshold)))


def _sensitivity(scene: StepScene) -> float:
    missed, found = _counts(scene)[:, B]
    return found / (found + missed)


LESSON = Lesson(
    "thresholds",
    "Thresholds",
    (
        Step(
            "roc",
            "Move the threshold",
            "So far a row is called B when its posterior passes 50%. Drag the point up the ROC "
            "curve to lower that threshold. The boundary slides towards A, so more Bs are found "
            "and more false alarms are raised. The curve stays put: it shows every threshold.",
            Settings(
                tail=2,
                classes=(
                    ClassShape(400, -0.9, -0.4, 1.1, 1.5, -40),
                    ClassShape(100, 0.9, 0.4, 1.1, 1.5, -40),
                ),
                models=("lda",),
                bayes=False,
                priors="chosen",
                chosen_priors=(0.4, 0.1),
            ),
            ("threshold",),
            Formula("call it B if its posterior > threshold", _rates, _RULE.format("B")),
            (
                Claim(
                    "called B when its posterior passes 50%",
                    lambda look: _counts(look())[B, B] == read.found(look(), "lda", B)[0],
                ),
                Claim("The boundary slides towards A", _slides_towards_a),
                Claim(
                    "more Bs are found and more false alarms are raised",
                    lambda look: all(_counts(look(threshold=0.2))[B] > _counts(look())[B]),
                ),
                Claim(
                    "The curve stays put",
                    lambda look: np.allclose(
                        _ranked(look(threshold=0.13)).chances, _ranked(look()).chances
                    ),
                ),
            ),
            reach=(4.5, 4),
            editable=False,
            knobs=(_THRESHOLD,),
            adjust=_priors_for,
            chart=_generated_chart,
        ),
        Step(
            "default",
            "Who will default?",
            "This is the book’s LDA on balance and student status. It errs on under 3% of the "
            "customers, little better than flagging nobody, and misses three defaulters in four. "
            "Drag the threshold down to 20%: it finds most of them, for one more point of error.",
            Settings(models=("lda",)),
            ("threshold",),
            Formula("flag if the posterior > threshold", _rates, _RULE.format(r"\text{Yes}")),
            (
                Claim(
                    "errs on under 3% of the customers, little better than flagging nobody",
                    lambda _: credit.ranked().truth.mean() - 0.01 < _credit_error(0.5) < 0.03,
                ),
                Claim(
                    "misses three defaulters in four",
                    lambda look: abs(_sensitivity(look()) - 0.25) < 0.02,
                ),
                Claim("finds most of them", lambda look: _sensitivity(look(threshold=0.2)) > 0.5),
                Claim(
                    "one more point of error",
                    lambda _: abs(_credit_error(0.2) - _credit_error(0.5) - 0.01) < 0.001,
                ),
            ),
            reach=None,
            panels=False,
            plane=_CREDIT,
            knobs=(_THRESHOLD,),
            chart=_credit_chart,
        ),
        Step(
            "costs",
            "Let the costs choose",
            "The total error hardly notices the defaulters, because they are rare. But suppose "
            "that missing one costs as much as nine false alarms. Then a flag pays once the "
            "posterior passes 10%. Drag the threshold there, and the cost falls by two fifths.",
            Settings(models=("lda",)),
            ("threshold", "miss_cost"),
            Formula(
                "best threshold\n= 1 ÷ (1 + cost of a miss)",
                _cost_rows,
                r"$t = c_{\text{FP}} / (c_{\text{FP}} + c_{\text{FN}})$",
            ),
            (
                Claim(
                    "The total error hardly notices the defaulters",
                    lambda _: _credit_error(1) - _credit_error(0.5) < 0.01,
                ),
                Claim("a flag pays once the posterior passes 10%", _near_the_cheapest),
                Claim(
                    "the cost falls by two fifths",
                    lambda look: round(_cost(look(threshold=0.1)) / _cost(look()), 1) == 0.6,
                ),
            ),
            reach=None,
            panels=False,
            plane=_CREDIT,
            knobs=(
                _THRESHOLD,
                knobs.slider("miss_cost", "Cost of a miss, in false alarms", 1, 30, 1, 9),
            ),
            chart=_trade_off_chart,
        ),
    ),
)
