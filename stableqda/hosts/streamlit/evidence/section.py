"""One claim: what the poster says, a chart that sharpens as trials finish, and the verdict."""

from contextlib import closing
from dataclasses import dataclass
from time import monotonic

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stableqda.charts.evidence import looks
from stableqda.charts.evidence.views import VIEWS, Chart
from stableqda.charts.text import markdown_text
from stableqda.evidence import Settings
from stableqda.evidence.experiment import CREDIT, PosterClaim
from stableqda.evidence.stored import stored_results, stored_verdict
from stableqda.evidence.verdicts import RULES, Verdict
from stableqda.hosts.streamlit.evidence.controls import show_controls
from stableqda.hosts.streamlit.evidence.run import Run, shared_run
from stableqda.hosts.streamlit.progress import visitor
from stableqda.hosts.streamlit.uploads.widgets import download_button
from stableqda.tables.spreadsheet import to_csv

# A drawing costs as much as several trials, and later seeds change it less and less.
SECONDS_BETWEEN_DRAWINGS = (1, 1.5, 2, 3, 4, 6)


def show_section(claim: PosterClaim, settings: Settings) -> None:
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
    panel = _Panel(claim, views.charts[name], chart, verdict, status)
    if settings == claim.defaults:
        panel.finish(stored_results(claim.key), "Verdict", stored_verdict(claim.key))
    else:
        panel.follow(shared_run(claim, settings))


@dataclass
class _Panel:
    """The places on the page that the results fill."""

    claim: PosterClaim
    draw: Chart
    chart: DeltaGenerator
    verdict: DeltaGenerator
    status: DeltaGenerator

    def follow(self, run: Run) -> None:
        pauses, due, drawn = iter(SECONDS_BETWEEN_DRAWINGS), 0.0, 0
        with closing(run.ticks(visitor())) as ticks:
            for share in ticks:
                done = len(run.outcomes)
                self.status.progress(share, f"{done:,} of {len(run.trials):,} trials")
                if done > drawn and monotonic() >= due:
                    self._show(run.results(), "Provisional verdict", run.verdict(), done)
                    drawn, due = done, monotonic() + next(pauses, SECONDS_BETWEEN_DRAWINGS[-1])
        if run.job.error:
            self.status.empty()
            self.verdict.error(markdown_text(run.job.error))
        else:
            self.finish(run.results(), "Verdict at your settings", run.verdict())

    def finish(self, results: pd.DataFrame, heading: str, verdict: Verdict | None) -> None:
        self._show(results, heading, verdict, "all")
        with self.status.container():
            download_button("Download CSV", f"{self.claim.key}.csv", lambda: to_csv(results))

    def _show(
        self, results: pd.DataFrame, heading: str, verdict: Verdict | None, done: int | str
    ) -> None:
        key, config = f"evidence-chart-{done}", {"displayModeBar": False}
        self.chart.plotly_chart(self.draw(results), key=key, config=config, alt=self.claim.title)
        self.verdict.markdown(_verdict_text(heading, verdict))


def _verdict_text(heading: str, verdict: Verdict | None) -> str:
    if verdict is None:
        return "**Verdict:** too few results yet."
    lines = [f"**{heading}:** {looks.outcome_badge(verdict.outcome)}"]
    lines += [
        f"{looks.outcome_icon(check.outcome)} {markdown_text(check.criterion)}  \n"
        f":small[**{check.outcome}.** {markdown_text(check.finding)}]"
        for check in verdict.checks
    ]
    if verdict.remark:
        lines.append(f":small[**Also.** {markdown_text(verdict.remark)}]")
    return "\n\n".join(lines)
