"""Background jobs on a page: who is waiting for them, and how far they have come."""

from collections.abc import Callable

import streamlit as st

from stableqda.hosts.jobs import Job, Visitor

POLL_SECONDS = 0.5


def visitor() -> Visitor:
    """This tab on this page. It leaves when the connection closes, or another page is opened."""
    return _visitor_on(st.session_state.get("page", ""))


def arrive_on(page: str) -> None:
    st.session_state["page"] = page
    visitor()


@st.cache_resource(scope="session", max_entries=1, on_release=Visitor.leave, show_spinner=False)
def _visitor_on(page: str) -> Visitor:
    return Visitor()


def show_progress(job: Job, state: Callable[[], object], seen: object, caveat: str = "") -> None:
    """A progress bar that redraws the page when `state()` is no longer what the page shows."""

    @st.fragment(run_every=POLL_SECONDS)
    def bar() -> None:
        job.watch(visitor())
        if state() != seen:
            st.rerun()
        share, what = job.progress
        st.progress(share, f"{caveat}Working on {what}.")

    bar()
