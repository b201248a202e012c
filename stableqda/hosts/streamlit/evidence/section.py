"""One claim: what the poster says, a chart that sharpens as trials finish, and the verdict."""

from time import monotonic

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stableqda.charts.evidence import looks
from stableqda.charts.evidence.views import VIEWS, Chart
from stableqda.charts.text import markdown_text
from stableqda.errors import InputError
from stableqda.evidence import Settings
from stableqda.evidence.experiment import CREDIT, Claim
from stableqda.evidence.verdicts import RULES
from stableqda.hosts.streamlit.evidence.controls import show_controls
from stableqda.hosts.streamlit.evidence.worker import Run
from stableqda.tables.spreadsheet import to_csv

# A drawing costs as much as several trials, and later seeds change it less and less.
SECONDS_BETWEEN_DRAWINGS = (1, 1.5, 2, 3, 4, 6)


def show_section(claim: Claim, settings: Settings) -> None:
    words, picture = st.columns([2, 3], gap="medium")
    with words.container(key="claim-text"):
        st.subheader(claim.title, anchor=False)
        st.markdown(
            f"**The poster says:** {claim.says}\n\n"
            f":small[**The experiment.** {markdown_text(claim.method(settings))}]"
        )
        verdict = st.empty()
    with picture:
        views = VIEWS[claim.key]
        switch, status = st.columns([3, 2], vertical_alignment="center")
        name = next(iter(views.charts))
        if len(views.charts) > 1:
            name = switch.segmented_control(
                "Chart",
                list(views.charts),
                default=name,
                required=True,
                label_visibility="collapsed",
            )
        else:
            switch.markdown(f"**{name}**")
        status = status.container(horizontal_alignment="right", key="evidence-status").empty()
        chart = st.container(key="evidence-chart").empty()
        st.caption(views.caption)
    with st.container(border=True):
        st.markdown("**Change the experiment**")
        show_controls(claim, settings)
    st.caption(
        f"{RULES}\n\nThe claim is paraphrased from {CREDIT}. The poster does not give its "
        "generator in full, so the one here is ours."
    )
    try:
        _follow(Run(claim, settings), views.charts[name], chart, verdict, status)
    except InputError as error:
        status.empty()
        verdict.error(markdown_text(error))


def _follow(
    run: Run, draw: Chart, chart: DeltaGenerator, verdict: DeltaGenerator, status: DeltaGenerator
) -> None:
    def show() -> None:
        config = {"displayModeBar": False}
        key = f"evidence-chart-{len(run.outcomes)}"
        chart.plotly_chart(draw(run.results()), key=key, config=config, alt=run.claim.title)
        verdict.markdown(_verdict_text(run))

    pauses, due, drawn = iter(SECONDS_BETWEEN_DRAWINGS), 0.0, 0
    for share in run.ticks():
        status.progress(share, f"{len(run.outcomes):,} of {len(run.trials):,} trials")
        if len(run.outcomes) > drawn and monotonic() >= due:
            show()
            drawn, due = len(run.outcomes), monotonic() + next(pauses, SECONDS_BETWEEN_DRAWINGS[-1])
    show()
    status.download_button(
        "Download CSV",
        lambda: to_csv(run.results()),
        f"{run.claim.key}.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def _verdict_text(run: Run) -> str:
    verdict = run.verdict()
    if verdict is None:
        return "**Verdict:** too few results yet."
    whose = "Verdict" if run.settings == run.claim.defaults else "Verdict at your settings"
    heading = whose if run.finished else "Provisional verdict"
    checks = (
        f"{looks.outcome_icon(check.outcome)} {markdown_text(check.criterion)}  \n"
        f":small[**{check.outcome}.** {markdown_text(check.finding)}]"
        for check in verdict.checks
    )
    remark = f":small[**Also.** {markdown_text(verdict.remark)}]"
    return "\n\n".join([f"**{heading}:** {looks.outcome_badge(verdict.outcome)}", *checks, remark])
