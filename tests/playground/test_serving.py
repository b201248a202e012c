import asyncio
import gc
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from benchmarks.browser import APP, streamlit_server
from benchmarks.visitor import Visitor
from stableqda.hosts.streamlit.server import lifespan, send_without_delay, serve
from stableqda.live import from_link


def test_the_command_starts_with_safe_defaults(monkeypatch):
    started = []
    monkeypatch.setattr(st.App, "run", lambda self, config: started.append(config))
    monkeypatch.setattr(st.config, "_main_script_path", None)  # st.App sets it for the process
    serve()
    serve("localhost", 9000)
    serve("0.0.0.0")
    default, chosen, room = started
    assert room["browser.serverAddress"]  # or Streamlit looks its address up on the internet
    assert default["server.address"] == "127.0.0.1" and "server.port" not in default
    assert (chosen["server.address"], chosen["server.port"]) == ("localhost", 9000)
    for options in started:
        assert options["browser.gatherUsageStats"] is False
        assert options["client.showErrorDetails"] == "none"
        assert options["server.maxUploadSize"] == 500


def test_the_last_visitors_state_is_freed_on_an_idle_server(tmp_path):
    hasty = "from stableqda.hosts.streamlit import housekeeping\nhousekeeping.EVERY_SECONDS = 0.2\n"
    script = tmp_path / "app.py"
    script.write_text(f"import sys\nsys.path.append({str(APP.parent)!r})\n{hasty}{APP.read_text()}")
    options = ("--server.address=127.0.0.1", "--server.disconnectedSessionTTL=1")
    with streamlit_server(script, *options) as server:
        leaving, staying = Visitor(server), Visitor(server)
        leaving.close()
        wait_until_expired(leaving)
        staying.change(tail=1.1)
        assert from_link(staying.link).tail == 1.1
        staying.close()
        wait_until_expired(staying)


def wait_until_expired(visitor):
    with pytest.raises(RuntimeError, match="expired"):
        for _ in range(150):
            time.sleep(0.2)
            visitor.change()


def test_connections_are_not_held_back_by_nagles_algorithm():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        send_without_delay()
        with socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_an_upload_is_never_spooled_to_disk(monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)

    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'
        yield b"1" * 3_000_000 + b"\r\n--x--\r\n"

    async def upload():
        async with lifespan(None):
            headers = Headers({"content-type": "multipart/form-data; boundary=x"})
            return (await MultiPartParser(headers, body()).parse())["f"]

    # On a thread of its own, since the browser tests leave an event loop running on this one.
    with ThreadPoolExecutor(1) as pool:
        received = pool.submit(asyncio.run, upload()).result()
    assert received.size == 3_000_000
    assert received.file.name is None
