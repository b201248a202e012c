"""One dashboard and one Chromium for all the browser tests, and a new visitor for each test."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, find_chromium, streamlit_server

# Every wait is for a condition, so only a failure or a very busy machine takes this long.
PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        pytest.skip("The browser tests need Chromium or Chrome on the PATH.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """The base URL, with no closing slash, of a dashboard started from an empty folder."""
    with streamlit_server(cwd=tmp_path_factory.mktemp("empty")) as running:
        yield running.url


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(PATIENCE)
    yield context.new_page()
    context.close()
