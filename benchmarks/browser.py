"""A dashboard on a free loopback port, and Chromium to look at it. The browser tests use both."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

APP = Path(__file__).resolve().parents[1] / "app.py"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


class Server(NamedTuple):
    url: str
    port: int
    pid: int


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
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)
    try:
        _wait_for(process, port)
        yield Server(f"http://127.0.0.1:{port}", port, process.pid)
    finally:
        process.kill()
        process.wait()


def _wait_for(process: subprocess.Popen[bytes], port: int, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start on port {port}.")
