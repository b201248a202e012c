"""Give back the memory of visitors who have left, even while the server is idle."""

import asyncio
import ctypes
import gc
import platform
from typing import Any

import pyarrow
from streamlit import runtime
from streamlit.runtime.state import SessionState

EVERY_SECONDS = 30.0


async def keep_house() -> None:
    while True:
        await asyncio.sleep(EVERY_SECONDS)
        _empty_expired_sessions()
        gc.collect()
        await asyncio.to_thread(_return_free_pages)


def _empty_expired_sessions() -> None:
    """Streamlit drops them only when another session ends, and its loop still holds the last.

    It has no public call for this, which is one reason for the narrow range of its version.
    """
    sessions: Any = runtime.get_instance()._session_mgr
    for _, expired in sessions._session_storage._cache.expire():
        expired.session.shutdown()
        expired.session._fragment_storage.clear()
        # Its own `clear` would keep the widgets' callbacks, and all that they refer to.
        expired.session._session_state = SessionState()


def _return_free_pages() -> None:
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
