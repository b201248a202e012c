"""Give whole blocks of a table to the cores, in place of BLAS's own threads.

On a busy machine BLAS threads wait for each other at every product, which makes a run of small
products a hundred times slower.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ContextDecorator, ExitStack, contextmanager
from contextvars import copy_context
from functools import cache, partial
from typing import Any

from threadpoolctl import ThreadpoolController

from stableqda.core.blocks import task_map

CORES = os.cpu_count() or 1


@cache
def _blas() -> tuple[ThreadpoolController, ThreadpoolController]:
    """The libraries with one thread count for the process, and those with one for each thread."""
    found = ThreadpoolController().select(user_api="blas")
    per_thread = [
        library.filepath
        for library in found.lib_controllers
        if library.internal_api == "mkl" or getattr(library, "threading_layer", "") == "openmp"
    ]
    shared = [each.filepath for each in found.lib_controllers if each.filepath not in per_thread]
    return found.select(filepath=shared), found.select(filepath=per_thread)


def _counts(libraries: ThreadpoolController) -> list[int]:
    return [library.num_threads for library in libraries.lib_controllers]


class _SharedLimit:
    """Holds the process's count at 1 from the first caller's entry to the last one's exit."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._found: list[int] = []

    def __enter__(self) -> list[int]:
        with self._lock:
            if not self._inside:
                self._found = _counts(_blas()[0])
                self._set([1] * len(self._found))
            self._inside += 1
            return self._found

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._set(self._found)

    def _set(self, counts: list[int]) -> None:
        if max(self._found, default=1) == 1:
            return
        shared = _blas()[0]
        for library, count in zip(shared.lib_controllers, counts, strict=True):
            library.set_num_threads(count)
        # threadpoolctl obeys only the thread that set a count, until that thread leaves a limit.
        with shared.limit():
            pass


_shared_limit = _SharedLimit()


@contextmanager
def _thread_limit() -> Iterator[list[int]]:
    """Holds this thread's own count at 1, and gives the counts that it found."""
    per_thread = _blas()[1]
    found = _counts(per_thread)
    with ExitStack() as stack:
        if max(found, default=1) > 1:
            stack.enter_context(per_thread.limit(limits=1))
        yield found


def _pool_map(threads: int, work: Callable[[Any], Any], tasks: list[Any]) -> Iterable[Any]:
    def run(task: Any) -> Any:
        task_map.set(map)
        with _thread_limit():
            return work(task)

    # The context carries NumPy's error settings into the threads.
    contexts = [copy_context() for _ in tasks]
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(lambda context, task: context.run(run, task), contexts, tasks)


@contextmanager
def _blocks_on_threads() -> Iterator[int]:
    with _shared_limit as shared, _thread_limit() as own:
        # threadpoolctl does not see Apple's BLAS.
        threads = min(shared + own, default=CORES)
        token = task_map.set(partial(_pool_map, threads) if threads > 1 else task_map.get())
        try:
            yield threads
        finally:
            task_map.reset(token)


class _SerialBlas(ContextDecorator, threading.local):
    """Inside, BLAS has one thread and blocks get as many as it had. It nests, and decorates."""

    def __init__(self) -> None:
        self._entered: list[AbstractContextManager[int]] = []

    def __enter__(self) -> int:
        context = _blocks_on_threads()
        threads = context.__enter__()
        self._entered.append(context)
        return threads

    def __exit__(self, *_: object) -> None:
        self._entered.pop().__exit__(None, None, None)


serial_blas = _SerialBlas()
