"""What one visitor's page holds between runs, and the progress of their background work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from stableqda.analysis import Comparison, Settings, Study
from stableqda.analysis.alerts import AlertRule
from stableqda.analysis.exports import Contender
from stableqda.hosts.streamlit.uploads.tab import LoadedTable
from stableqda.hosts.streamlit.your_data.job import Job, Steps

STATE = "your_data"
POLL_SECONDS = 0.5
MOST_PUBLIC = 12
Kept = TypeVar("Kept")

_public: dict[tuple[str, Settings], tuple[Study, Job]] = {}
_public_lock = Lock()


@dataclass
class Work:
    """One study, and all that was derived from it. It goes when its table or settings do."""

    loaded: LoadedTable
    study: Study
    job: Job
    trial: tuple[Comparison, Job] | None = None
    pinned: tuple[Contender, AlertRule, str] | None = None
    notices: list[str] = field(default_factory=list)
    _kept: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def keep(self, slot: str, identity: object, compute: Callable[[], Kept]) -> Kept:
        """The slot's value, computed again only when `identity` changes."""
        if slot not in self._kept or self._kept[slot][0] != identity:
            self._kept[slot] = (identity, compute())
        return self._kept[slot][1]

    def set_trial(self, comparison: Comparison | None) -> None:
        if self.trial:
            self.trial[1].leave(visitor())
        self.trial = (comparison, _job(comparison.steps, self.study)) if comparison else None

    def pause(self) -> None:
        self.job.leave(visitor())
        if self.trial:
            self.trial[1].leave(visitor())

    def key(self, name: str) -> str:
        """For a widget whose options depend on the table, the label and the features."""
        return f"your_data_{name}_{self.loaded.digest}_{hash(self.study.settings.row_choices)}"


def visitor() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def current_work(loaded: LoadedTable, settings: Settings) -> Work:
    """The visitor's work for these settings, running. Work for other settings is stopped."""
    work: Work | None = st.session_state.get(STATE)
    if work is None or work.loaded is not loaded or work.study.settings != settings:
        work = stop_work(loaded)
        study, job = _begin(loaded, settings, work.study if work else None)
        work = st.session_state[STATE] = Work(loaded, study, job)
    work.job.watch(visitor())
    return work


def stop_work(loaded: LoadedTable | None) -> Work | None:
    """Work on this table is kept, so that undoing a mistaken choice loses nothing."""
    work: Work | None = st.session_state.get(STATE)
    if work:
        work.pause()
        if work.loaded is not loaded:
            # The live view's slots, which hold two of the old table's columns, end in its key.
            for key in [key for key in st.session_state if str(key).endswith(STATE)]:
                del st.session_state[key]
    return st.session_state.get(STATE)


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


def _begin(loaded: LoadedTable, settings: Settings, previous: Study | None) -> tuple[Study, Job]:
    def new() -> tuple[Study, Job]:
        study = Study(loaded.table, settings, previous)
        return study, _job(study.steps, study)

    if not loaded.bundled:
        return new()
    # Bundled data is public, so a whole room that opens the same set shares one computation.
    with _public_lock:
        key = (loaded.bundled, settings)
        begun = _public[key] = _public.pop(key) if key in _public else new()
        if len(_public) > MOST_PUBLIC:
            del _public[next(iter(_public))]
        return begun


def _job(steps: Steps, study: Study) -> Job:
    return Job(steps, study.data.X.size, _is_connected)


def _is_connected(session_id: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(session_id)
