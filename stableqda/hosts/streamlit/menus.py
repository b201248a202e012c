"""The right-hand end of the navigation bar: a page's own menus, and the glossary."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stableqda.hosts.streamlit.live.component import mount

_STYLE = """<style>
.st-key-chrome button { min-height: 2rem; }
.st-key-chrome { position: fixed; top: 0.5rem; right: 3.5rem; width: auto; z-index: 999991; }
.st-key-chrome { gap: 0.5rem; flex-wrap: nowrap; }
.st-key-chrome > .st-key-glossary { flex: none; width: auto; }
/* The "running" sign would otherwise lie under the menus. */
[data-testid="stStatusWidget"] { position: fixed; right: 1rem; bottom: 0.5rem; }
div:has(> .st-key-chrome) { position: absolute; }
@media (max-width: 960px) {
  .st-key-chrome { gap: 0.25rem; right: 2.75rem; }
  .st-key-chrome button { padding-inline: 0.5rem; }
}
</style>"""


def menu_bar() -> DeltaGenerator:
    """The place for a page's menus. A page has only one."""
    st.html(_STYLE)
    return st.container(key="chrome", horizontal=True)


def offer_glossary(bar: DeltaGenerator) -> None:
    """Add its button, and underline its terms wherever the page shows them."""
    with bar:
        mount("glossary/glossary.js", "glossary", {})
