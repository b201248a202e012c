import time

import pytest
import streamlit as st

from benchmarks.browser import APP, streamlit_server
from benchmarks.visitor import Visitor
from stableqda.hosts.streamlit.server import serve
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
