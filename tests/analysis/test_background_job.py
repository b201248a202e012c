import gc
import itertools
import threading
import time
import weakref

import pytest

from stableqda.analysis import Study
from stableqda.errors import InputError
from stableqda.hosts.streamlit.your_data.job import LARGE_VALUES, Job


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_work_goes_on_only_while_a_visitor_wants_it():
    present, counter = {"ann", "bo"}, itertools.count()
    job = Job(lambda: ((0.0, str(n)) for n in counter), 1, present.__contains__)
    job.watch("ann")
    job.watch("bo")
    job.leave("ann")
    reached = next(counter)
    until(lambda: job.progress[1].isdecimal() and int(job.progress[1]) > reached + 3)
    present.remove("bo")
    until(lambda: not job.running)
    assert not job.done


def test_a_stopped_study_resumes_to_the_same_numbers(study):
    again = Study(study.table, study.settings, study)
    job = Job(again.steps, 1, lambda visitor: visitor == "back" or not again.comparison.results)
    job.watch("leaves early")
    until(lambda: not job.running)
    assert again.comparison.pending
    job.watch("back")
    assert job.wait(60) and again.comparison.table().equals(study.comparison.table())


def test_an_abandoned_study_is_freed_without_a_collection(study):
    abandoned = Study(study.table, study.settings)
    rows, seen = weakref.ref(abandoned.data), weakref.ref(abandoned.comparison)
    job = Job(abandoned.steps, 1, lambda _: not seen().results)
    gc.disable()
    try:
        job.watch("visitor")
        del abandoned, job
        until(lambda: rows() is None)
    finally:
        gc.enable()


def test_a_small_table_never_waits_for_large_ones():
    release = threading.Event()
    large = [Job(lambda: iter(release.wait, True), LARGE_VALUES + 1, bool) for _ in range(4)]
    small = Job(lambda: iter([(0.5, "half")]), 1, bool)
    for job in (*large, small):
        job.watch("visitor")
    assert small.wait(60) and not any(job.done for job in large)
    release.set()
    assert all(job.wait(60) for job in large)


@pytest.mark.parametrize(("error", "words"), [(InputError("Why."), "Why."), (KeyError("x"), "log")])
def test_a_failure_becomes_a_message(error, words):
    def steps():
        yield 0.0, "start"
        raise error

    job = Job(steps, 1, bool)
    job.watch("visitor")
    assert job.wait(60) and words in job.error
