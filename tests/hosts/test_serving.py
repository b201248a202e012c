import asyncio
import gzip
import http.client
import json
import os
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import streamlit as st
from websockets.exceptions import ConnectionClosed

from benchmarks.browser import APP, free_port, running
from benchmarks.visitor import Visitor
from stableqda.hosts.streamlit.live import frames
from stableqda.hosts.streamlit.server import serve
from stableqda.live import Settings, from_link


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The `stableqda` command, told its port by a variable."""
    port = free_port()
    told = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    env = os.environ | told | {"PYTHONPATH": str(APP.parent)}
    command = [sys.executable, "-m", "stableqda"]
    with running(command, port, env=env, cwd=tmp_path_factory.mktemp("empty")) as started:
        yield started


@pytest.fixture
def options_of(monkeypatch):
    """The options that `serve` gives to Streamlit."""
    started = []
    monkeypatch.setattr(st.App, "run", lambda self, config: started.append(config))
    monkeypatch.setattr(st.config, "_main_script_path", None)  # st.App sets it for the process
    return lambda *arguments: serve(*arguments) or started.pop()


def get(server, path, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response, response.read()


def test_the_command_starts_with_safe_defaults(options_of):
    default, chosen, room = options_of(), options_of("localhost", 9000), options_of("0.0.0.0")
    assert room["browser.serverAddress"]  # or Streamlit looks its address up on the internet
    assert default["server.address"] == "127.0.0.1" and "server.port" not in default
    assert (chosen["server.address"], chosen["server.port"]) == ("localhost", 9000)
    for options in (default, chosen, room):
        assert options["browser.gatherUsageStats"] is False
        assert options["client.showErrorDetails"] == "none"


def test_variables_outrank_the_defaults_and_arguments_outrank_them(options_of, monkeypatch):
    for name in options_of():
        with monkeypatch.context() as patched:
            patched.setenv(st.config.get_config_options()[name].env_var, "1")
            assert name not in options_of()
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "0.0.0.0")
    assert options_of()["browser.serverAddress"]
    assert options_of("localhost")["server.address"] == "localhost"
    monkeypatch.setenv("STREAMLIT_BROWSER_SERVER_ADDRESS", "localhost")
    assert "browser.serverAddress" not in options_of()


def test_scripts_are_sent_compressed_and_streamlits_too(server):
    streamlits = re.search(r'src="\.(/static/js/[^"]+)"', get(server, "/")[1].decode())[1]
    for path in (streamlits, "/live-view/live/view.js", "/any/prefix/live-view/live/view.js"):
        response, packed = get(server, path, **{"Accept-Encoding": "gzip"})
        assert "javascript" in response.headers["Content-Type"]
        assert gzip.decompress(packed) == get(server, path)[1]


def test_a_script_is_not_sent_twice_and_only_scripts_are_served(server):
    tag = get(server, "/live-view/live/view.js")[0].headers["ETag"]
    assert get(server, "/live-view/live/view.js", **{"If-None-Match": tag})[0].status == 304
    assert get(server, "/live-view/lessons/ready.py")[0].status == 404


def test_a_view_answers_only_to_its_own_token(server):
    with closing(Visitor(server)) as first, closing(Visitor(server)) as second:
        first.change(tail=1.1)
        second.change()
        assert (from_link(first.link).tail, from_link(second.link)) == (1.1, Settings())
        second.token = "from before a restart"
        with pytest.raises(RuntimeError, match="expired"):
            second.change()


def test_a_bad_request_is_refused_and_the_view_goes_on(server):
    with closing(Visitor(server)) as visitor:
        visitor.send(aspect="wide")
        assert visitor.reply()["refused"]
        visitor.change(tail=1.1)
        visitor.frames.send("not a message")
        with pytest.raises(ConnectionClosed):
            visitor.reply()


class HeldView:
    """Records the requests that it begins, and finishes a slow one only when it is let go."""

    def __init__(self):
        self.begun, self.let_go = [], threading.Event()

    def answer(self, request):
        self.begun.append(request["name"])
        return "step" not in request or self.let_go.wait(60)


def test_slow_steps_queue_without_holding_up_others_and_leavers_cost_nothing(monkeypatch):
    monkeypatch.setattr(frames, "_slow_lane", asyncio.Lock())
    view = HeldView()

    def ask(**request):
        message = {"id": 0, "token": frames.token_of(view), "request": request}
        return asyncio.create_task(frames.reply_in_turn(message))

    async def hall():
        students = [ask(name=number, step="few-rows/map") for number in range(120)]
        assert json.loads(await ask(name="bystander"))["answer"]
        for leaver in students[1:-1]:
            leaver.cancel()
        view.let_go.set()
        await asyncio.gather(students[0], students[-1])

    # On a thread of its own, since the browser tests leave an event loop running on this one.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, hall()).result()
    assert sorted(view.begun, key=str) == [0, 119, "bystander"]
