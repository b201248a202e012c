"""A student does an assignment and hands it in, and a lecturer grades the class."""

import csv
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.lessons import open_step, press, wait_for_step
from stableqda.lessons.files import from_file, student_copy
from stableqda.lessons.homework.gradebook import grade_folder

FILE = Path(__file__).parents[1] / "lessons" / "lesson_version_2.json"
HAND_IN = FILE.with_name("hand_in_version_1.json")


def turn_to(page, place):
    page.get_by_role("button", name=f"Step {place}:").click()
    wait_for_step(page, f"assignment/step-{place}")


def download(page, button, folder):
    with page.expect_download() as started:
        press(page, button)
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / started.value.suggested_filename


def test_answers_survive_a_reload_and_earn_their_marks(server, page, tmp_path):
    copy = student_copy(from_file(FILE.read_bytes())).encode()
    open_step(page, server, "lda/prior")
    press(page, "My lesson")
    file = {"name": "assignment.json", "mimeType": "application/json", "buffer": copy}
    page.get_by_label("Load a lesson file").set_input_files(file)
    wait_for_step(page, "assignment/step-1")
    turn_to(page, 2)
    expect(page.get_by_role("radio", name="QDA")).to_be_disabled()
    page.get_by_label("Your name or number").fill("s2002")
    page.get_by_role("radio", name="QDA").check()

    turn_to(page, 3)
    expect(page.get_by_role("button", name="New sample")).to_be_hidden()
    page.get_by_role("slider").fill("1")
    expect(page.locator(".question")).to_contain_text("Press Reset")
    press(page, "Reset")
    expect(page.locator(".question")).not_to_contain_text("Press Reset")
    answer = page.get_by_label("Your answer")
    answer.fill("most")
    answer.blur()
    expect(page.locator(".question")).to_contain_text("Type one number")
    answer.fill(page.locator(".accuracy strong").last.inner_text())

    turn_to(page, 4)
    answer.press_sequentially("the scater")
    for key in ("ArrowLeft", "ArrowLeft", "t"):
        answer.press(key)
    turn_to(page, 5)
    page.get_by_role("slider").fill("0.5")
    expect(page.locator(".finding")).to_have_text("✓ Solved")
    page.get_by_role("slider").fill("0.99")
    expect(page.locator(".question")).to_contain_text("You reached the goal before")

    page.reload()
    expect(page.locator(".finding")).to_have_text("✓ Solved")
    expect(page.locator(".student")).to_contain_text("4 of 5 answered")
    assert download(page, "Hand in", tmp_path).name == "hand-in-s2002-week-4.json"
    assert " ".join(grade_folder(FILE, tmp_path).rows()[1][:9]) == "s2002 7 9 0 1 2 1 3 0"

    page.get_by_label("Your name or number").fill("s3003")
    expect(page.locator(".student")).to_contain_text("0 of 5 answered")
    expect(page.locator(".student")).to_contain_text("The answers of “s2002” come back")
    expect(page.locator(".finding")).to_have_text("Not solved yet")


def test_the_page_grades_a_folder_and_names_what_it_leaves_out(server, page, tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    for name in ("a.json", "a (1).json"):
        (folder / name).write_bytes(HAND_IN.read_bytes())
    (folder / "<b>cut.json").write_bytes(HAND_IN.read_bytes()[:90])
    (folder / "empty.json").write_bytes(b"")
    open_step(page, server, "lda/prior")
    press(page, "My lesson")
    press(page, "Grade hand-ins")
    page.get_by_label("Choose the lecturer’s file").set_input_files(FILE)
    expect(page.get_by_role("dialog").last).to_contain_text("Marking “Week 4”")
    page.get_by_label("Choose the folder of hand-ins").set_input_files(folder)
    left_out = page.get_by_role("dialog").last.get_by_role("listitem")
    expect(left_out).to_contain_text(
        ["<b>cut.json: It is damaged", "a (1).json: It is a repeated", "empty"]
    )
    expect(page.get_by_role("table", name="By question").get_by_role("row")).to_have_count(6)
    with download(page, "Save the gradebook", tmp_path).open(
        encoding="utf-8-sig", newline=""
    ) as file:
        assert list(csv.reader(file)) == grade_folder(FILE, folder).rows()


def test_a_ready_assignment_opens_by_its_link_and_its_key_never_reaches_the_browser(server, page):
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    open_step(page, server, "classical/step-1")
    lecturers = page.locator(".accuracy").all_inner_texts()
    page.get_by_label("Your name or number").fill("s2002")
    expect(page.locator(".accuracy")).not_to_have_text(lecturers)
    heard = "".join(map(str, received))
    assert "Homework 1" in heard and "tolerance" not in heard
