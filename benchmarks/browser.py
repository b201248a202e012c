"""Servers on free loopback ports, and Chromium to look at them. The browser tests use them too."""

import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, sync_playwright

APP = Path(__file__).resolve().parents[1] / "app.py"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


class Server(NamedTuple):
    url: str
    port: int
    pid: int


@dataclass
class StaticHost:
    url: str = ""
    sent: int = 0  # bytes of files


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def streamlit_server(
    script: Path = APP, *options: str, port: int | None = None, cwd: Path | None = None
) -> Iterator[Server]:
    """Run `streamlit run script options` until the block ends."""
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"]
    command += ["--server.headless=true", *options]
    with running(command, port, cwd=cwd) as server:
        yield server


@contextmanager
def running(command: list[str], port: int, **options: Any) -> Iterator[Server]:
    """Run a command that serves on this port until the block ends."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    try:
        _wait_for(process, port)
        yield Server(f"http://127.0.0.1:{port}", port, process.pid)
    finally:
        process.kill()
        process.wait()


@contextmanager
def static_server(folder: Path, delay: float = 0.0) -> Iterator[StaticHost]:
    """The plainest of hosts: no compression, and each answer `delay` seconds late."""
    host = StaticHost()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            time.sleep(delay)
            super().do_GET()

        def copyfile(self, source: Any, outputfile: Any) -> None:
            super().copyfile(source, outputfile)
            host.sent += source.tell()

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.socket.listen(128)
        host.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            server.shutdown()


def _wait_for(process: subprocess.Popen[bytes], port: int, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start on port {port}.")
