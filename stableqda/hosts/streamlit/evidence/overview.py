"""Every claim on one screen, beside what was found once it has been run."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stableqda.charts.evidence import looks
from stableqda.charts.text import markdown_text
from stableqda.evidence import CLAIMS
from stableqda.evidence.experiment import CREDIT, Claim
from stableqda.evidence.links import write_link
from stableqda.hosts.streamlit.evidence.worker import Run, found
from stableqda.hosts.streamlit.shell import page


def show_overview() -> None:
    title, action = st.columns([4, 1], vertical_alignment="center")
    title.subheader("Do the Stable-QDA poster's claims hold?", anchor=False)
    waiting = [claim for claim in CLAIMS.values() if not found(claim)]
    button = action.empty()
    pressed = waiting and button.button("Run them all", type="primary", width="stretch")
    findings = {}
    with st.container(gap=None):
        for claim in CLAIMS.values():
            name, says, finding = _row(claim.key)
            name.page_link(
                page("evidence"),
                label=f"**{claim.title}**",
                query_params=write_link(claim),
                icon=":material/arrow_forward:",
            )
            says.markdown(f":small[{claim.says}]")
            findings[claim.key] = finding.empty()
            _show_finding(claim, findings[claim.key])
        name, says, finding = _row("images")
        name.markdown(":small[:material/terminal: **Image features**]")
        says.markdown(
            ":small[A network's frozen image features are heavy-tailed, and on them a generative "
            "classifier needs fewer examples than a logistic probe.]"
        )
        finding.markdown(
            ":small[Needs PyTorch, so it runs outside the dashboard: "
            "`python -m benchmarks.image_features`. Results are in `docs/evidence.md`.]"
        )
    st.caption(f"The claims are paraphrased from {CREDIT}.")
    if pressed:
        button.button("Running…", disabled=True, width="stretch")
        # The longest last, so that the list starts to fill early.
        runs = [Run(claim, claim.defaults) for claim in waiting]
        for run in sorted(runs, key=lambda run: len(run.trials)):
            for share in run.ticks():
                findings[run.claim.key].progress(share)
            _show_finding(run.claim, findings[run.claim.key])
        button.empty()


def _row(key: str) -> list[DeltaGenerator]:
    return st.container(key=f"claim-row-{key}").columns([2, 6, 5], vertical_alignment="center")


def _show_finding(claim: Claim, place: DeltaGenerator) -> None:
    if verdict := found(claim):
        badge = looks.outcome_badge(verdict.outcome)
        place.markdown(f"{badge} :small[{markdown_text(verdict.summary)}]")
    else:
        place.markdown(":gray-badge[Not run yet]")
