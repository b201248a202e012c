"""Background work: it runs only while some visitor wants the result, and takes turns."""

import logging
import threading
from collections.abc import Callable, Iterator
from time import monotonic

from stableqda.core.stopping import Stopped, only_while, stop_if_unwanted
from stableqda.errors import InputError
from stableqda.hosts.turns import Turns
from stableqda.threads import serial_blas

Steps = Callable[[], Iterator[tuple[float, str]]]

# A job is large if its table is, or once it has worked this long. Small ones never queue behind it.
LARGE_VALUES = 100_000
LARGE_SECONDS = 3.0
_LARGE_TURNS, _SMALL_TURNS = Turns(2), Turns(2, longest=1.0)


class Visitor:
    """Someone who waits for jobs. One that never leaves stands for the server itself."""

    present = True

    def leave(self) -> None:
        self.present = False


class Job:
    """Long work on a thread of its own.

    `steps()` does the work piece by piece. It stores each partial result where its reader will
    look, and yields the share done and what comes next. After a stop it is called again, and must
    then skip what it has finished. A stop comes between two pieces, or inside one wherever it calls
    `stop_if_unwanted`. `values` is the size of the table that it works on.
    """

    def __init__(self, steps: Steps, values: int = 0) -> None:
        self._steps, self._values = steps, values
        self._seconds = 0.0
        self._visitors: frozenset[Visitor] = frozenset()
        self._lock = threading.Lock()
        self._finished = threading.Event()
        self.running = False
        self.progress = (0.0, "the first results")
        self.error: str | None = None

    @property
    def done(self) -> bool:
        return self._finished.is_set()

    def watch(self, visitor: Visitor) -> None:
        """Start, or go on after a stop."""
        with self._lock:
            if self.done:
                return
            self._visitors = frozenset(each for each in self._visitors if each.present) | {visitor}
            if not self.running:
                self.running = True
                threading.Thread(target=self._work, name="job", daemon=True).start()

    def leave(self, visitor: Visitor) -> None:
        with self._lock:
            self._visitors -= {visitor}

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has finished, after waiting at most so long."""
        return self._finished.wait(seconds)

    def _wanted(self) -> bool:
        return any(visitor.present for visitor in self._visitors)

    def _work(self) -> None:
        while not self._ran_to_the_end():
            with self._lock:  # a visitor may have come back while the work was stopping
                if not self._wanted():
                    self.running = False
                    return
        with self._lock:
            self.running = False
            self._finished.set()

    def _ran_to_the_end(self) -> bool:
        try:
            with only_while(self._wanted):
                steps = self._steps()
                while progress := self._next_in_turn(steps):
                    self.progress = progress
        except Stopped:
            return False
        except InputError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "The server ran out of memory. Use fewer rows, features or classes."
        except Exception:
            logging.getLogger(__name__).exception("Background work failed")
            self.error = "The work failed unexpectedly. The server's log has the details."
        return True

    def _next_in_turn(self, steps: Iterator[tuple[float, str]]) -> tuple[float, str] | None:
        large = self._values > LARGE_VALUES or self._seconds > LARGE_SECONDS
        with (_LARGE_TURNS if large else _SMALL_TURNS).take(), serial_blas:
            stop_if_unwanted()
            began = monotonic()
            progress = next(steps, None)
            self._seconds += monotonic() - began
            return progress
