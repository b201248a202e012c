"""A simulated visitor: the messages that a browser sends, without the cost of drawing."""

import json
import time
from contextlib import ExitStack
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.browser import Server

PATIENCE = 120


class Visitor:
    """Opens a session of its own, on the Playground unless another page is named."""

    def __init__(self, server: Server, page: str = "") -> None:
        self._open = ExitStack()
        self._session = self._connect(server, "_stcore/stream")
        self.frames = self._connect(server, "live-view/frames")
        elements = [message.delta.new_element for message in self.open_page(page)]
        data = [json.loads(each.bidi_component.json or "{}") for each in elements]
        self.token = next(each["token"] for each in data if "token" in each)
        self.link = ""

    def open_page(self, name: str) -> list[ForwardMsg]:
        """Everything that the server sends until the page's script has run."""
        request = BackMsg()
        request.rerun_script.page_name = name
        self._session.send(request.SerializeToString())
        messages: list[ForwardMsg] = []
        while not messages or messages[-1].WhichOneof("type") != "script_finished":
            messages.append(ForwardMsg.FromString(self._session.recv(PATIENCE, decode=False)))
        return messages

    def send(self, **request: Any) -> None:
        """Ask for a frame, without waiting for it."""
        request = {"link": self.link, "changes": [], "aspect": 1.15, "hold": False} | request
        self.frames.send(json.dumps({"id": 0, "token": self.token, "request": request}))

    def reply(self) -> dict[str, Any]:
        while not (reply := json.loads(self.frames.recv(PATIENCE))):
            pass  # a heartbeat
        return reply

    def change(self, **values: Any) -> float:
        """Set controls, and return the seconds until the whole frame has arrived."""
        start = time.perf_counter()
        self.send(changes=[{"do": "set", "name": n, "k": 0, "value": v} for n, v in values.items()])
        frame = self.reply()["answer"]
        seconds = time.perf_counter() - start
        if frame.get("expired") or frame["problems"]:
            raise RuntimeError(frame.get("problems", "The session has expired."))
        self.link = frame["link"]
        return seconds

    def close(self) -> None:
        self._open.close()

    def _connect(self, server: Server, path: str) -> ClientConnection:
        address = f"ws://127.0.0.1:{server.port}/{path}"
        limits = {"max_size": None, "max_queue": None, "open_timeout": PATIENCE}
        return self._open.enter_context(connect(address, proxy=None, **limits))
