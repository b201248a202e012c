import gc
import itertools
import threading
import time
import weakref

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from stableqda.core.stopping import stop_if_unwanted
from stableqda.errors import InputError
from stableqda.hosts.jobs import LARGE_VALUES, Job, Visitor
from stableqda.hosts.turns import Turns


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def endless_step():
    while True:
        stop_if_unwanted()
        time.sleep(0.001)
    yield


def test_work_goes_on_only_while_a_visitor_wants_it():
    first, second, counter = Visitor(), Visitor(), itertools.count()
    job = Job(lambda: ((0.0, str(n)) for n in counter))
    job.watch(first)
    job.watch(second)
    job.leave(first)
    reached = next(counter)
    until(lambda: job.progress[1].isdecimal() and int(job.progress[1]) > reached + 3)
    second.leave()
    until(lambda: not job.running)
    assert not job.done


def test_stopped_work_goes_on_where_it_was():
    early, results = Visitor(), []

    def steps():
        for n in range(len(results), 5):
            results.append(n)
            if n == 1:
                early.leave()
            yield n / 5, "more"

    job = Job(steps)
    job.watch(early)
    until(lambda: not job.running)
    assert results == [0, 1]
    job.watch(Visitor())
    assert job.wait(60) and results == [0, 1, 2, 3, 4]


def test_long_steps_stop_in_the_middle_and_in_the_queue_and_give_up_their_turns():
    leaving = Visitor()
    jobs = [Job(endless_step, LARGE_VALUES + 1) for _ in range(3)]
    later = Job(lambda: iter([(0.5, "half")]), LARGE_VALUES + 1)
    for job in jobs:
        job.watch(leaving)
    later.watch(Visitor())
    leaving.leave()
    until(lambda: not any(job.running for job in jobs))
    assert later.wait(60) and not any(job.done for job in jobs)


@pytest.mark.parametrize("values", [1, LARGE_VALUES + 1])
def test_a_small_job_never_waits_for_long_ones_to_end(values):
    staying = Visitor()
    long, small = [Job(endless_step, values) for _ in range(4)], Job(lambda: iter([(0.5, "half")]))
    for job in (*long, small):
        job.watch(staying)
    assert small.wait(60) and all(job.running for job in long)
    staying.leave()
    until(lambda: not any(job.running for job in long))


def test_turns_go_round():
    turns, order = Turns(1), []

    def work(name):
        for _ in range(3):
            with turns.take():
                order.append(name)

    with turns.take():
        threads = [threading.Thread(target=work, args=name) for name in "ab"]
        for waiting, thread in enumerate(threads, 1):
            thread.start()
            until(lambda waiting=waiting: len(turns._waiting) == waiting)
    for thread in threads:
        thread.join()
    assert order[:2] == ["a", "b"] and len(order) == 6


def test_abandoned_work_is_freed_without_a_collection():
    table, visitor = np.zeros(3), Visitor()
    job, held = Job(lambda table=table: endless_step()), weakref.ref(table)
    gc.disable()
    try:
        job.watch(visitor)
        del table, job
        visitor.leave()
        until(lambda: held() is None)
    finally:
        gc.enable()


@pytest.mark.parametrize(("error", "words"), [(InputError("Why."), "Why."), (KeyError("x"), "log")])
def test_a_failure_becomes_a_message(error, words):
    def steps():
        yield 0.0, "start"
        raise error

    job = Job(steps)
    job.watch(Visitor())
    assert job.wait(60) and words in job.error


def test_a_visitor_leaves_by_opening_another_page():
    def script():
        import streamlit as st

        from stableqda.hosts.streamlit.progress import arrive_on, visitor

        arrive_on(st.text_input("Page"))
        st.session_state.setdefault("seen", []).append(visitor())

    app = AppTest.from_function(script, default_timeout=60).run().run()
    app.text_input[0].set_value("another").run()
    first, again, moved = app.session_state["seen"]
    assert first is again and not first.present and moved.present
