"""From a key press to each lesson step on screen, against one redraw of the baseline."""

import time
from collections.abc import Iterator

from playwright.sync_api import Page

from benchmarks.browser import chromium, streamlit_server
from benchmarks.live_view import baseline_ms
from benchmarks.timing import print_table
from stableqda.lessons.course import STEPS

READING_MS = 500  # between steps; far less than anyone takes, so little is prepared ahead
_TIME_TO = """(root, { key, charted }) => new Promise((resolve) => {
  const start = performance.now();
  dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
  const look = () => {
    const shown = root.matches(`[data-step="${key}"]:not(.pending)`);
    const done = shown && (!charted || root.querySelector("[data-drawn]"));
    requestAnimationFrame(done ? () => resolve(performance.now() - start) : look);
  };
  look();
})"""


def wait_for_step(page: Page, key: str) -> None:
    page.wait_for_selector(f'[data-step="{key}"][aria-busy="false"]')
    if key in STEPS and STEPS[key].chart:
        page.wait_for_selector("[data-drawn]")


def open_step(page: Page, url: str, key: str) -> None:
    page.goto("{}/lessons?lesson={}&step={}".format(url, *key.split("/")))
    wait_for_step(page, key)


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).last.click()


def timings(page: Page, url: str) -> Iterator[tuple[str, float]]:
    """On a fresh server, so that every step is computed for the first time."""
    first, *others = STEPS
    start = time.perf_counter()
    page.goto(f"{url}/lessons")
    wait_for_step(page, first)
    yield f"{first} (cold, with the page's load)", 1000 * (time.perf_counter() - start)
    for key in others:
        page.wait_for_timeout(READING_MS)
        shown = {"key": key, "charted": STEPS[key].chart is not None}
        yield key, page.locator("[data-step]").evaluate(_TIME_TO, shown)


def main() -> None:
    with chromium() as browser:
        usual = baseline_ms(browser)
        with streamlit_server() as server:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            rows = (
                [key, f"{ms:.0f}", f"{ms / usual:.2f}"] for key, ms in timings(page, server.url)
            )
            print_table(["step", "ms", "baseline redraws"], rows)


if __name__ == "__main__":
    main()
