"""Where do I cut?"""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from stableqda.analysis.decision import Consequences, Decision, cut_curve, decide
from stableqda.charts.study.cuts import cut_chart
from stableqda.charts.study.looks import MOST_MODELS
from stableqda.charts.study.models import curves_chart
from stableqda.charts.study.tables import confusion_html
from stableqda.hosts.streamlit.your_data.choices import Choices
from stableqda.hosts.streamlit.your_data.parts import (
    chart,
    fold,
    headline,
    kept,
    movable_chart,
    show_notes,
)
from stableqda.hosts.streamlit.your_data.work import Answer

_KINDS = {
    "likeliest": "Likeliest class",
    "costs": "Costs",
    "budget": "Budget",
    "threshold": "Threshold",
}


def outcome_of(answer: Answer) -> Consequences:
    model, decision = answer.model, answer.choices.decision
    return answer.work.keep("outcome", (model, decision), lambda: decide(model, decision))


def show_cut(answer: Answer) -> None:
    model, choices, decision = answer.model, answer.choices, answer.choices.decision
    if not model.comparison.marker().truth.any():
        st.info("No held-out row is of the class of interest. Choose another class.")
        return
    outcome, costs = outcome_of(answer), (decision.miss, decision.false_alarm)
    _choose_decision(choices, outcome)
    curve = answer.work.keep("cuts", (model, costs), lambda: cut_curve(model, decision))

    def cut_at(cut: float) -> None:
        choices.decision = replace(choices.decision, kind="threshold", cut=cut)

    title = "Held-out rows. Drag the dot on any curve"
    movable_chart("cut", lambda cut: cut_chart(curve, outcome, cut, title), chosen=cut_at)
    is_small = len(outcome.confusion) <= 3
    left, right = st.columns([3, 2], gap="medium") if is_small else (st.container(), st.container())
    with left:
        headline(outcome.sentence)
        show_notes([outcome.caveat])
    right.html(confusion_html(outcome.confusion, answer.study.data.classes))
    if box := fold(choices, "curves", "The models' curves side by side, and their reliability"):
        with box:
            _show_curves(answer)


def _choose_decision(choices: Choices, outcome: Consequences) -> None:
    """Every box shows the rule in use, and typing in one makes it the rule."""
    decision, raised = choices.decision, outcome.alerts.raised
    is_cut = not math.isnan(outcome.cut)  # the likeliest of several classes has none
    cut, percent = (outcome.cut, 100 * outcome.probability) if is_cut else (0.0, None)
    budget = decision.budget if decision.kind == "budget" else raised

    def change(kind: str, **values: Any) -> None:
        if None not in values.values():
            choices.decision = replace(choices.decision, kind=kind, **values)

    def price(name: str, cost: float) -> None:
        change("costs", **{name: cost})

    def threshold(typed: float | None) -> None:
        if typed is not None:
            change("threshold", cut=Decision.at_probability(typed / 100).cut)

    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.segmented_control(
        "Decide by",
        list(_KINDS),
        required=True,
        format_func=_KINDS.__getitem__,
        **kept(choices, "kind", decision.kind, lambda kind: change(kind, cut=cut, budget=budget)),
    )
    for name, title in (("miss", "A miss costs"), ("false_alarm", "A false alarm costs")):
        binding = kept(choices, name, float(getattr(decision, name)), partial(price, name))
        row.number_input(title, 1e-6, 1e12, step=1.0, format="%g", width=125, **binding)
    binding = kept(choices, "budget", int(budget), lambda n: change("budget", budget=n))
    row.number_input("Alerts", 0, 10**9, width=105, **binding)
    binding = kept(choices, "threshold", percent and float(f"{percent:.4g}"), threshold)
    row.number_input("Threshold, %", 0.0, 100.0, None, 1.0, "%g", width=105, **binding)


def _show_curves(answer: Answer) -> None:
    choices, comparison, names = answer.choices, answer.study.comparison, answer.finished
    usual = [name for name in dict.fromkeys([answer.start.name, "QDA", "LDA"]) if name in names]
    chosen = [name for name in choices.curves if name in names]
    st.multiselect(
        "Models",
        sorted(names),
        max_selections=MOST_MODELS,
        placeholder=", ".join(usual),
        **kept(choices, "curves", chosen),
    )
    shown = chosen or usual
    drawn = answer.work.keep("curves", (comparison, shown), lambda: curves_chart(comparison, shown))
    chart("curves", drawn)
