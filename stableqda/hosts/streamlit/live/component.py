"""Put one of the dashboard's own scripts on a page."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import streamlit as st

# Streamlit's own scripts were found relative to the address that the tab first loaded.
_LOADER = """
const home = performance.getEntriesByType("navigation")[0].name;
export default async (component) =>
  (await import(new URL("live-view/%s", home))).default(component);
"""


def mount(script: str, key: str, data: Mapping[str, Any], *triggers: str) -> Mapping[str, Any]:
    """Returns, by name, the `triggers` that the script has just pulled."""
    # Registered on each run, since a module is imported once but tests start many runtimes.
    name = f"stableqda_{Path(script).stem}"
    component = st.components.v2.component(name, js=_LOADER % script)
    listeners: dict[str, Any] = {f"on_{trigger}_change": lambda: None for trigger in triggers}
    return component(key=key, data=data, **listeners)
