"""The server's memory over 10,000 frames, and as visitors with uploads come and go."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import psutil

from benchmarks.browser import APP, chromium, streamlit_server
from benchmarks.classroom import analyst, random_change
from benchmarks.timing import print_table
from benchmarks.visitor import Visitor
from benchmarks.your_data import write_file

FRAMES = 10_000
# A departed visitor's session is kept for two minutes by default; this only saves the wait.
SHORT_MEMORY = "--server.disconnectedSessionTTL=2"
SETTLE_SECONDS = 45


def rows(path: Path) -> Iterator[list[str]]:
    with streamlit_server(APP, SHORT_MEMORY) as server, chromium() as browser:

        def reading(moment: str) -> list[str]:
            return [moment, f"{psutil.Process(server.pid).memory_info().rss / 1e6:.0f}"]

        rng = np.random.default_rng(0)
        with closing(Visitor(server)) as visitor:
            for frame in range(1, FRAMES + 1):
                visitor.change(**random_change(rng))
                if frame in (100, FRAMES // 5, FRAMES // 2, FRAMES):
                    yield reading(f"After {frame:,} frames")
        for turn in ("Two", "Two more"):
            with ExitStack() as stack:
                pages = [stack.enter_context(analyst(browser, server, path)) for _ in range(2)]
                time.sleep(10)
                yield reading(f"{turn} analysts, with {path.stat().st_size / 1e6:.0f} MB each")
                for page in pages:
                    forget = page.get_by_role("button", name="Forget my file")
                    forget.click()
                    forget.wait_for(state="hidden")
            time.sleep(SETTLE_SECONDS)
            yield reading("After they forget their files and leave")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "transactions.csv"
        write_file(path, 285_000)
        print_table(["moment", "resident MB"], rows(path))


if __name__ == "__main__":
    main()
