import streamlit as st

from stableqda.dashboard.server import serve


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
