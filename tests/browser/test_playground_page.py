import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import APP, streamlit_server
from benchmarks.live_view import LIVE_PICTURE, SLIDER, frame_count
from stableqda.live import Settings, to_link
from tests.browser.playground import (
    SMALL,
    addressed,
    assert_fits,
    drag,
    numbers,
    on_screen,
    open_view,
    pictures,
    settle,
)


def test_a_key_press_that_was_made_ready_shows_what_a_reload_does(server, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(str(text))))
    open_view(page, server)
    for _ in range(2):
        page.get_by_role("slider", name=SLIDER).press("ArrowLeft")
        settle(page)
    assert addressed(page).tail == 1.46
    assert any("lookAround" in text for text in sent)
    stepped = numbers(page)
    open_view(page, server, Settings(tail=1.46))
    assert numbers(page) == stepped


def test_pictures_and_numbers_move_while_the_pointer_is_down(server, page):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    open_view(page, server)
    assert_fits(page)
    box = page.get_by_role("slider", name=SLIDER).bounding_box()
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 8)
    page.mouse.down()
    for share in (0.9, 0.2):
        settle(page)
        before = [*pictures(page), *numbers(page)], frame_count(page)
        page.mouse.move(box["x"] + share * box["width"], box["y"] + 8, steps=5)
        settle(page)
        after = [*pictures(page), *numbers(page)]
        assert len(after) == 8 and all(a != b for a, b in zip(after, before[0], strict=True))
        assert frame_count(page) > before[1]
    page.mouse.up()
    assert addressed(page).tail < 1
    assert hosts - {None} == {"127.0.0.1"}

    shown = numbers(page)
    page.reload()
    page.wait_for_selector(LIVE_PICTURE)
    assert numbers(page) == shown


def test_classes_and_points_are_dragged_and_undone(server, page):
    open_view(page, server, SMALL)
    drag(page, (3, 0), (2, 1))
    assert addressed(page).classes[1][1:3] == pytest.approx((2, 1), abs=0.1)
    drag(page, (3.5, 1), (2, 3))
    assert abs(addressed(page).classes[1].angle) > 85

    page.get_by_label("Add", exact=True).check()
    page.mouse.click(*on_screen(page, (0, -2.5)))
    drag(page, (0, -2.5), (-1, 3))
    assert list(addressed(page).added[0]) == pytest.approx([1, -1, 3], abs=0.1)
    page.get_by_label("Remove", exact=True).check()
    page.mouse.click(*on_screen(page, (-1, 3)))
    assert addressed(page).added == ()

    for _ in range(5):
        page.get_by_role("button", name="Undo").click()
    assert addressed(page) == SMALL
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_the_keyboard_does_what_the_pointer_does(server, page):
    open_view(page, server, SMALL)
    page.locator("canvas").first.focus()
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".terms")).to_have_count(4)
    ((_, x, y),) = addressed(page).added
    page.keyboard.press("Shift+ArrowRight")
    ((_, moved_x, moved_y),) = addressed(page).added
    assert moved_x > x and moved_y == pytest.approx(y, abs=0.02)
    page.keyboard.press("Delete")
    assert addressed(page).added == ()
    page.get_by_text("Classes", exact=True).press("Enter")
    page.get_by_role("slider", name="Centre across, class A").press("ArrowRight")
    assert addressed(page).classes[0].x == -2.95
    page.keyboard.press("Control+z")
    assert addressed(page).classes == SMALL.classes


def test_a_disabled_control_says_why_and_a_bad_link_is_explained(server, page):
    page.goto(f"{server}/?{to_link(Settings(likelihood='gaussian')).replace('&s=0', '&s=<b>')}")
    expect(
        page.get_by_role("status").get_by_text("Seed must be a number, not '<b>'")
    ).to_be_visible()
    index = page.get_by_role("slider", name="Tail index of the model")
    expect(index).to_be_disabled()
    expect(index).to_have_accessible_description(re.compile("no tail index"))


def test_presenting_hides_the_chrome_and_steps_through_the_presets(server, page):
    open_view(page, server)
    page.get_by_role("button", name="Present", exact=True).click()
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    for key, preset in [("PageDown", "Gaussian data"), ("ArrowRight", "Contamination")]:
        page.keyboard.press(key)
        expect(page.get_by_role("button", name=preset)).to_have_attribute("aria-pressed", "true")
        assert_fits(page)
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stHeader")).to_be_visible()


def test_a_phone_needs_no_sideways_scrolling(server, page):
    page.set_viewport_size({"width": 390, "height": 844})
    open_view(page, server)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    for part in (page.get_by_role("slider", name=SLIDER), *page.locator("canvas").all()):
        expect(part).to_be_in_viewport(ratio=1)


def test_an_upload_is_drawn_exported_and_kept_out_of_the_address(server, page, tmp_path):
    rows = "".join(
        f"{i * 7 % 11 + i % 2},{i * 5 % 13}.5,{('<i>a', '>50K')[i % 2]}\n" for i in range(60)
    )
    (tmp_path / "mine.csv").write_text(f"secret,other,label\n{rows}")
    open_view(page, server, SMALL)
    page.get_by_role("button", name="Choose data").click()
    page.get_by_text("A data set or your file").click()
    expect(page.locator(".card").first).to_contain_text("setosa")
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
    expect(page.locator(".card").first).to_contain_text("<i>a")
    page.get_by_role("button", name="Choose data").click()
    page.get_by_role("slider", name="Pooling").press("Home")
    assert addressed(page) == SMALL

    with page.expect_download() as download:
        page.get_by_role("button", name="Python script").click()
    download.value.save_as(tmp_path / "script.py")
    assert "pooling=0.0" in (tmp_path / "script.py").read_text()
    run = f"import runpy, sys; sys.path.append({str(APP.parent)!r}); runpy.run_path('script.py')"
    printed = subprocess.check_output([sys.executable, "-c", run], cwd=tmp_path, text=True)
    assert re.findall(r"\d+/\d+|[\d.]+%", printed) == re.findall(
        r"\d+/\d+|[\d.]+%", str(numbers(page)).replace("\\n", " ")
    )


def test_the_view_outlives_a_restart_under_a_path_prefix(browser, page):
    prefix = "--server.baseUrlPath=teach/qda"
    slider = page.get_by_role("slider", name=SLIDER)
    with streamlit_server(APP, prefix) as first:
        open_view(page, f"{first.url}/teach/qda", SMALL)
        slider.press("ArrowLeft")
        assert addressed(page).tail == 1.98
    slider.press("ArrowLeft")
    expect(page.get_by_text("Reconnecting to the server")).to_be_visible()
    with streamlit_server(APP, prefix, port=first.port):
        expect(page.get_by_text("Reconnecting to the server")).to_be_hidden(timeout=60_000)
        assert (addressed(page).tail, addressed(page).classes) == (1.96, SMALL.classes)
        assert urlsplit(page.url).path.startswith("/teach/qda")
