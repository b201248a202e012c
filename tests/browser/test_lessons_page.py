import json
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from benchmarks.lessons import STEPS, open_step, press, wait_for_step
from stableqda.lessons.course import COURSE
from stableqda.lessons.texts import text_parts
from stableqda.live import from_link

OVERFLOWING = """all => all.filter(
  e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1
).map(e => e.className)"""
UNDERLINED = """(word) => {
  const mark = [...(CSS.highlights.get("glossary") ?? [])].find(
    m => m.startContainer.data.slice(m.startOffset, m.endOffset) === word);
  if (!mark) return null;
  const range = new Range();
  range.setStart(mark.startContainer, mark.startOffset);
  range.setEnd(mark.endContainer, mark.endOffset);
  const box = range.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""
DRAWN_TO_SIZE = """all => all.map(({ viewBox: { baseVal: box }, parentNode: paper }) =>
  Math.hypot(box.width - paper.clientWidth, box.height - paper.clientHeight) < 2)"""
MODELS_CUT_OFF = """all => all.filter(
  e => e.getBoundingClientRect().bottom
    > e.closest(".panel").firstChild.getBoundingClientRect().top + 1
).map(e => e.textContent)"""
WORDS = (
    "p => [...p.childNodes].filter(n => n.className !== 'maths').map(n => n.textContent).join('')"
)


def grip_centre(page):
    """Of the chart's last handle; a key may show one too."""
    box = page.locator("[data-grip]").last.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_fits(page, key):
    parts = page.locator('[data-testid="stMain"], .script, .toolbar, .controls, .detail')
    assert parts.evaluate_all(OVERFLOWING) == [], key
    captions = page.locator(".strips .card > :is(.detail, .gap):visible")
    assert captions.evaluate_all(MODELS_CUT_OFF) == [], key
    assert all(page.locator(".paper > svg").evaluate_all(DRAWN_TO_SIZE)), key


@pytest.mark.parametrize("symbols", [False, True])
def test_a_clicker_walks_the_course_and_every_step_fits(server, page, symbols):
    errors = []
    page.on("pageerror", errors.append)
    open_step(page, server, next(iter(STEPS)))
    if symbols:
        page.get_by_label("Symbols").check()
    press(page, "Present")
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    root = page.locator("[data-step]").element_handle()
    for key, step in STEPS.items():
        wait_for_step(page, key)
        assert page.url.endswith("lesson={}&step={}".format(*key.split("/")))
        words = "".join(part["text"] for part in text_parts(step.text) if "tex" not in part)
        assert page.locator(".words p").evaluate(WORDS) == words
        expect(page.locator(".maths:not(:has(math))")).to_have_count(0)
        assert_fits(page, key)
        page.keyboard.press("PageDown")
    assert root.evaluate("root => root.isConnected") and not errors


def test_the_formula_and_the_chart_follow_a_drag_and_the_keys_still_step(server, page):
    open_step(page, server, "stable-laws/heavy-sums")
    press(page, "Present")
    wait_for_step(page, "stable-laws/heavy-sums")
    rows, chart = page.locator(".rows").inner_text(), page.locator(".paper").inner_html()
    box = page.get_by_role("slider", name="Tail index of the data").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"], steps=3)
    expect(page.locator(".rows")).to_contain_text("index 0.6")
    assert "index 1.3" in rows and page.locator(".paper").inner_html() != chart
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    wait_for_step(page, "stable-laws/variance")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stHeader")).to_be_visible()


def test_a_handle_is_dragged_and_the_slider_and_the_numbers_follow(server, page):
    open_step(page, server, "thresholds/default")
    slider, rows = page.get_by_role("slider", name="Threshold"), page.locator(".rows").inner_text()
    before, start = float(slider.input_value()), grip_centre(page)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + 30, start[1] - 60, steps=4)
    expect(page.locator(".rows")).not_to_have_text(rows, use_inner_text=True)
    page.mouse.up()
    wait_for_step(page, "thresholds/default")
    assert float(slider.input_value()) != before and grip_centre(page) != start
    press(page, "Reset")
    expect(page.locator(".rows")).to_have_text(rows, use_inner_text=True)


def test_a_finger_drags_a_handle_by_its_grip_and_scrolls_anywhere_else(server, browser):
    phone = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        touch = context.new_cdp_session(page)

        def swipe(x, y, across, down):
            touch.send(
                "Input.dispatchTouchEvent",
                {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]},
            )
            for share in (0.25, 0.5, 0.75, 1):
                point = {"x": x + share * across, "y": y + share * down}
                touch.send(
                    "Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]}
                )
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        open_step(page, server, "one-dimension/cut-off")
        slider = page.get_by_role("slider", name="Cut-off")
        before, (x, y) = slider.input_value(), grip_centre(page)
        swipe(x, y, -60, 20)
        expect(slider).not_to_have_value(before)
        wait_for_step(page, "one-dimension/cut-off")
        dragged, (x, height) = slider.input_value(), grip_centre(page)
        assert float(dragged) < float(before) and height == y
        swipe(x + 80, y + 120, 0, -100)
        expect(page.get_by_test_id("stMain")).not_to_have_js_property("scrollTop", 0)
        assert slider.input_value() == dragged


