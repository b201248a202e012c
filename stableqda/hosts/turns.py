"""A fair queue for the processor, so that many visitors' work cannot crowd out each other's."""

import math
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from stableqda.core.stopping import stop_if_unwanted

_LOOK_AGAIN_SECONDS = 0.2


class Turns:
    """`places` threads work at once, first come, first served.

    A turn that has lasted `longest` seconds goes on, but no longer keeps anyone waiting.
    """

    def __init__(self, places: int, longest: float = math.inf) -> None:
        self._places, self._longest = places, longest
        self._waiting: deque[object] = deque()
        self._began: dict[object, float] = {}
        self._changed = threading.Condition()

    @contextmanager
    def take(self) -> Iterator[None]:
        """Wait for a turn. Work that is no longer wanted leaves the queue, by `Stopped`."""
        ticket = object()
        with self._changed:
            self._waiting.append(ticket)
            try:
                while self._waiting[0] is not ticket or self._full():
                    self._changed.wait(_LOOK_AGAIN_SECONDS)
                    stop_if_unwanted()
                self._began[ticket] = monotonic()
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                del self._began[ticket]
                self._changed.notify_all()

    def _full(self) -> bool:
        recent = monotonic() - self._longest
        return sum(began > recent for began in self._began.values()) >= self._places
