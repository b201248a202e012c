"""The "What if" tab: change one model, and see the change against a pinned baseline."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from stableqda.analysis import Entry, Plan, Verdict
from stableqda.analysis.alerts import AlertRule
from stableqda.analysis.changes import WHAT_IF, alerts_table, change_table, describe_changes
from stableqda.analysis.entries import Recipe
from stableqda.analysis.exports import Contender
from stableqda.charts.text import markdown_text
from stableqda.core.spec import Spec
from stableqda.errors import InputError
from stableqda.hosts.streamlit.your_data.choices import CALIBRATE_HELP, SYMMETRIZE_HELP
from stableqda.hosts.streamlit.your_data.findings import show_disagreement
from stableqda.hosts.streamlit.your_data.parts import finished, grid, pick_model
from stableqda.hosts.streamlit.your_data.session import Work, show_progress, visitor

PATIENCE_SECONDS = 0.7
_PROBABILITIES = [
    0.001,
    0.002,
    0.005,
    0.01,
    0.02,
    *(n / 20 for n in range(1, 20)),
    0.98,
    0.99,
    0.999,
]


def show_what_if(work: Work, verdict: Verdict) -> None:
    comparison = work.study.comparison
    controls, outcome = st.columns([2, 3], gap="medium")
    with controls.container(gap="xsmall"):
        names = finished(verdict)
        adjustable = [n for n in names if isinstance(comparison.entries[n].model, Spec)]
        name = pick_model(
            "Start from", work.key("what_if"), names, (adjustable or names)[0], follow=False
        )
        rule = _choose_alerts(work)
        plan = _choose_columns(work)
        entry = Entry(WHAT_IF, _choose_model(work, name), _choose_priors(work))
    with outcome:
        try:
            trial = _run(work, entry, plan)
        except InputError as error:
            st.error(markdown_text(error))
            return
        if trial is None:
            return
        start = Contender(comparison, name)
        words = describe_changes(start, trial)
        baseline, baseline_rule, baseline_words = work.pinned or (start, AlertRule(), name)
        st.caption(markdown_text(f"Baseline: {baseline_words}. What if: {words}."))
        grid(change_table(baseline, trial))
        st.markdown(f"**Alerts for class {markdown_text(work.study.positive)}**")
        grid(alerts_table((baseline, baseline_rule), (trial, rule)))
        buttons = st.container(horizontal=True)
        buttons.button(
            "Pin as the baseline",
            icon=":material/push_pin:",
            on_click=setattr,
            args=(work, "pinned", (trial, rule, words)),
        )
        if work.pinned:
            buttons.button("Unpin", on_click=setattr, args=(work, "pinned", None))
        st.caption(
            "Each change is scored on the same held-out rows. Try many and keep the best, and its "
            "score will be a little too good."
        )
    show_disagreement(work, baseline, trial, ("Baseline", WHAT_IF))


def _run(work: Work, entry: Entry, plan: Plan) -> Contender | None:
    """The changed model, or None while it is being fitted in the background."""
    last = work.trial[0] if work.trial else None
    if last is None or (last.entries[WHAT_IF], last.plan) != (entry, plan):
        earlier = [each for each in (last, work.pinned and work.pinned[0].comparison) if each]
        work.set_trial(work.study.what_if(entry, plan, *earlier))
    assert work.trial
    trial, job = work.trial
    job.watch(visitor())
    if not job.wait(PATIENCE_SECONDS):
        show_progress(job, lambda: job.done, False)
        return None
    if reason := job.error or trial.refusals.get(WHAT_IF):
        raise InputError(reason)
    return Contender(trial, WHAT_IF)


def _state(work: Work, name: str) -> dict[str, Any]:
    return {"key": work.key(f"what_if_{name}"), "persist_state": "session"}


def _choose_alerts(work: Work) -> AlertRule:
    kind = st.segmented_control(
        "Raise alerts by",
        ["Threshold", "Budget"],
        default="Threshold",
        required=True,
        **_state(work, "kind"),
    )
    if kind == "Threshold":
        label = "Least probability of the class of interest"
        return AlertRule(st.select_slider(label, _PROBABILITIES, 0.5, **_state(work, "threshold")))
    marker = work.study.comparison.marker()
    label = f"Alerts among the {len(marker.truth):,} held-out rows"
    usual = max(1, int(marker.truth.sum()))
    return AlertRule(budget=st.number_input(label, 1, None, usual, **_state(work, "budget")))


def _choose_columns(work: Work) -> Plan:
    features = work.study.data.features
    left_out = st.multiselect(
        "Leave out", features, placeholder="No feature", **_state(work, "out")
    )
    logged = st.multiselect(
        "Take logs of",
        features,
        placeholder="No feature",
        help="sign(x) log(1 + |x|), which is defined for zero and negative values too.",
        **_state(work, "logged"),
    )
    return replace(work.study.settings.plan, left_out=tuple(left_out), logged=tuple(logged))


def _choose_model(work: Work, name: str) -> Recipe:
    model = work.study.comparison.entries[name].model
    spec, fixed = (model, False) if isinstance(model, Spec) else (Spec(), True)
    if fixed:
        st.caption(f"{name} sets its own regularization. Start from another model to change it.")

    def state(control: str, disabled: bool = fixed) -> dict[str, Any]:
        return _state(work, f"{control}_{hash(model)}") | {"disabled": disabled}

    left, right = st.columns(2)
    pooling = left.slider(
        "Pooling", 0.0, 1.0, spec.pooling, 0.05, help="0 is QDA, 1 is LDA.", **state("pooling")
    )
    shrinkage = right.slider(
        "Shrinkage",
        0.0,
        1.0,
        spec.shrinkage,
        0.05,
        help="Moves the pooled scatter toward a sphere, so it needs pooling above 0.",
        **state("shrinkage", fixed or pooling == 0),
    )
    row = st.container(horizontal=True)
    symmetrize = row.toggle(
        "Symmetrize", spec.symmetrize, help=SYMMETRIZE_HELP, **state("symmetrize")
    )
    calibrate = row.toggle(
        "Recalibrate", bool(spec.calibrate), help=CALIBRATE_HELP, **state("calibrate")
    )
    if fixed:
        return model
    shrinkage = shrinkage if pooling else spec.shrinkage
    return replace(
        spec, pooling=pooling, shrinkage=shrinkage, symmetrize=symmetrize, calibrate=calibrate
    )


def _choose_priors(work: Work) -> tuple[float, ...] | None:
    data = work.study.data
    kind = st.segmented_control(
        "Priors",
        ["As in the data", "Equal", "Custom"],
        default="As in the data",
        required=True,
        **_state(work, "priors"),
    )
    if kind == "Equal":
        return (1 / len(data.classes),) * len(data.classes)
    if kind != "Custom":
        return None
    shares = pd.DataFrame({"Class": data.classes, "Weight": data.counts / data.counts.sum()})
    weight = st.column_config.NumberColumn(min_value=1e-9, max_value=1e9, required=True)
    weights = st.data_editor(
        shares,
        hide_index=True,
        disabled=["Class"],
        column_config={"Weight": weight},
        key=work.key("what_if_weights"),
    )["Weight"]
    return tuple((weights / weights.sum()).tolist())
