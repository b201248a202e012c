"""Thirty visitors on one loopback server, alone and beside an analyst's large comparison."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.browser import Server, chromium, streamlit_server
from benchmarks.live_view import baseline_ms
from benchmarks.timing import print_table
from benchmarks.visitor import Visitor
from benchmarks.your_data import write_file
from stableqda.core.spec import ESTIMATORS, LIKELIHOODS
from stableqda.live import Settings, from_link

SECRET = "confidential"
PAUSE = 2.0


def random_change(rng: np.random.Generator) -> dict[str, Any]:
    changes = [
        {"tail": int(rng.integers(30, 101)) / 50},
        {"contamination": int(rng.integers(3)) / 10},
        {"model_tail": int(rng.integers(30, 101)) / 50},
        {"pooling": int(rng.integers(11)) / 10},
        {"estimator": str(rng.choice(ESTIMATORS))},
        {"likelihood": str(rng.choice(LIKELIHOODS))},
    ]
    return changes[rng.integers(len(changes))]


def student(server: Server, number: int, seconds: float) -> tuple[list[float], int]:
    """Response times, and how often anything not the student's own came back."""
    rng = np.random.default_rng(number)
    time.sleep(rng.uniform(0, PAUSE))
    with closing(Visitor(server)) as visitor:
        own, times, strays = Settings(seed=number), [], 0
        visitor.change(seed=number)
        start = time.perf_counter()
        for turn in range(int(seconds / PAUSE)):
            time.sleep(max(0, start + turn * PAUSE - time.perf_counter()))
            change = random_change(rng)
            times.append(visitor.change(**change))
            own = replace(own, **change)
            strays += from_link(visitor.link) != own
        time.sleep(2 * PAUSE)  # until the others have finished
        page = b"".join(each.SerializeToString() for each in visitor.open_page("your_data"))
    return times, strays + (SECRET.encode() in page)


def lesson(server: Server, visitors: int, seconds: float) -> list[object]:
    with ThreadPoolExecutor(visitors) as pool:
        futures = [pool.submit(student, server, number, seconds) for number in range(visitors)]
    results = [future.result() for future in futures if not future.exception()]
    times = 1000 * np.concatenate([times for times, _ in results])
    quantiles = [f"{value:.0f}" for value in np.quantile(times, [0.5, 0.95, 1])]
    return [len(times), *quantiles, visitors - len(results), sum(strays for _, strays in results)]


@contextmanager
def analyst(browser: Browser, server: Server, path: Path) -> Iterator[Page]:
    """Uploads the file, and stays from the start of its comparison until the block ends."""
    with closing(browser.new_page()) as page:
        page.set_default_timeout(300_000)
        page.goto(f"{server.url}/your_data")
        page.get_by_label("Upload a table").set_input_files(path)
        page.locator(".st-key-answer").get_by_text("rows, 30 features").wait_for()
        yield page


def rows(visitors: int, seconds: float, path: Path) -> Iterator[list[object]]:
    with chromium() as browser:
        usual = baseline_ms(browser)
        yield ["The baseline app, one visitor", 9, f"{usual:.0f}", "", "", "", ""]
        with streamlit_server() as server:
            yield [f"{visitors} visitors", *lesson(server, visitors, seconds)]
        with streamlit_server() as server, analyst(browser, server, path):
            yield ["The same, beside a large comparison", *lesson(server, visitors, seconds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=120)
    options = parser.parse_args()
    header = ["", "changes", "median, ms", "95%, ms", "worst, ms", "errors", "others' state seen"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{SECRET}.csv"
        write_file(path, 285_000)
        print_table(header, rows(options.visitors, options.seconds, path))


if __name__ == "__main__":
    main()
