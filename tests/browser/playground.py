"""Using the live view as a person does, for the browser tests."""

from benchmarks.live_view import LIVE_PICTURE
from stableqda.live import Settings, build_scene, from_link, to_link
from stableqda.live.plane.shapes import ClassShape

SMALL = Settings(tail=2, classes=(ClassShape(5, -3, 0, 1, 2, 0), ClassShape(5, 3, 0)))


def open_view(page, url, settings=None):
    page.goto(f"{url}/?{to_link(settings)}" if settings else url)
    page.wait_for_selector(LIVE_PICTURE)
    settle(page)


def settle(page):
    page.wait_for_selector('[data-frame][aria-busy="false"]')


def addressed(page):
    settle(page)
    return from_link(page.evaluate("location.search"))


def pictures(page):
    return page.locator("canvas").evaluate_all("all => all.map(canvas => canvas.toDataURL())")


def numbers(page):
    return page.locator(".card").all_inner_texts()


def on_screen(page, point):
    """Where a point of the plane is drawn in the first panel."""
    settings, box = addressed(page), page.locator("canvas").first.bounding_box()
    u, v = build_scene(settings, aspect=box["width"] / box["height"]).viewport.to_view(point)
    return box["x"] + u * box["width"], box["y"] + (1 - v) * box["height"]


def drag(page, start, end):
    start, end = on_screen(page, start), on_screen(page, end)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def assert_fits(page):
    for part in (
        page.locator("canvas, .card, .toolbar, .controls, footer").filter(visible=True).all()
    ):
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 720 and box["x"] + box["width"] <= 1280
    scrolls = "all => all.filter(e => e.scrollHeight > e.clientHeight + 1).map(e => e.className)"
    assert (
        page.locator('[data-testid="stMain"], .card, .controls, .notes').evaluate_all(scrolls) == []
    )
