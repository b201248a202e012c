"""Start the dashboard and its background work."""

import asyncio
import gc
import os
import re
import socket
import tomllib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Any

import numpy as np
import streamlit as st

from stableqda.core.laws.stable_density import stable_density
from stableqda.hosts.streamlit.lessons.results import result_when_ready
from stableqda.hosts.streamlit.routes import MIDDLEWARE, ROUTES
from stableqda.hosts.streamlit.shell import main
from stableqda.hosts.streamlit.shipped import CONFIG
from stableqda.hosts.streamlit.uploads.store import keep_house
from stableqda.lessons.results import supply
from stableqda.live.controls import SLIDERS


def serve(host: str | None = None, port: int | None = None) -> None:
    """Serve until interrupted. Arguments outrank `STREAMLIT_*` variables, then come defaults."""
    shipped = _flattened(tomllib.loads(CONFIG.read_text(encoding="utf-8")))
    options = {name: value for name, value in shipped if _variable(name) not in os.environ}
    chosen = {"server.address": host, "server.port": port}
    options |= {name: value for name, value in chosen.items() if value is not None}
    address = options.get("server.address", os.environ.get(_variable("server.address")))
    if address in ("0.0.0.0", "::") and _variable("browser.serverAddress") not in os.environ:
        # Without a name to print, Streamlit asks a service on the internet for one.
        options["browser.serverAddress"] = socket.gethostname()
    st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan).run(config=options)


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    supply(result_when_ready)
    # The libraries' objects live for ever, and scanning them is most of a collection's cost.
    gc.freeze()
    chores = [asyncio.create_task(chore()) for chore in (_build_densities, _keep_house)]
    yield
    for chore in chores:
        chore.cancel()


async def _keep_house() -> None:
    while True:
        await asyncio.sleep(30)
        await asyncio.to_thread(keep_house)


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


def _variable(option: str) -> str:
    """The environment variable of one of Streamlit's options, as its manual spells them."""
    return "STREAMLIT_" + re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", option).upper()
