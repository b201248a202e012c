"""Let whoever started a long computation end it early, at a place where that is safe."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_wanted: ContextVar[Callable[[], bool]] = ContextVar("wanted", default=lambda: True)


class Stopped(BaseException):
    """Nobody wants the result any more. Like Ctrl+C, it passes through `except Exception`."""


def stop_if_unwanted() -> None:
    """Call this once in each round of a long loop. It costs a fraction of a microsecond."""
    if not _wanted.get()():
        raise Stopped


@contextmanager
def only_while(wanted: Callable[[], bool]) -> Iterator[None]:
    """Inside, `stop_if_unwanted` raises `Stopped` once `wanted()` is false."""
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)
