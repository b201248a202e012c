"""The live view against the same demo built the usual way, interleaved in one Chromium.

Both are timed inside the page, from the key going down to the first paint of the new picture.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.browser import Server, chromium, streamlit_server
from stableqda.core.spec import ESTIMATORS
from stableqda.live import Settings, to_link
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.presets import PRESETS
from stableqda.live.settings import STARTING_CLASSES

BASELINE = Path(__file__).with_name("baseline_app.py")
SLIDER = "Tail index of the data"
LIVE_PICTURE = '[data-frame]:not([data-frame="0"])'
BASELINE_PICTURE = '[data-testid="stImage"] img'
DRAG_SECONDS = 2.0
FLEXIBLE_PRESETS = ("XOR", "A skewed class")

# Resolves to the milliseconds from the next key press to the paint after the picture changes.
_TIMER = """(picture) => {
  let pressed;
  const once = { once: true, capture: true };
  addEventListener("keydown", (event) => { pressed = event.timeStamp; }, once);
  window.timed = new Promise((resolve) => {
    const done = () => resolve(performance.now() - pressed);
    const painted = () => requestAnimationFrame(() => setTimeout(done));
    // Streamlit's "running" icon is an image too, and loads sooner.
    const loaded = ({ target }) => target.closest('[data-testid="stImage"]') && painted();
    if (picture.matches("img")) return document.addEventListener("load", loaded, true);
    const observer = new MutationObserver(() => { observer.disconnect(); painted(); });
    observer.observe(picture, { attributeFilter: ["data-frame"] });
  });
}"""


def scenarios() -> dict[str, Settings]:
    large = Settings(classes=tuple(shape._replace(size=1000) for shape in STARTING_CLASSES))
    marked = {"fill": "posterior", "mass": 0.5, "errors": True, "tails": True, "against": "qda"}
    return {
        "First screen: 3 classes, 1,000 points": Settings(),
        "The same, exact likelihood, mle": Settings(likelihood="exact", estimator="mle"),
        **{
            f"5 classes, 5,000 points, {name}": replace(large, estimator=name)
            for name in ESTIMATORS
        },
        "The same, auto, exact likelihood": replace(large, likelihood="exact", estimator="auto"),
        "First screen with every marking on": Settings(**marked),
        "First screen with a line's chart": Settings(line=(-5, -2, 5, 0)),
        "All six models": Settings(models=tuple(MODEL_NAMES)),
        **{each.name: each.settings for each in PRESETS if each.name in FLEXIBLE_PRESETS},
    }


@contextmanager
def baseline_server() -> Iterator[Server]:
    private = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    with (
        tempfile.TemporaryDirectory() as empty,  # so that no project setting reaches the baseline
        streamlit_server(BASELINE, *private, cwd=Path(empty)) as server,
    ):
        yield server


def visit(browser: Browser, url: str, picture: str) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(120_000)
    page.goto(url)
    page.wait_for_selector(picture)
    page.wait_for_timeout(1000)
    return page


def key_press_ms(page: Page, picture: str, key: str = "ArrowRight") -> float:
    page.get_by_role("slider", name=SLIDER).focus()
    page.locator(picture).evaluate(_TIMER)
    page.keyboard.press(key)
    milliseconds = page.evaluate("window.timed")
    page.wait_for_timeout(250)
    return milliseconds


def baseline_ms(browser: Browser) -> float:
    """What one visitor waits for the baseline app's redraw."""
    with baseline_server() as server, visit(browser, server.url, BASELINE_PICTURE) as page:
        return median(key_press_ms(page, BASELINE_PICTURE) for _ in range(9))


def pictures_per_second(page: Page) -> float:
    """While the pointer sweeps the tail index back and forth, never lifting."""
    box = page.get_by_role("slider", name=SLIDER).bounding_box()
    assert box is not None
    left, y, width = box["x"] + 10, box["y"] + box["height"] / 2, box["width"] - 20
    page.mouse.move(left + width / 2, y)
    page.mouse.down()
    first, start, moves = frame_count(page), time.perf_counter(), 0
    while time.perf_counter() - start < DRAG_SECONDS:
        moves += 1
        page.mouse.move(left + width * abs(moves % 100 - 50) / 50, y)
    pictures, seconds = frame_count(page) - first, time.perf_counter() - start
    page.mouse.up()
    return pictures / seconds


def frame_count(page: Page) -> int:
    return int(page.locator("[data-frame]").get_attribute("data-frame") or 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=9, choices=range(1, 25), metavar="1..24")
    parser.add_argument("--only", default="", help="run the scenarios whose name holds this text")
    options = parser.parse_args()
    print("| Scenario | Baseline, ms | Arrow key | Page key | First drag | Second drag |")
    print("|---|---|---|---|---|---|")
    with (
        streamlit_server() as server,
        baseline_server() as baseline,
        chromium() as browser,
    ):
        for name, settings in scenarios().items():
            if options.only in name:
                cells = _compare(browser, baseline.url, server.url, settings, options.presses)
                print(f"| {name} | {cells} |", flush=True)


def _compare(
    browser: Browser, baseline_url: str, live_url: str, settings: Settings, presses: int
) -> str:
    # With new pages and an index that only rises, neither side has shown the picture before.
    baseline = visit(browser, baseline_url, BASELINE_PICTURE)
    live = visit(browser, f"{live_url}/?{to_link(settings)}", LIVE_PICTURE)
    slow, fast = [], []
    for _ in range(presses):
        slow.append(key_press_ms(baseline, BASELINE_PICTURE))
        fast.append(key_press_ms(live, LIVE_PICTURE))
    # The live view gets the next stop ready while it waits. A jump gives it no such head start.
    jumps = [key_press_ms(live, LIVE_PICTURE, "PageDown") for _ in range(7)]
    rates = [pictures_per_second(live) for _ in range(2)]
    baseline.close()
    live.close()
    usual = median(slow)
    keys = [f"{usual / median(times):.1f}x" for times in (fast, jumps)]
    return " | ".join([f"{usual:.0f}", *keys, *(f"{rate * usual / 1000:.0f}" for rate in rates)])


if __name__ == "__main__":
    main()
