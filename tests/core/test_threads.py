"""A call leaves BLAS as it found it, whichever threads make it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from stableqda import QDA, threads
from stableqda.core.blocks import for_each_block
from stableqda.threads import serial_blas


def counts():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def in_thread(call):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call).result()


@pytest.fixture
def two_threads():
    """BLAS at two threads, set as the environment would: by no thread that is still alive."""
    threads._blas.cache_clear()
    if not counts():
        pytest.skip("threadpoolctl does not see this BLAS")
    before = in_thread(lambda: threadpool_limits(2, "blas"))
    yield
    in_thread(before.restore_original_limits)


def test_after_a_fit_other_threads_and_the_users_limits_still_work(two_threads, classes):
    QDA().fit(*classes(n=2000))

    def limited():
        with threadpool_limits(1):
            mine = counts()
        with serial_blas as found:
            return mine, found, counts()

    assert in_thread(limited) == ({1}, 2, {1})
    assert counts() == {2}
    with threadpool_limits(1), serial_blas as found:
        assert found == 1
    assert counts() == {2}


def test_overlapping_calls_hold_blas_until_the_last_one_leaves(two_threads):
    entered, first_left = threading.Event(), threading.Event()

    def second():
        with serial_blas as found:
            entered.set()
            first_left.wait()
            return found, counts()

    with ThreadPoolExecutor(1) as pool:
        with serial_blas:
            result = pool.submit(second)
            entered.wait()
        first_left.set()
        assert result.result() == (2, {1})
        assert counts() == {2}


def test_blocks_go_to_threads_even_where_blas_is_not_seen(monkeypatch):
    nothing = ThreadpoolController().select(user_api="none")
    monkeypatch.setattr(threads, "_blas", lambda: (nothing, nothing))
    monkeypatch.setattr(threads, "CORES", 2)
    workers = set()
    with serial_blas:
        for_each_block(lambda _: workers.add(threading.current_thread()), 1_000_000, 10)
    assert threading.current_thread() not in workers


def test_the_number_of_threads_changes_no_digit(two_threads, classes):
    X, y = classes(p=20, n=100_000, n_classes=2)
    parallel = QDA().fit(X, y).predict_log_proba(X)
    with threadpool_limits(1):
        assert_array_equal(QDA().fit(X, y).predict_log_proba(X), parallel)
    assert np.isfinite(parallel).all()
