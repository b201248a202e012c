import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.lessons import STEPS, wait_for_step
from stableqda.lessons.own import from_file
from stableqda.live import from_link

expect.set_options(timeout=30_000)
FROZEN = Path(__file__).parents[1] / "lessons" / "lesson_version_1.json"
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


def open_step(page, server, key):
    lesson, step = key.split("/")
    page.goto(f"{server}/lessons?lesson={lesson}&step={step}")
    wait_for_step(page, key)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("presenting", [False, True])
def test_a_clicker_walks_the_course_and_every_step_fits(server, page, presenting):
    errors = []
    page.on("pageerror", errors.append)
    open_step(page, server, "far-point/guess")
    if presenting:
        press(page, "Present")
        expect(page.get_by_test_id("stHeader")).to_be_hidden()
    root = page.locator("[data-step]").element_handle()
    for key, step in STEPS.items():
        wait_for_step(page, key)
        assert page.url.endswith("lesson={}&step={}".format(*key.split("/")))
        assert page.locator(".words p").text_content() == step.text
        parts = page.locator('[data-testid="stMain"], .script, .toolbar, .controls')
        assert parts.evaluate_all(OVERFLOWING) == [], key
        page.keyboard.press("PageDown")
    assert root.evaluate("root => root.isConnected") and not errors


def test_the_formula_and_the_chart_follow_a_drag_and_the_keys_still_step(server, page):
    open_step(page, server, "stable-laws/heavy-sums")
    press(page, "Present")
    wait_for_step(page, "stable-laws/heavy-sums")
    rows, chart = page.locator(".rows").inner_text(), page.locator(".paper .barlayer").inner_html()
    box = page.get_by_role("slider", name="Tail index of the data").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"], steps=3)
    expect(page.locator(".rows")).to_contain_text("index 0.6")
    assert "index 1.3" in rows and page.locator(".paper .barlayer").inner_html() != chart
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    wait_for_step(page, "stable-laws/variance")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stHeader")).to_be_visible()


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


def test_a_scenario_becomes_a_step_and_a_file(server, page):
    caption = "<img src=x> **QDA** $1$"
    page.goto(server)
    page.get_by_role("slider", name="Tail index of the data").fill("0.8")
    page.wait_for_url("**a=0.8**")
    page.get_by_role("button", name="Add to my lesson").click()
    page.get_by_role("textbox", name="Caption").fill(caption)
    press(page, "Add this scenario")
    with page.expect_download() as download:
        press(page, "Save as a file")
    (step,) = from_file(download.value.path().read_bytes()).steps
    assert (step.caption, step.settings.tail) == (caption, 0.8)
    page.get_by_role("link", name="See step 1").click()
    wait_for_step(page, "own/step-1")
    assert page.locator(".words p").text_content() == caption


def test_a_file_loads_as_a_lesson_and_a_bad_one_loses_nothing(server, page):
    open_step(page, server, "lda/prior")
    page.get_by_role("button", name="My lesson").click()
    page.locator("input[type=file]").set_input_files(FROZEN)
    wait_for_step(page, "own/step-1")
    expect(page.get_by_role("textbox", name="title")).to_have_value("Week 6: naïve tails")
    newer = json.dumps(json.loads(FROZEN.read_bytes()) | {"version": 2}).encode()
    file = {"name": "newer.json", "mimeType": "application/json", "buffer": newer}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("not of version 1")
    press(page, "Move up")
    expect(page.locator(".words p")).to_have_text("<b>Bold?</b> **No.**")
    press(page, "Undo the last change")
    expect(page.locator(".words h2")).to_have_text("Cauchy classes")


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
