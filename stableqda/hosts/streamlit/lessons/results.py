"""The lessons' results on real data, computed in the background once for all visitors."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from stableqda.errors import InputError
from stableqda.hosts.jobs import Job, Visitor

_THE_SERVER = Visitor()
_results: dict[str, Any] = {}


def result_when_ready(name: str) -> Any:
    """The result, or None so far. Asking for one starts the others, which later steps will need."""
    if name not in _results:
        jobs = _jobs()
        if error := jobs[name].error:
            _jobs.cache_clear()  # so that the next visit tries again
            raise InputError(error)
        for job in (jobs[name], *jobs.values()):
            job.watch(_THE_SERVER)
    return _results.get(name)


@cache
def _jobs() -> dict[str, Job]:
    # Not at the top: it loads scikit-learn, which the Playground starts without.
    from stableqda.hosts.lesson_results import RESULTS

    def steps(name: str) -> Iterator[tuple[float, str]]:
        if name not in _results:
            _results[name] = RESULTS[name]()
        yield 1.0, name

    return {name: Job(partial(steps, name)) for name in RESULTS}
