"""Every claim on one screen, with its verdict at the stated settings and a small chart."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stableqda.charts.evidence import looks
from stableqda.charts.evidence.glance import glance_chart
from stableqda.charts.text import markdown_text
from stableqda.evidence import CLAIMS
from stableqda.evidence.experiment import CREDIT
from stableqda.evidence.links import write_link
from stableqda.evidence.stored import stored_verdict
from stableqda.hosts.streamlit.shell import page


def show_overview() -> None:
    st.subheader("Do the Stable-QDA poster's claims hold?", anchor=False)
    with st.container(gap=None):
        for claim in CLAIMS.values():
            verdict = stored_verdict(claim.key)
            name, says, finding, chart = _row(claim.key)
            name.page_link(
                page("evidence"),
                label=f"**{claim.title}**",
                query_params=write_link(claim),
                icon=":material/arrow_forward:",
            )
            says.markdown(f":small[{claim.says}]")
            badge = looks.outcome_badge(verdict.outcome)
            finding.markdown(f"{badge} :small[{markdown_text(verdict.summary)}]")
            if verdict.glance:
                figure = glance_chart(verdict.glance)
                chart.plotly_chart(figure, config={"staticPlot": True}, alt=verdict.summary)
        name, says, finding, _ = _row("images")
        name.markdown(":small[:material/terminal: **Image features**]")
        says.markdown(
            ":small[A network's frozen image features are heavy-tailed, and on them a generative "
            "classifier needs fewer examples than a logistic probe.]"
        )
        finding.markdown(
            ":small[Needs PyTorch, so it runs outside the dashboard. See `docs/evidence.md`.]"
        )
    st.caption(f"The claims are paraphrased from {CREDIT}. Open one to change its experiment.")


def _row(key: str) -> list[DeltaGenerator]:
    row = st.container(key=f"claim-row-{key}")
    return row.columns([3, 8, 7, 5], vertical_alignment="center")
