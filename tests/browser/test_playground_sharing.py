"""Figures and embeds."""

import struct
from xml.etree import ElementTree

from playwright.sync_api import expect

from benchmarks.live_view import LIVE_PICTURE, SLIDER
from tests.browser.playground import SMALL, addressed, numbers, open_view


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return download.value.path().read_bytes()


def test_the_figure_downloads_in_one_click_with_the_numbers_on_screen(server, page):
    open_view(page, server, SMALL)
    page.get_by_role("slider", name=SLIDER).press("Home")
    words = " ".join(ElementTree.fromstring(downloaded(page, "SVG")).itertext())
    assert addressed(page).tail == 0.6
    for accuracy in page.locator(".accuracy strong").all_inner_texts():
        assert accuracy in words
    png = downloaded(page, "PNG")
    assert png.startswith(b"\x89PNG") and struct.unpack(">I", png[16:20]) == (3000,)


def test_an_embed_has_the_figure_and_the_chosen_controls_alone(server, page, tmp_path):
    open_view(page, server, SMALL)
    shown = page.locator(".accuracy").all_inner_texts()
    page.get_by_role("button", name="Embed").click()
    page.get_by_role("dialog").get_by_label("Pooling").check()
    (tmp_path / "slide.html").write_text(page.get_by_label("Code to paste").input_value())

    page.goto((tmp_path / "slide.html").as_uri())
    embed = page.frames[1]
    embed.wait_for_selector(LIVE_PICTURE)
    assert embed.locator(".accuracy").all_inner_texts() == shown
    expect(embed.get_by_role("slider")).to_have_count(2)
    expect(embed.get_by_role("link", name="Lessons")).to_be_hidden()
    expect(embed.get_by_role("button")).to_have_count(0)
    for part in embed.locator("canvas, input[type=range]").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    before = numbers(embed)
    embed.get_by_role("slider", name=SLIDER).press("Home")
    embed.wait_for_url("**a=0.6**show=tail,pooling**")
    assert numbers(embed) != before
