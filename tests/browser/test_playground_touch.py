"""Data change only when that is meant, and a phone keeps what a desktop has."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from stableqda.live import Settings
from tests.browser.playground import SMALL, addressed, drag, on_screen, open_view, pictures, settle


@pytest.fixture
def phone(browser):
    size = {"width": 390, "height": 664}
    context = browser.new_context(viewport=size, has_touch=True, is_mobile=True)
    context.set_default_timeout(60_000)
    yield context.new_page()
    context.close()


def swipe(page, start, by, rest=False):
    """A real touch, which the browser may turn into a scroll. With `rest`, it first picks up."""
    session = page.context.new_cdp_session(page)

    def touch(kind, share):
        spot = {"x": start[0] + share * by[0], "y": start[1] + share * by[1]}
        points = [] if kind == "touchEnd" else [spot]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 0)
    if rest:
        page.wait_for_selector("canvas.holding")
    for step in range(1, 5):
        touch("touchMove", step / 4)
    touch("touchEnd", 1)


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollTop")


@pytest.mark.parametrize(
    "start", [(-2.6, -1), (2, -0.5), (-1.6, 1.1)], ids=["letter", "cloud", "dot"]
)
def test_a_swipe_on_a_panel_scrolls_and_changes_nothing(server, phone, start):
    open_view(phone, server)
    swipe(phone, on_screen(phone, start), (0, -120))
    main = phone.get_by_test_id("stMain").element_handle()
    phone.wait_for_function("main => main.scrollTop > 20", arg=main)
    assert addressed(phone) == Settings()


def test_a_finger_moves_a_class_after_resting_on_it_or_with_the_move_tool(server, phone):
    open_view(phone, server, SMALL)
    swipe(phone, on_screen(phone, (3, 0)), (0, -40), rest=True)
    assert addressed(phone).classes[1].y > 1 and scrolled(phone) == 0
    phone.get_by_label("Move", exact=True).check()
    swipe(phone, on_screen(phone, (-3, 0)), (0, -40))
    assert addressed(phone).classes[0].y > 1 and scrolled(phone) == 0


def test_a_drag_inside_a_cloud_inspects_unless_move_is_chosen(server, page):
    open_view(page, server)
    point = tuple(Settings().scenario.training().X[400])
    drag(page, point, (0, -3))
    settings = addressed(page)
    assert settings.probe == pytest.approx((0, -3), abs=0.1)
    assert replace(settings, probe=()) == Settings()
    page.get_by_label("Move", exact=True).check()
    drag(page, point, (5, 3))
    assert (len(addressed(page).added), len(addressed(page).removed)) == (1, 1)


def test_the_picture_stays_in_sight_while_a_phones_slider_is_moved(server, phone):
    open_view(phone, server)
    for fold in ("Classes", "View"):
        phone.locator("summary").get_by_text(fold, exact=True).click()
    for name in ("Pooling", "Scale, class A", "Fitted ellipses hold"):
        slider, before = phone.get_by_role("slider", name=name), pictures(phone)
        slider.evaluate("slider => slider.scrollIntoView({block: 'end'})")
        slider.tap(position={"x": 300, "y": 10})
        settle(phone)
        assert pictures(phone) != before
        for canvas in phone.locator("canvas").all():
            expect(canvas).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("width", [390, 800, 950])
def test_no_button_vanishes_on_a_narrow_screen(server, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    open_view(page, server)
    for name in ("Present", "Add to my lesson", "Embed", "SVG", "Python script", "New sample"):
        button = page.get_by_role("button", name=name, exact=True)
        button.click(trial=True)
        box = button.bounding_box()
        assert box["x"] + box["width"] <= width


def test_the_panels_follow_a_window_from_narrow_to_wide_and_back(server, page):
    page.set_viewport_size({"width": 600, "height": 720})
    open_view(page, server, SMALL)
    for width, arrangement in [(1280, ".panel"), (600, ".pinned")]:
        page.set_viewport_size({"width": width, "height": 720})
        canvases = page.locator(f"{arrangement} canvas")
        expect(canvases).to_have_count(4)
        expect(canvases.last).to_be_in_viewport(ratio=0.99)
