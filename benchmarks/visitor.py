"""A simulated visitor: the requests that a browser makes, without the cost of drawing."""

import json
import time
import urllib.request
from contextlib import ExitStack
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.browser import Server

PATIENCE = 120


class Visitor:
    """Opens a session of its own on the Playground."""

    def __init__(self, server: Server) -> None:
        self._url = server.url
        address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        self._open = ExitStack()
        self._socket = self._open.enter_context(
            connect(address, proxy=None, max_size=None, max_queue=None)
        )
        self._http = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        elements = (message.delta.new_element for message in self.open_page(""))
        view = next(each.bidi_component for each in elements if each.HasField("bidi_component"))
        self._token = json.loads(view.json)["token"]
        self.link = ""
        self.change()

    def open_page(self, name: str) -> list[ForwardMsg]:
        """Everything that the server sends until the page's script has run."""
        request = BackMsg()
        request.rerun_script.page_name = name
        self._socket.send(request.SerializeToString())
        messages: list[ForwardMsg] = []
        while not messages or messages[-1].WhichOneof("type") != "script_finished":
            messages.append(ForwardMsg.FromString(self._socket.recv(PATIENCE, decode=False)))
        return messages

    def change(self, **values: Any) -> float:
        """Set controls, and return the seconds until the whole frame has arrived."""
        changes = [{"do": "set", "name": name, "k": 0, "value": v} for name, v in values.items()]
        body = {"link": self.link, "changes": changes, "aspect": 1.15, "hold": False}
        request = urllib.request.Request(
            f"{self._url}/live-view/frame", json.dumps(body).encode(), {"X-Live-View": self._token}
        )
        start = time.perf_counter()
        with self._http.open(request, timeout=PATIENCE) as response:
            content = response.read()
        seconds = time.perf_counter() - start
        frame = json.loads(content)
        if frame.get("expired") or frame["problems"]:
            raise RuntimeError(frame.get("problems", "The session has expired."))
        self.link = frame["link"]
        return seconds

    def close(self) -> None:
        self._open.close()
