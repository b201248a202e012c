"""Time rivals in turn, so that a slow spell of the machine touches them all."""

import time
from collections.abc import Callable, Iterable, Sequence


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def best_times(*calls: Callable[[], object], budget: float = 1.0, fewest: int = 3) -> list[float]:
    """Each call's least time, over at least `fewest` rounds and about `budget` seconds in all."""
    best, rounds, end = [float("inf")] * len(calls), 0, time.perf_counter() + budget
    while rounds < fewest or time.perf_counter() < end:
        for i, call in enumerate(calls):
            best[i] = min(best[i], seconds(call))
        rounds += 1
    return best


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is ready."""
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
