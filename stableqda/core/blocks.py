"""Work through long tables in blocks that stay in the processor's cache."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from math import ceil
from typing import Any

from stableqda.core.stopping import stop_if_unwanted

BLOCK_VALUES = 200_000
FEWEST_ROWS = 512  # below this, matrix products lose more than the cache gains
MOST_BLOCK_VALUES = 4_000_000  # in a very wide table, memory counts for more than that
BLOCKS_PER_TASK = 2
FEWEST_BLOCKS_FOR_THREADS = 8
MOST_TASKS = 32

# How tasks are run. The core starts no threads: `stableqda.threads` puts a pool's map here.
task_map: ContextVar[Callable[..., Iterable[Any]]] = ContextVar("task_map", default=map)


def block_slices(n_rows: int, width: int) -> Iterator[slice]:
    size = max(BLOCK_VALUES // width, min(FEWEST_ROWS, ceil(MOST_BLOCK_VALUES / width)))
    for start in range(0, n_rows, size):
        yield slice(start, min(start + size, n_rows))


def sum_over_blocks(compute: Callable[[slice], Any], n_rows: int, width: int) -> Any:
    """The sum of `compute(rows)` over the blocks, in an order that no thread count changes."""
    if n_rows * width <= BLOCK_VALUES:
        return compute(slice(0, n_rows))
    return sum(_run(lambda task: sum(map(compute, task)), n_rows, width))


def for_each_block(fill: Callable[[slice], object], n_rows: int, width: int) -> None:
    def fill_each(task: list[slice]) -> None:
        for part in task:
            fill(part)

    if n_rows * width <= BLOCK_VALUES:
        fill(slice(0, n_rows))
    else:
        list(_run(fill_each, n_rows, width))


def _run(work: Callable[[list[slice]], Any], n_rows: int, width: int) -> Iterable[Any]:
    parts = list(block_slices(n_rows, width))
    size = max(BLOCKS_PER_TASK, ceil(len(parts) / MOST_TASKS))
    tasks = [parts[start : start + size] for start in range(0, len(parts), size)]
    run = map if len(parts) < FEWEST_BLOCKS_FOR_THREADS else task_map.get()

    def wanted_work(task: list[slice]) -> Any:
        stop_if_unwanted()
        return work(task)

    return run(wanted_work, tasks)
