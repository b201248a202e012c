"""What if? Change the page's model, and see the change against a baseline."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

import streamlit as st

from stableqda.analysis import Study
from stableqda.analysis.changes import WHAT_IF, alerts_table, change_table, describe_changes
from stableqda.analysis.comparison import Contender
from stableqda.analysis.regularization import RegularizationCurve
from stableqda.charts.study.models import regularization_chart
from stableqda.charts.text import markdown_text, shortened
from stableqda.core.spec import Spec
from stableqda.hosts.streamlit.your_data.choices import PRIORS, Choices, Pin
from stableqda.hosts.streamlit.your_data.parts import (
    chart,
    fold,
    kept,
    name_writer,
    show_notes,
    table,
)
from stableqda.hosts.streamlit.your_data.side import CALIBRATE_HELP, SYMMETRIZE_HELP
from stableqda.hosts.streamlit.your_data.which_model import show_disagreement
from stableqda.hosts.streamlit.your_data.work import Answer

_ADJUSTABLE = "Regularized QDA"
_CURVE_FIELDS = ("pooling", "shrinkage")
Binder = Callable[..., dict[str, Any]]


def show_what_if_controls(study: Study, choices: Choices, start: Contender) -> None:
    """They stay when a change cannot be fitted."""
    variation, name = choices.variation, start.name

    def changing(field: str, shown: Any, store: Callable[[Any], object] | None = None) -> dict:
        def change(value: Any) -> None:
            choices.model = (
                name  # a later winner must not take the place of the model being changed
            )
            (store or partial(setattr, variation, field))(value)

        return kept(variation, field, shown, change)

    columns, priors, spec = (each.container(gap="xsmall") for each in st.columns(3, gap="medium"))
    with columns:
        _choose_columns(study, choices, changing)
    with priors:
        _choose_priors(study, choices, changing)
    with spec:
        _choose_spec(choices, start, changing)


def _choose_columns(study: Study, choices: Choices, changing: Binder) -> None:
    features, variation = study.data.features, choices.variation
    numbers = [name for j, name in enumerate(features) if j not in study.data.levels]
    logs = "sign(x) log(1 + |x|), which is defined for zero and negative values too."
    for field, title, names, tip in (
        ("left_out", "Leave out", features, None),
        ("logged", "Take logs of", numbers, logs),
    ):
        binding = changing(field, [name for name in getattr(variation, field) if name in names])
        write = name_writer(names)
        st.multiselect(title, names, None, write, help=tip, placeholder="No column", **binding)


def _choose_priors(study: Study, choices: Choices, changing: Binder) -> None:
    variation, data = choices.variation, study.data
    st.segmented_control("Priors", PRIORS, required=True, **changing("priors", variation.priors))
    if variation.priors != PRIORS[2]:
        return
    row = st.container(horizontal=True, gap="xsmall")
    for name, share in zip(data.classes, data.shares.tolist(), strict=True):
        store = partial(variation.weights.__setitem__, name)
        binding = changing(f"weight_{name}", variation.weights.get(name, share), store)
        title = f"Weight of {markdown_text(shortened(name, 14))}"
        row.number_input(title, 1e-9, 1e9, step=0.05, format="%.3g", width=135, **binding)


def _choose_spec(choices: Choices, start: Contender, changing: Binder) -> None:
    spec, changes = start.entry.model, choices.variation.spec
    if not isinstance(spec, Spec):
        st.caption(f"{start.name} sets its own pooling and shrinkage.")
        if _ADJUSTABLE in start.comparison.results:
            switch = partial(choices.choose_model, _ADJUSTABLE)
            st.button(f"Switch to {_ADJUSTABLE} to set them", on_click=switch)
        return

    def setting(field: str, kind: type) -> dict[str, Any]:
        shown = kind(changes.get(field, getattr(spec, field)))
        return changing(field, shown, partial(changes.__setitem__, field))

    left, right = st.columns(2)
    tip = "0 is QDA, 1 is LDA."
    pooling = left.slider("Pooling", 0.0, 1.0, step=0.05, help=tip, **setting("pooling", float))
    right.slider(
        "Shrinkage",
        0.0,
        1.0,
        step=0.05,
        help="Moves the pooled scatter toward a sphere, so it needs pooling above 0.",
        disabled=pooling == 0,
        **setting("shrinkage", float),
    )
    row = st.container(horizontal=True)
    row.toggle("Symmetrize", help=SYMMETRIZE_HELP, **setting("symmetrize", bool))
    row.toggle("Recalibrate", help=CALIBRATE_HELP, **setting("calibrate", bool))


def show_what_if(answer: Answer) -> None:
    choices = answer.choices
    left, right = st.columns([1.15, 1], gap="medium")
    with left.container(gap="xsmall"):
        baseline = _show_change(answer)
    with right.container(gap="xsmall"):
        _show_curve(answer)
        st.caption(
            "Your changes hold for the whole page. Each is scored on the same held-out rows, so if "
            "you try many and keep the best, its score will be a little too good."
        )
    if baseline and (box := fold(choices, "changed rows", "The rows whose class changes")):
        with box:
            show_disagreement(answer, baseline, answer.model, ("Baseline", WHAT_IF))


def _show_change(answer: Answer) -> Contender | None:
    """Against the pinned baseline, or else the unchanged model, which is returned."""
    study, work, choices, model = answer.study, answer.work, answer.choices, answer.model
    pin, origin, decision = choices.pin, answer.start, choices.decision
    _offer_pin(choices, origin.name)
    baseline: Contender | None = origin
    if pin and pin.start not in study.comparison.results:
        st.caption(f"The pinned baseline comes back once {pin.start} has been fitted.")
        return None
    if pin:
        origin, decision = study.model(pin.start), pin.decision
        baseline = work.varied("pin", origin, pin.variation)
    if baseline:
        before = describe_changes(origin, baseline) if baseline != origin else origin.name
        after = answer.changes or model.name
        show_notes([f"Baseline{' (pinned)' if pin else ''}: {before}. {WHAT_IF}: {after}."])
        table(change_table(baseline, model), "The change in each measure")
        both = (baseline, decision), (model, choices.decision)
        table(work.keep("alerts", both, lambda: alerts_table(*both)), "The change in alerts")
    return baseline


def _offer_pin(choices: Choices, start: str) -> None:
    def pin() -> None:
        choices.pin = Pin(start, deepcopy(choices.variation), choices.decision)

    buttons = st.container(horizontal=True)
    buttons.button("Pin as the baseline", icon=":material/push_pin:", on_click=pin)
    if choices.pin:
        buttons.button("Unpin", on_click=partial(setattr, choices, "pin", None))


def _show_curve(answer: Answer) -> None:
    study, model, spec = answer.study, answer.model, answer.model.entry.model
    # The curve runs over these two, so moving along it computes nothing again.
    others = {k: v for k, v in answer.choices.variation.spec.items() if k not in _CURVE_FIELDS}
    identity = (answer.start, model.comparison.plan, model.entry.priors, others)
    if curve := answer.work.finished("curve", identity, lambda: RegularizationCurve(study, model)):
        pooling = spec.pooling if isinstance(spec, Spec) else None
        chart("regularization", regularization_chart(curve.table, curve.metric, pooling), 300)
        show_notes([curve.caption])
