"""Long work on a thread of its own, which runs only while some visitor wants the result."""

import logging
import threading
import time
from collections.abc import Callable, Iterator

from stableqda.errors import InputError
from stableqda.threads import serial_blas

Steps = Callable[[], Iterator[tuple[float, str]]]

LARGE_VALUES = 100_000
# Jobs take turns step by step, and a small table never queues behind a large one.
_LARGE_TURNS, _SMALL_TURNS = threading.Semaphore(2), threading.Semaphore(2)


class Job:
    """`steps` is called again after a stop, and must then skip what it has finished."""

    def __init__(self, steps: Steps, values: int, is_present: Callable[[str], bool]) -> None:
        self._steps, self._is_present = steps, is_present
        self._turns = _LARGE_TURNS if values > LARGE_VALUES else _SMALL_TURNS
        self._visitors: set[str] = set()
        self._lock = threading.Lock()
        self._finished = threading.Event()
        self.running = False
        self.progress = (0.0, "the first models")
        self.error: str | None = None

    @property
    def done(self) -> bool:
        return self._finished.is_set()

    def watch(self, visitor: str) -> None:
        """Start, or go on after a stop."""
        with self._lock:
            if self.done:
                return
            self._visitors.add(visitor)
            if not self.running:
                self.running = True
                threading.Thread(target=self._work, name="comparison", daemon=True).start()

    def leave(self, visitor: str) -> None:
        with self._lock:
            self._visitors.discard(visitor)

    def wait(self, seconds: float) -> bool:
        return self._finished.wait(seconds)

    def _wanted(self) -> bool:
        with self._lock:
            self._visitors = set(filter(self._is_present, self._visitors))
            self.running = bool(self._visitors)
            return self.running

    def _work(self) -> None:
        steps = self._steps()
        try:
            while True:
                with self._turns, serial_blas:
                    if not self._wanted():
                        return
                    if (progress := next(steps, None)) is None:
                        break
                    self.progress = progress
                time.sleep(0.001)  # or this thread would take the turn straight back
        except InputError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "The server ran out of memory. Use fewer rows, features or classes."
        except Exception:
            logging.getLogger(__name__).exception("The comparison failed")
            self.error = "The comparison failed unexpectedly. The server's log has the details."
        self.running = False
        self._finished.set()
