"""An upload stays with its tab, and when it is gone the pages say so."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import APP, streamlit_server

ROWS = "".join(
    f"{i * 7 % 11 + i % 2}.{i},{i * 5 % 13}.5,{('cod', 'eel')[i % 2]}\n" for i in range(60)
)
GONE = "fish.csv is no longer on the server"


@pytest.fixture
def fish(tmp_path):
    (tmp_path / "fish.csv").write_text(f"length,girth,label\n{ROWS}")
    return tmp_path / "fish.csv"


def upload(page, path):
    page.get_by_label("Upload a table").set_input_files(path)


def answer(page):
    return page.locator(".st-key-answer")


def opened_with(page, url, path):
    page.goto(f"{url}/your_data")
    upload(page, path)
    expect(answer(page)).to_contain_text("60 rows")


def test_an_upload_survives_a_reload_in_its_own_tab_only(page, server, fish):
    opened_with(page, server, fish)
    page.reload()
    expect(answer(page)).to_contain_text("60 rows")

    with page.expect_popup() as opening:  # as "Duplicate tab" does, this copies the tab's storage
        page.evaluate("open(location.href)")
    expect(answer(opening.value)).to_contain_text("hadron")
    assert "fish" not in opening.value.content()


def test_the_playground_keeps_an_upload_through_a_reload_but_a_link_wins(page, server, fish):
    page.goto(server)
    page.get_by_role("button", name="Choose data").click()
    page.get_by_text("A data set or your file").click()
    upload(page, fish)
    expect(page.locator(".card").first).to_contain_text("cod")
    page.reload()
    expect(page.locator(".card").first).to_contain_text("cod")
    page.goto(f"{server}/?v=1&tail=1.3")
    expect(page.get_by_role("slider", name="Tail index of the data")).to_be_visible()
    page.get_by_role("button", name="Choose data").click()
    expect(page.get_by_role("button", name="Forget my file")).to_be_visible()


def test_after_a_restart_both_pages_say_that_the_file_is_gone(page, fish):
    prefix = "--server.baseUrlPath=teach/qda"
    plot = page.context.new_page()
    with streamlit_server(APP, prefix) as first:
        opened_with(page, f"{first.url}/teach/qda", fish)
        plot.goto(f"{first.url}/teach/qda")
        plot.get_by_role("button", name="Choose data").click()
        plot.get_by_text("A data set or your file").click()
        upload(plot, fish)
        expect(plot.locator(".card").first).to_contain_text("cod")
    with streamlit_server(APP, prefix, port=first.port):
        for each in (page, plot):
            expect(each.get_by_text(GONE)).to_be_visible()
            expect(each.locator(".st-key-answer, .card")).to_have_count(0)
            each.reload()
            expect(each.get_by_text(GONE)).to_be_visible()
        upload(page, fish)
        expect(answer(page)).to_contain_text("60 rows")
        expect(page.get_by_text(GONE)).to_have_count(0)


def test_a_legacy_encoding_is_chosen_with_a_click(page, server, tmp_path):
    (tmp_path / "old.csv").write_bytes(f"długość,obwód,łów\n{ROWS}".encode("cp1250"))
    opened_with(page, server, tmp_path / "old.csv")
    page.get_by_role("button", name="długość").first.click()
    expect(page.get_by_role("combobox", name="Label")).to_have_value("łów")


def test_a_download_works_after_the_session_has_expired(page, fish):
    with streamlit_server(APP, "--server.disconnectedSessionTTL=0") as server:
        sockets = []
        page.route_web_socket(
            "**/_stcore/stream", lambda route: sockets.append(route.connect_to_server())
        )
        opened_with(page, server.url, fish)
        page.get_by_role("tab", name="What do I take away?").click()
        button = page.get_by_role("button", name="Held-out scores")
        expect(button).to_be_visible()
        with page.expect_request("**/_stcore/health"):
            sockets[-1].close()
        with page.expect_download() as download:
            button.click()
        assert len(download.value.path().read_text().splitlines()) == 61
