"""Start the dashboard and its background work."""

import asyncio
import gc
import socket
import tomllib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import numpy as np
import streamlit as st
from starlette.formparsers import MultiPartParser

from stableqda.core.laws.stable_density import stable_density
from stableqda.hosts.streamlit.housekeeping import keep_house
from stableqda.hosts.streamlit.live.routes import ROUTES
from stableqda.hosts.streamlit.shell import main
from stableqda.hosts.streamlit.shipped import CONFIG
from stableqda.live.controls import SLIDERS


def serve(host: str | None = None, port: int | None = None) -> None:
    """Serve until interrupted: on loopback, at the first free port from 8501, unless told."""
    options = dict(_flattened(tomllib.loads(CONFIG.read_text(encoding="utf-8"))))
    chosen = {"server.address": host, "server.port": port}
    options |= {name: value for name, value in chosen.items() if value is not None}
    if host in ("0.0.0.0", "::"):
        # Without a name to print, Streamlit asks a service on the internet for one.
        options["browser.serverAddress"] = socket.gethostname()
    st.App(main, routes=ROUTES, lifespan=lifespan).run(config=options)


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    send_without_delay()
    # The libraries' objects live for ever, and scanning them is most of a collection's cost.
    gc.freeze()
    MultiPartParser.spool_max_size = 0  # or an upload of over 1 MB passes through a file on disk
    chores = [asyncio.create_task(chore()) for chore in (_build_densities, keep_house)]
    yield
    for chore in chores:
        chore.cancel()


def send_without_delay() -> None:
    """Turn off Nagle's algorithm, which holds each reply's body for 40 ms after its headers.

    asyncio does so itself, but not for the kind of socket that Streamlit binds, and Streamlit
    does not hand that socket out. Connections inherit the setting from it.
    """
    for each in gc.get_objects():
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):  # closed, or not TCP
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


async def _build_densities() -> None:
    """Table the stable density at each stop of the sliders, leaving most time to visitors."""
    slider = SLIDERS["model_tail"]
    for alpha in np.arange(slider.high - slider.step, slider.low - slider.step / 2, -slider.step):
        await asyncio.to_thread(stable_density, slider.nearest(alpha), 2)
        await asyncio.sleep(0.01)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
