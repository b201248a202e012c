"""Work through long tables in blocks that stay in the processor's cache, on all cores."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from contextvars import copy_context
from functools import cache
from typing import Any

from threadpoolctl import LibController, ThreadpoolController

BLOCK_VALUES = 200_000
FEWEST_ROWS = 512  # below this, matrix products lose more than the cache gains
BLOCKS_PER_TASK = 2
FEWEST_BLOCKS_FOR_THREADS = 8
MOST_TASKS = 32


def block_slices(n_rows: int, width: int) -> Iterator[slice]:
    size = max(FEWEST_ROWS, BLOCK_VALUES // width)
    for start in range(0, n_rows, size):
        yield slice(start, min(start + size, n_rows))


def sum_over_blocks(compute: Callable[[slice], Any], n_rows: int, width: int) -> Any:
    """The sum of `compute(rows)` over the blocks, in an order that no thread count changes."""
    parts = list(block_slices(n_rows, width))
    if len(parts) == 1:
        with serial_blas:
            return compute(parts[0])
    size = max(BLOCKS_PER_TASK, -(-len(parts) // MOST_TASKS))
    tasks = [parts[start : start + size] for start in range(0, len(parts), size)]

    def run(task: list[slice]) -> Any:
        return sum(map(compute, task))

    with serial_blas as threads:
        if threads == 1 or len(parts) < FEWEST_BLOCKS_FOR_THREADS:
            return sum(map(run, tasks))
        with ThreadPoolExecutor(threads) as pool:
            # The context carries NumPy's error settings into the threads.
            contexts = [copy_context() for _ in tasks]
            return sum(pool.map(lambda context, task: context.run(run, task), contexts, tasks))


def for_each_block(fill: Callable[[slice], object], n_rows: int, width: int) -> None:
    sum_over_blocks(lambda part: fill(part) is None, n_rows, width)


class _SerialBlas(ContextDecorator):
    """Holds BLAS to one thread while anyone is inside, and gives the count that it had.

    On a busy machine BLAS threads wait for each other at every product, which makes a run of
    small products a hundred times slower. Whole blocks go to that many threads instead.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._counts: list[int] = []

    def __enter__(self) -> int:
        with self._lock:
            if not self._inside:
                self._counts = [library.num_threads for library in _blas_libraries()]
                for library in _blas_libraries():
                    library.set_num_threads(1)
            self._inside += 1
            return min(self._counts, default=1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                for library, count in zip(_blas_libraries(), self._counts, strict=True):
                    library.set_num_threads(count)


@cache
def _blas_libraries() -> list[LibController]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


serial_blas = _SerialBlas()
