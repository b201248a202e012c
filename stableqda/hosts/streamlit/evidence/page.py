"""Open the overview or the claim that the address names."""

import streamlit as st

from stableqda.charts.evidence.looks import HEIGHT
from stableqda.charts.text import markdown_text
from stableqda.evidence import CLAIMS
from stableqda.evidence.links import read_link, write_link
from stableqda.hosts.streamlit.binding import bound
from stableqda.hosts.streamlit.evidence.overview import show_overview
from stableqda.hosts.streamlit.evidence.section import show_section
from stableqda.hosts.streamlit.menus import menu_bar, offer_glossary

_OVERVIEW = "All claims"
_STYLE = f"""<style>
.st-key-evidence-chart {{ min-height: {HEIGHT}px; }}
.st-key-evidence-chart :is(.textpoint text, .bartext) {{ fill: currentColor !important; }}
.st-key-evidence-status {{ min-height: 2.75rem; }}
.st-key-claim-text h3 {{ padding-top: 0.25rem; }}
.st-key-claim-text p {{ margin-bottom: 0.6rem; line-height: 1.35; }}
[class*="st-key-claim-row-"] {{ border-top: 1px solid #80808040; padding: 0.25rem 0; }}
[class*="st-key-claim-row-"] p {{ line-height: 1.3; }}
[class*="st-key-claim-row-"] [data-testid="stHorizontalBlock"] {{ row-gap: 0.3rem; }}
@media (max-width: 640px) {{
  .st-key-evidence-chart .textpoint text {{ font-size: 9.5px !important; }}
  [class*="st-key-claim-row-"] {{ padding: 0.9rem 0; }}
}}
</style>"""


def show() -> None:
    st.html(_STYLE)
    offer_glossary(menu_bar())
    claim, settings, problems = read_link(st.query_params.to_dict())
    st.pills(
        "Claim",
        [_OVERVIEW, *CLAIMS],
        format_func=lambda key: CLAIMS[key].title if key in CLAIMS else key,
        required=True,
        label_visibility="collapsed",
        **bound("evidence-open", claim.key if claim else _OVERVIEW, _open),
    )
    # What a run does not overwrite stays on screen until it ends, so each part has its own place.
    warning, overview, section = st.empty(), st.empty(), st.empty()
    if problems:
        warning.warning(markdown_text(" ".join(problems)))
    if claim:
        with section.container():
            show_section(claim, settings)
    else:
        with overview.container():
            show_overview()


def _open(key: str) -> None:
    claim = CLAIMS.get(key)
    st.query_params.from_dict(write_link(claim) if claim else {})
