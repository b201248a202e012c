"""What has been computed for one visitor's table, and the background jobs that compute it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import streamlit as st
from cachetools import LRUCache

from stableqda.analysis import Comparison, Conclusion, Settings, Study
from stableqda.analysis.changes import describe_changes
from stableqda.analysis.comparison import Contender
from stableqda.charts.text import markdown_text
from stableqda.errors import InputError
from stableqda.hosts.jobs import Job, Visitor
from stableqda.hosts.streamlit.progress import POLL_SECONDS, visitor
from stableqda.hosts.streamlit.uploads.tab import LoadedTable, Tab
from stableqda.hosts.streamlit.uploads.widgets import this_tab
from stableqda.hosts.streamlit.your_data.choices import Choices, Variation

WORK, STUDY = "your data work", "study"
PATIENCE_SECONDS = 0.5
Value = TypeVar("Value")

# Bundled data is public, so a whole room that opens the same set shares one computation.
_public: LRUCache[tuple[str, Settings], "Task"] = LRUCache(12)
_public_lock = Lock()


class Stepped(Protocol):
    def steps(self) -> Iterator[tuple[float, str]]: ...


Worker = TypeVar("Worker", bound=Stepped)


class Once(Generic[Value]):
    """A single long call, in the form that a job takes."""

    value: Value

    def __init__(self, what: str, compute: Callable[[], Value]) -> None:
        self._what, self._compute = what, compute

    def steps(self) -> Iterator[tuple[float, str]]:
        yield 0.3, self._what
        self.value = self._compute()


class Task(NamedTuple):
    identity: object
    worker: Any
    job: Job


@dataclass
class Work:
    """One table's study, and all that was derived from it, by slot."""

    loaded: LoadedTable
    tasks: dict[str, Task] = field(default_factory=dict)
    _wanted: set[str] = field(default_factory=set)
    _kept: dict[str, tuple[object, Any]] = field(default_factory=dict)
    _visitor: Visitor = field(default_factory=Visitor)

    @property
    def study(self) -> Study:
        return self.tasks[STUDY].worker

    @property
    def job(self) -> Job:
        return self.tasks[STUDY].job

    def keep(self, slot: str, identity: object, compute: Callable[[], Value]) -> Value:
        """The slot's value, computed again only when `identity` changes."""
        if slot not in self._kept or self._kept[slot][0] != identity:
            self._kept[slot] = (identity, compute())
        return self._kept[slot][1]

    def study_under(self, settings: Settings) -> Study:
        """The study, running. It takes over what it can from the last."""
        last = self.tasks.get(STUDY)
        if last is None or last.identity != settings:
            self._replace(STUDY, self._new_study(settings, last.worker if last else None))
        self._watch(STUDY)
        return self.study

    def finished(self, slot: str, identity: object, make: Callable[[], Worker]) -> Worker | None:
        """The worker once its steps are done. Until then None, and a progress bar here."""
        if slot not in self.tasks or self.tasks[slot].identity != identity:
            worker = make()
            self._replace(slot, Task(identity, worker, Job(worker.steps, self.study.data.X.size)))
        task = self._watch(slot)
        if not task.job.wait(PATIENCE_SECONDS):
            show_progress(slot, self.state(slot))
            return None
        if task.job.error:
            raise InputError(task.job.error)
        return task.worker

    def varied(self, slot: str, start: Contender, variation: Variation) -> Contender | None:
        """`start` as changed, on the same held-out rows. None while it is being fitted."""
        study, data = self.study, self.study.data
        entry = variation.entry(start.entry, dict(zip(data.classes, data.shares, strict=True)))
        plan = variation.plan(study.settings.plan, data.features)
        if (entry, plan) == (start.entry, study.settings.plan):
            return start
        entry = replace(entry, name=f"{start.name} (changed)")
        earlier = [each.worker for each in self.tasks.values() if type(each.worker) is Comparison]
        changed = self.finished(
            slot, (study, entry, plan), lambda: study.what_if(entry, plan, *earlier)
        )
        if changed and entry.name in changed.refusals:
            raise InputError(changed.refusals[entry.name])
        return Contender(changed, entry.name) if changed else None

    def drop(self, slot: str) -> None:
        if task := self.tasks.pop(slot, None):
            task.job.leave(self._visitor)

    def state(self, slot: str) -> object:
        """It changes whenever the slot has something new to show."""
        if (task := self.tasks.get(slot)) is None:
            return None
        if slot != STUDY:
            return task.job.done
        return task.job.done, self.study.diagnosis is None, len(self.study.comparison.pending)

    def pause_the_rest(self) -> None:
        """At the end of a run: stop the jobs whose results this run did not ask for."""
        for slot, task in self.tasks.items():
            if slot not in self._wanted:
                task.job.leave(self._visitor)
        self._wanted = set()

    def close(self) -> None:
        for task in self.tasks.values():
            task.job.leave(self._visitor)

    def _watch(self, slot: str) -> Task:
        self._visitor = visitor()
        self._wanted.add(slot)
        self.tasks[slot].job.watch(self._visitor)
        return self.tasks[slot]

    def _replace(self, slot: str, task: Task) -> None:
        if slot in self.tasks:
            self.tasks[slot].job.leave(self._visitor)
        self.tasks[slot] = task

    def _new_study(self, settings: Settings, previous: Study | None) -> Task:
        def begun() -> Task:
            study = Study(self.loaded.table, settings, previous)
            return Task(settings, study, Job(study.steps, study.data.X.size))

        if not self.loaded.bundled:
            return begun()
        with _public_lock:
            key = (self.loaded.bundled, settings)
            _public[key] = _public.get(key) or begun()
            return _public[key]


class Answer(NamedTuple):
    """What each question is answered from: the page's one model, under `choices.decision`."""

    tab: Tab
    work: Work
    choices: Choices
    verdict: Conclusion
    start: Contender  # the model before the visitor's changes
    model: Contender

    @property
    def study(self) -> Study:
        return self.work.study

    @property
    def changes(self) -> str:
        """The model with the visitor's changes in words, if there are any."""
        return describe_changes(self.start, self.model) if self.model != self.start else ""

    @property
    def finished(self) -> list[str]:
        """The names of the models that have been scored, best first."""
        return list(self.verdict.gaps[self.verdict.metric])


def work_on(tab: Tab, loaded: LoadedTable) -> Work:
    """The tab's work on this table. Work on another is stopped."""
    work: Work | None = tab.derived.get(WORK)
    if work is None or work.loaded is not loaded:
        stop_work(tab)
        work = tab.derived[WORK] = Work(loaded)
    return work


def stop_work(tab: Tab) -> None:
    if work := tab.derived.pop(WORK, None):
        work.close()


def show_progress(slot: str, seen: object, caveat: str = "") -> None:
    """A progress bar that runs the page again when the slot has something new.

    It looks the work up each time: Streamlit keeps this function long after a visitor has left.
    """

    @st.fragment(run_every=POLL_SECONDS)
    def bar() -> None:
        work: Work | None = this_tab().derived.get(WORK)
        if work is None or work.state(slot) != seen:
            st.rerun()
        job = work.tasks[slot].job
        job.watch(visitor())
        share, what = job.progress
        st.progress(share, markdown_text(f"{caveat}Working on {what}."))

    bar()
