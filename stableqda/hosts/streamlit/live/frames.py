"""The socket over which a live view asks for its frames.

A Streamlit rerun would cost several times a frame's own work. A POST would wait 40 ms between its
reply's headers and body, since Streamlit leaves Nagle's algorithm on.
"""

import asyncio
import json
import secrets
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from stableqda.hosts.replies import reply
from stableqda.lessons.state import LessonState
from stableqda.live.state import LiveState
from stableqda.threads import serial_blas

LONGEST_MESSAGE = 3_000_000
HEARTBEAT_SECONDS = 5.0
_TOO_LARGE, _NOT_A_REQUEST = 1009, 1007  # a WebSocket's reasons for closing

# Weak, so that a view and its table go when their visitor does.
_states: WeakValueDictionary[str, LiveState] = WeakValueDictionary()
_tokens: WeakKeyDictionary[LiveState, str] = WeakKeyDictionary()
# Slow frames are computed one at a time, so a room full of them costs a bystander one thread.
_slow_lane = asyncio.Lock()


def token_of(state: LiveState) -> str:
    """The secret by which the browser, and nobody else, reaches this view."""
    token = _tokens.setdefault(state, secrets.token_urlsafe(24))
    _states[token] = state
    return token


def find_state(token: str) -> LiveState | None:
    return _states.get(token)


async def serve_frames(socket: WebSocket) -> None:
    """Answer the messages in order. Those of a visitor who has left are never computed."""
    await socket.accept()
    messages: asyncio.Queue[dict[str, Any]] = asyncio.Queue(maxsize=4)
    answering = asyncio.create_task(_answer_all(socket, messages))
    try:
        async for text in socket.iter_text():
            if len(text) > LONGEST_MESSAGE:
                return await socket.close(_TOO_LARGE)
            try:
                sent = json.loads(text)
                message = {"id": int(sent["id"]), "request": dict(sent["request"])}
            except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
                return await socket.close(_NOT_A_REQUEST)
            await messages.put(message | {"token": str(sent.get("token"))})
    finally:
        answering.cancel()


async def _answer_all(socket: WebSocket, messages: asyncio.Queue[dict[str, Any]]) -> None:
    while True:
        with suppress(WebSocketDisconnect, RuntimeError):  # closed: the reader ends this task
            await _answer(socket, await messages.get())


async def _answer(socket: WebSocket, message: Mapping[str, Any]) -> None:
    work = asyncio.create_task(reply_in_turn(message))
    try:
        while not (await asyncio.wait([work], timeout=HEARTBEAT_SECONDS))[0]:
            await socket.send_text("{}")  # or the browser would take the line for dead
        await socket.send_text(work.result())
    finally:
        work.cancel()


async def reply_in_turn(message: Mapping[str, Any]) -> str:
    async with _slow_lane if LessonState.is_slow(message["request"]) else nullcontext():
        return await run_in_threadpool(_computed, message)


def _computed(message: Mapping[str, Any]) -> str:
    with serial_blas:
        return reply(message, find_state(message["token"]))