def test_a_guess_is_answered_and_a_term_explained(server, page):
    open_step(page, server, "far-point/guess")
    press(page, "Class B")
    expect(page.locator(".finding")).to_contain_text("come from class A")
    press(page, "distance")
    expect(page.get_by_role("dialog")).to_contain_text("Mahalanobis distance")
    page.keyboard.press("PageDown")
    press(page, "All terms")
    expect(page.get_by_role("dialog")).to_contain_text("Tail recall")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    wait_for_step(page, "far-point/guess")


def test_a_challenge_is_checked_and_opens_in_the_playground_as_it_stands(server, page):
    open_step(page, server, "challenges/blind-lda")
    expect(page.locator(".finding")).to_have_text("Not solved yet")
    page.get_by_role("slider", name="Centre across").fill("0")
    page.get_by_role("slider", name="Scale").fill("4")
    expect(page.locator(".finding")).to_have_text("✓ Solved")
    wait_for_step(page, "challenges/blind-lda")
    numbers = page.locator(".accuracy").all_inner_texts()
    press(page, "Open in the Playground")
    page.wait_for_selector('.column[aria-busy="false"]')
    assert page.locator(".accuracy").all_inner_texts() == numbers
    assert from_link(page.evaluate("location.search")).classes[1].scale == 4
    page.go_back()
    wait_for_step(page, "challenges/blind-lda")


def test_real_data_opens_in_the_playground_too(server, page):
    open_step(page, server, "when-it-loses/skew")
    numbers = page.locator(".accuracy").all_inner_texts()
    press(page, "Open in the Playground")
    page.wait_for_selector('.column[aria-busy="false"]')
    assert page.locator(".accuracy").all_inner_texts() == numbers


def test_a_term_on_another_page_opens_the_glossary(server, page):
    page.goto(server)
    page.mouse.click(*page.wait_for_function(UNDERLINED, arg="Pooling").json_value())
    expect(page.get_by_role("dialog")).to_contain_text("0 is QDA and 1 is LDA")


def test_a_phone_needs_no_sideways_scrolling(server, page):
    page.set_viewport_size({"width": 390, "height": 800})
    open_step(page, server, "few-rows/map")
    for part in page.locator("canvas, .paper, .field, .toolbar button:visible, .next").all():
        box = part.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 390 and box["height"] > 20


def test_new_sample_redraws_every_step_and_keeps_all_else(server, page):
    open_step(page, server, next(iter(STEPS)))
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    page.reload()
    for key, step in STEPS.items():
        wait_for_step(page, key)
        assert_fits(page, key)
        button = page.get_by_role("button", name="New sample")
        assert button.is_visible() == step.sampled, key
        if step.sampled:
            count = page.locator("[data-step]").get_attribute("data-frame")
            button.click()
            expect(page.locator("[data-step]")).not_to_have_attribute("data-frame", count)
            wait_for_step(page, key)
            frame = next(json.loads(each) for each in reversed(frames) if '"answer"' in str(each))
            assert from_link(frame["answer"]["link"]) == step.look(step.settings.seed + 1).settings
            assert page.locator(".rows b").count() and not page.locator(".problem").count(), key
        page.keyboard.press("PageDown")


def test_the_symbols_have_the_same_numbers_and_come_from_no_other_host(server, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    open_step(page, server, "far-point/gaussian")
    results, working = page.locator(".rows b").all_inner_texts(), page.locator(".rows span").first
    numbers = re.findall(r"\d+\.\d+", working.inner_text())
    page.get_by_label("Symbols").check()
    expect(page.locator(".rule math").first).to_contain_text("π")
    assert working.locator("mn").all_text_contents() == numbers
    assert page.locator(".rows b").all_inner_texts() == results
    page.reload()
    expect(page.locator(".rule math").first).to_contain_text("Σ")
    assert all(url.startswith((server, "data:", "blob:")) for url in asked)


def test_the_picture_and_the_chart_download_as_they_stand(server, page):
    open_step(page, server, "few-rows/map")
    page.get_by_role("slider", name="Pooling").fill("0.75")

    def saved(part, kind):
        with page.expect_download() as download:
            page.get_by_role("group", name=part).get_by_role("button", name=kind).click()
        return download.value.path().read_bytes()

    for part, words in {"Picture": "Pooling 0.75", "Chart": "Spherical"}.items():
        assert words in "".join(ElementTree.fromstring(saved(part, "SVG")).itertext())
        png = saved(part, "PNG")
        assert png[1:4] == b"PNG" and int.from_bytes(png[16:20]) >= 2400


def test_a_lesson_prints_as_a_handout_and_nothing_else_does(server, page):
    (lesson,) = (each for each in COURSE if each.name == "few-rows")
    open_step(page, server, "few-rows/pooling")
    press(page, "Handout")
    expect(page.get_by_role("button", name="Print")).to_be_enabled()
    handout = page.get_by_role("dialog", name="Handout")
    expect(handout.locator("h2")).to_contain_text([step.title for step in lesson.steps])
    assert handout.locator("img").count() == sum(1 + bool(step.chart) for step in lesson.steps)
    page.emulate_media(media="print")
    expect(page.locator("canvas").first).to_be_hidden()
    expect(page.get_by_role("button", name="Print")).to_be_hidden()
    assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf())) <= len(lesson.steps)
    page.emulate_media(media="screen")
    press(page, "Close")
    expect(page.locator("canvas").first).to_be_visible()
