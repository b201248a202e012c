"""A lecturer builds, edits, keeps and loads a lesson."""

import json
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browser import free_port, streamlit_server
from benchmarks.lessons import open_step, press, wait_for_step
from stableqda.lessons.files import from_file

FROZEN = Path(__file__).parents[1] / "lessons" / "lesson_version_1.json"
WITH_QUESTIONS = FROZEN.with_name("lesson_version_2.json")


def saved(page, button="Save as a file"):
    with page.expect_download() as download:
        press(page, button)
    return from_file(download.value.path().read_bytes())


def load(page, server, file):
    open_step(page, server, "lda/prior")
    press(page, "My lesson")
    page.get_by_label("Load a lesson file").set_input_files(file)
    wait_for_step(page, "own/step-1")


def test_a_scenario_becomes_a_step_that_outlives_the_tab(server, page):
    caption = r"<img src=x> **QDA** costs $5 or $10: $\mu_k$, $\href{//x}{y}$, $\text{<b>}$"
    page.goto(server)
    page.get_by_role("slider", name="Tail index of the data").fill("0.8")
    press(page, "Add to my lesson")
    page.get_by_role("textbox", name="Caption").fill(caption)
    page.get_by_role("button", name="Add this scenario").dblclick()
    (step,) = saved(page).steps
    assert (step.caption, step.settings.tail) == (caption, 0.8)
    page.get_by_role("link", name="See step 1").click()
    wait_for_step(page, "own/step-1")
    address, context = page.url, page.context
    page.close()
    page = context.new_page()
    page.goto(address)
    words = page.locator(".words p")
    expect(words.locator("math")).to_have_text(["μk", "<b>"])
    expect(words).to_contain_text("<img src=x> **QDA** costs $5 or $10")
    expect(words).to_contain_text(r"$\href{//x}{y}$")
    assert not words.locator("img, b, a, [href]").count()


def test_a_lesson_and_its_undo_outlive_a_restart_of_the_server(page):
    port = free_port()
    with streamlit_server(port=port) as first:
        load(page, first.url, FROZEN)
        page.get_by_label("Load a lesson file").set_input_files(WITH_QUESTIONS)
        expect(page.locator(".words h2")).to_have_text("Two shapes")
        press(page, "Close")
    press(page, "Next →")
    expect(page.locator(".notes")).to_contain_text("Reconnecting")
    with streamlit_server(port=port):
        expect(page.locator(".words h2")).to_have_text("Which bends?", timeout=90_000)
        page.reload()
        wait_for_step(page, "own/step-2")
        press(page, "My lesson")
        press(page, "Undo the last change")
        assert saved(page) == from_file(FROZEN.read_bytes())


def test_a_file_loads_as_a_lesson_and_a_bad_one_loses_nothing(server, page):
    page.set_viewport_size({"width": 1280, "height": 400})
    load(page, server, FROZEN)
    expect(page.get_by_role("textbox", name="title")).to_have_value("Week 6: naïve tails")
    newer = json.dumps(json.loads(FROZEN.read_bytes()) | {"version": 3}).encode()
    file = {"name": "newer.json", "mimeType": "application/json", "buffer": newer}
    page.get_by_label("Load a lesson file").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("not of version 1")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    press(page, "Move up")
    expect(page.locator(".words p")).to_have_text("<b>Bold?</b> **No.**")
    press(page, "Undo the last change")
    expect(page.locator(".words h2")).to_have_text("Cauchy classes")


def test_a_title_is_saved_without_enter_and_a_double_click_removes_one_step(server, page):
    load(page, server, WITH_QUESTIONS)
    before = from_file(WITH_QUESTIONS.read_bytes())
    page.get_by_role("textbox", name="title").press_sequentially(" again")
    assert saved(page).title == page.get_by_role("textbox", name="title").input_value() != "Week 4"
    page.get_by_role("button", name="Remove").nth(1).dblclick(delay=120)
    assert saved(page).steps == (before.steps[0], *before.steps[2:])
    press(page, "Undo the last change")
    assert saved(page).steps == before.steps
    press(page, "Undo the last change")
    assert saved(page) == before


def test_an_own_step_keeps_its_added_point_and_its_inspected_table(server, page):
    load(page, server, FROZEN)
    press(page, "Close")
    accuracy = page.locator(".accuracy").first
    before = accuracy.inner_text()
    press(page, "New sample")
    expect(accuracy).not_to_have_text(before)
    expect(page.locator(".legend")).to_contain_text("101 training rows")
    expect(page.locator(".terms:visible")).to_have_count(2)


def test_every_kind_of_question_is_written_and_edited_in_the_form(server, page):
    def field(name):
        return page.get_by_label(name, exact=True).last

    def edit(kind):
        page.get_by_role("button", name="Edit").first.click()
        field("Question").select_option(kind)
        field("What you ask").fill("Well?")

    def question():
        press(page, "Save the step")
        expect(page.get_by_role("dialog")).to_have_count(1)
        return saved(page).steps[0].question

    load(page, server, FROZEN)
    edit("choice")
    field("Options, one a line").fill("LDA\nQDA\n")
    press(page, "Save the step")
    expect(page.get_by_role("alert").last).to_contain_text("right option")
    field("The right option").select_option("QDA")
    assert question().key() == "QDA"
    edit("number")
    field("Measure").select_option("posterior")
    field("Class").select_option("B")
    assert question().key() == {
        "measure": "posterior",
        "model": "qda",
        "class": "B",
        "tolerance": 0.5,
    }
    assert saved(page, "Save the student’s copy").steps[0].question.key() is None
    edit("text")
    field("Accepted answers, one a line").fill("two\n2")
    assert question().accepted == ("two", "2")
    edit("goal")
    field("Measure").select_option("lead")
    field("Bound, %").fill("1.5")
    assert question().conditions[0].words == "QDA’s lead over Stable-QDA is at least 1.5 points"


def test_opening_a_step_in_the_form_and_saving_it_changes_nothing(server, page):
    load(page, server, WITH_QUESTIONS)
    before = from_file(WITH_QUESTIONS.read_bytes())
    for index in range(len(before.steps)):
        page.get_by_role("button", name="Edit").nth(index).click()
        press(page, "Save the step")
        expect(page.get_by_role("dialog")).to_have_count(1)
    assert saved(page) == before


def test_a_step_takes_a_new_picture_from_the_playground(server, page):
    load(page, server, FROZEN)
    press(page, "Close")
    press(page, "Open in the Playground")
    page.wait_for_selector('.column[aria-busy="false"]')
    page.get_by_role("slider", name="Tail index of the data").fill("1.8")
    press(page, "Add to my lesson")
    page.get_by_label("Make this scenario").select_option("0")
    press(page, "Save the step")
    first, _ = saved(page).steps
    assert (first.title, first.settings.tail, first.settings.seed) == ("Cauchy classes", 1.8, 7)
