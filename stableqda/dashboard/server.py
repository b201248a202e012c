"""Start the dashboard, and keep a long-running server light."""

import asyncio
import gc
import tomllib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st

from stableqda.dashboard.live.routes import ROUTES
from stableqda.dashboard.shell import main
from stableqda.dashboard.shipped import CONFIG

_COLLECT_EVERY_SECONDS = 30


def serve(host: str | None = None, port: int | None = None) -> None:
    """Serve until interrupted: on loopback, at the first free port from 8501, unless told."""
    options = dict(_flattened(tomllib.loads(CONFIG.read_text(encoding="utf-8"))))
    chosen = {"server.address": host, "server.port": port}
    options |= {name: value for name, value in chosen.items() if value is not None}
    st.App(main, routes=ROUTES, lifespan=lifespan).run(config=options)


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    # The libraries' objects live for ever, and scanning them is most of a collection's cost.
    gc.freeze()
    collector = asyncio.create_task(_collect_garbage())
    yield
    collector.cancel()


async def _collect_garbage() -> None:
    """Free the tables of visitors who have left, even while the server is idle."""
    while True:
        await asyncio.sleep(_COLLECT_EVERY_SECONDS)
        gc.collect()


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
