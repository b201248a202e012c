"""The exported site against the baseline app: its size, its start, and a drag, near and far."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.browser import chromium, static_server
from benchmarks.live_view import (
    BASELINE_PICTURE,
    baseline_server,
    key_press_ms,
    pictures_per_second,
    visit,
)
from benchmarks.timing import print_table
from stableqda.hosts.site.export import export_site

# Records, by the page's own clock, when there is a picture, and when Python has redrawn it.
_STOPWATCH = """
window.seen = {};
(function look() {
  const root = document.querySelector("main > div")?.shadowRoot;
  if (root?.querySelector(".card *")) seen.picture ??= performance.now();
  if (root?.querySelector(%r)) seen.live = performance.now();
  else requestAnimationFrame(look);
})();
"""


def first_visit(browser: Browser, url: str) -> tuple[float, float, list[float]]:
    """Seconds to the first picture and to a computed one, and each drag's pictures a second."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.add_init_script(_STOPWATCH % '[data-frame][aria-busy="false"]')
        page.goto(url)
        page.wait_for_function("seen.live", timeout=120_000, polling=200)
        seen = page.evaluate("seen")
        page.evaluate("navigator.serviceWorker.ready")
        # The second finds Python optimized, and the frames of the first kept.
        rates = [pictures_per_second(page) for _ in range(2)]
        return seen["picture"] / 1000, seen["live"] / 1000, rates


def rows(browser: Browser, folder: Path, visits: int) -> Iterator[list[str]]:
    """Each visit is set against redraws of the baseline that were timed just before it."""
    with baseline_server() as server, visit(browser, server.url, BASELINE_PICTURE) as baseline:
        for delay in (0.0, 0.1):
            ratios = []
            with static_server(folder, delay) as host:
                for _ in range(visits):
                    usual = (
                        median(key_press_ms(baseline, BASELINE_PICTURE) for _ in range(2)) / 1000
                    )
                    picture, live, rates = first_visit(browser, host.url)
                    drags = [rate * usual for rate in rates]
                    ratios.append((usual, picture / usual, live / usual, *drags))
            cells = [*map(median, zip(*ratios, strict=True)), host.sent / visits / 1e6]
            yield [f"{1000 * delay:.0f}", *(f"{cell:.3g}" for cell in cells)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    # The baseline's slider has room for so many presses.
    parser.add_argument("--visits", type=int, default=5, choices=range(1, 7))
    visits = parser.parse_args().visits
    header = ["delay, ms", "baseline redraw, s", "first picture, redraws", "live, redraws"]
    header += ["first drag, pictures a redraw", "second drag", "sent, MB"]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        start = time.perf_counter()
        export_site(Path(folder), report=lambda _: None)
        print(f"The export took {time.perf_counter() - start:.0f} s.\n")
        print_table(header, rows(browser, Path(folder), visits))


if __name__ == "__main__":
    main()
