"""Cold start, each change of page, each export and the command, against one baseline redraw."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, expect

from benchmarks.browser import chromium, streamlit_server
from benchmarks.live_view import LIVE_PICTURE, baseline_ms
from benchmarks.timing import print_table, seconds
from stableqda.evidence import CLAIMS
from stableqda.evidence.experiment import PosterClaim

READY = {
    "Lessons": '[data-step][aria-busy="false"]',
    "Your data": ".st-key-chart-scores .chart svg",
    "Evidence": ".st-key-claim-row-images",
    "Playground": ".st-key-live-playground " + LIVE_PICTURE,
}
VOWEL = Path(__file__).resolve().parents[1] / "datasets" / "vowel.csv"


def change_page(page: Page, name: str) -> None:
    page.get_by_role("link", name=name, exact=True).first.click()
    page.locator(READY[name]).first.wait_for()


def open_claim(page: Page, claim: PosterClaim) -> None:
    page.locator("[class*=key-evidence-open]").get_by_text(claim.title, exact=True).click()
    page.locator(".st-key-evidence-chart").get_by_label(claim.title).locator(
        ".main-svg"
    ).first.wait_for()


def download(page: Page, name: str) -> None:
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    started.value.path()


def timings(browser: Browser) -> Iterator[tuple[str, float]]:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(120_000)
    start = time.perf_counter()
    with streamlit_server() as server:
        page.goto(server.url)
        page.wait_for_selector(LIVE_PICTURE)
        yield "Cold start to first picture", time.perf_counter() - start
        for visit_name in ("first visit", "again"):
            for name in READY:
                page.wait_for_timeout(3000)
                yield f"To {name}, {visit_name}", seconds(partial(change_page, page, name))
        change_page(page, "Evidence")
        for claim in CLAIMS.values():
            yield (
                f"Evidence, first picture: {claim.title}",
                seconds(partial(open_claim, page, claim)),
            )
        change_page(page, "Playground")
        for name in ("SVG", "PNG", "Data (CSV)", "Python script"):
            yield f"Playground export: {name}", seconds(partial(download, page, name))
        change_page(page, "Your data")
        expect(page.get_by_role("progressbar")).to_have_count(0, timeout=120_000)
        page.get_by_role("tab", name="What do I take away?").click()
        page.wait_for_timeout(1000)
        for name in ("Report", "Model file", "Script", "Held-out scores"):
            yield f"Your data export: {name}", seconds(partial(download, page, name))
    command = [sys.executable, "-m", "stableqda", "diagnose", "--data", str(VOWEL)]
    yield "`stableqda diagnose` on vowel", seconds(partial(subprocess.check_output, command))


def main() -> None:
    with chromium() as browser:
        usual = baseline_ms(browser) / 1000
        rows = ([what, f"{time:.2f}", f"{time / usual:.1f}"] for what, time in timings(browser))
        print_table(["action", "seconds", "baseline redraws"], rows)


if __name__ == "__main__":
    main()
