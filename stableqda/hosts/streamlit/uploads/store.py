"""The store of visitors' tabs: in memory, of bounded size, and expiring."""

import ctypes
import gc
import os
import platform
from collections.abc import Callable
from threading import RLock
from time import monotonic

import pyarrow
from cachetools import TTLCache

from stableqda.errors import InputError
from stableqda.hosts.streamlit.uploads.tab import Tab

KEPT_SECONDS = 2 * 3600
RESULTS_KEPT_SECONDS = 5 * 60
_EMPTY_TAB_BYTES = 50_000


class _Tabs(TTLCache):
    """A tab that is pushed out or expires is emptied, since a session may still point to it."""

    def popitem(self) -> tuple[str, Tab]:
        secret, tab = super().popitem()
        tab.lose()
        return secret, tab

    def expire(self, time: float | None = None) -> list[tuple[str, Tab]]:
        expired = super().expire(time)
        for _, tab in expired:
            tab.lose()
        return expired


class Store:
    """Tabs by their secrets. When it is full, the tab that was seen longest ago goes first."""

    def __init__(self, most_bytes: int, clock: Callable[[], float] = monotonic) -> None:
        self.most_bytes, self._clock = most_bytes, clock
        self._tabs = _Tabs(most_bytes, KEPT_SECONDS, clock, _size)
        self._lock = RLock()

    def find(self, secret: str) -> Tab | None:
        """The tab, if it is still held. Its time starts again, and it is weighed again."""
        with self._lock:
            if (tab := self._tabs.get(secret)) is not None:
                self._hold(secret, tab)
            return tab

    def open(self, secret: str) -> Tab:
        """The tab, or an empty one in its place."""
        with self._lock:
            return self.find(secret) or self._hold(secret, Tab())

    def check_room(self, n_bytes: int) -> None:
        if n_bytes + _EMPTY_TAB_BYTES > self.most_bytes:
            raise InputError(self._too_large)

    def sweep(self) -> None:
        """Drop the tabs that have expired, and the results of those that have gone quiet."""
        with self._lock:
            self._tabs.expire()
            # Reading a value counts as a use, so go through them from the longest unseen.
            for secret, _ in sorted(self._tabs.items(), key=lambda item: item[1].seen):
                tab = self._tabs.get(secret)
                if tab and self._clock() - tab.seen > RESULTS_KEPT_SECONDS:
                    tab.drop_derived()

    @property
    def _too_large(self) -> str:
        return (
            f"This server holds at most {self.most_bytes / 2**20:,.0f} MB of visitors' tables. "
            "Save a sample of the rows, or fewer columns."
        )

    def _hold(self, secret: str, tab: Tab) -> Tab:
        if _size(tab) > self.most_bytes:
            tab.forget()
            tab.refusal = self._too_large
        self._tabs.pop(secret, None)  # or making room for it could push it out
        self._tabs[secret], tab.seen = tab, self._clock()
        return tab


def _size(tab: Tab) -> int:
    return _EMPTY_TAB_BYTES + tab.n_bytes


STORE = Store(int(os.environ.get("STABLEQDA_STORE_MB", 2048)) * 2**20)


def keep_house() -> None:
    """For the server's timer: give back the memory of visitors who have left."""
    STORE.sweep()
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
