"""The Evidence page, as a reader uses it."""

import pandas as pd
from playwright.sync_api import expect

from stableqda.evidence import CLAIMS, Settings

PATIENCE = 60_000


def test_a_claim_opens_changes_and_downloads_what_python_computes(server, page):
    claim = CLAIMS["calibration"]
    page.goto(f"{server}/evidence")
    expect(page.locator(".js-plotly-plot")).to_have_count(len(CLAIMS), timeout=PATIENCE)
    page.get_by_role("link", name=claim.title).click()
    page.get_by_text("Verdict:", exact=True).wait_for()
    page.locator(".st-key-evidence-chart .js-plotly-plot").wait_for()

    page.get_by_role("slider", name="Tail index of the data").press("ArrowRight")
    page.get_by_text("Verdict at your settings:").wait_for()
    assert "alpha=1.55" in page.url
    page.reload()
    expected = claim.run(Settings(alpha=1.55))
    page.get_by_text(claim.judge(expected).checks[0].finding).wait_for()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), expected)

    page.get_by_role("radio", name="All claims").click()
    row = page.locator(".st-key-claim-row-calibration")
    expect(row).to_contain_text(claim.judge(claim.run()).summary, timeout=PATIENCE)


def test_a_long_experiment_is_drawn_early_and_called_provisional(server, page):
    page.goto(f"{server}/evidence?v=1&claim=winners&seeds=30&rows=many")
    page.get_by_text("must be a number").wait_for()
    page.locator(".js-plotly-plot").wait_for()
    page.get_by_text("Provisional verdict:").wait_for()
    expect(page.get_by_role("progressbar").first).to_be_visible()
