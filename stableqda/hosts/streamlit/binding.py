"""Tie a widget to a value that lives elsewhere, and so outlives a change of tab or page."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def bound(name: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords for a widget that shows `value` and hands each of the visitor's changes to `store`.

    Every request carries what all the widgets showed when it set out, and Streamlit takes a value
    that is out of date for a change. So a value that has changed by other means gets a new
    widget, and a widget that only repeats what it was given is ignored.
    """
    # The count outlives the widget, so it is not filed under a name that may hold a column's.
    state, renewals = st.session_state, f"renewals {hash(name)}"
    count = state.get(renewals, 0)
    if state.get(f"{name}_{count}", value) != value:
        state[renewals] = count = count + 1
    key = f"{name}_{count}"
    state[key] = value

    def changed() -> None:
        nonlocal value  # a second change may come before the page is drawn again
        if st.session_state[key] != value:
            store(value := st.session_state[key])

    return {"key": key, "on_change": changed}
