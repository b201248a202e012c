"""The exported site, under a sub-path of the plainest static host."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.browser import static_server
from benchmarks.live_view import SLIDER
from stableqda.hosts.site.export import export_site
from stableqda.lessons.course import STEPS
from stableqda.lessons.files import from_file
from stableqda.lessons.homework.gradebook import grade_folder
from stableqda.lessons.ready import FOLDER
from stableqda.live import LiveState, Settings, from_link, to_link
from stableqda.live.controls import SLIDERS
from stableqda.live.presets import PRESETS

LESSON = Path(__file__).parents[1] / "lessons" / "lesson_version_2.json"
OLD_LINKS = Path(__file__).parents[1] / "playground" / "links_version_1.json"
SECRET = "a word that only the lecturer knows"
UP, DOWN = (SLIDERS["tail"].nearest(1.5 + way * SLIDERS["tail"].step) for way in (1, -1))
LIVE = '[data-frame][aria-busy="false"]'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if shutil.which("npm") is None:
        pytest.skip("The export needs Node.js and npm.")
    root = tmp_path_factory.mktemp("host")
    (root / "lesson.json").write_text(LESSON.read_text().replace("the covariance", SECRET))
    export_site(root / "course" / "week 4", root / "lesson.json")
    return root / "course" / "week 4"


@pytest.fixture(scope="module")
def site(folder):
    with static_server(folder.parents[1]) as host:
        yield f"{host.url}/course/week%204/"


@pytest.fixture(scope="module")
def student(browser, site):
    """One tab for the tests that only need Python to be running, since it takes a while to load."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.goto(site)
        page.locator(LIVE).wait_for()
        yield page


def follow(page, url):
    """Go where Back or Forward would, without loading the page again."""
    go = "url => { history.pushState(null, '', url); dispatchEvent(new PopStateEvent('popstate')) }"
    page.evaluate(go, url)


def expect_the_dashboards_numbers(page, link):
    for key, outcome in LiveState(from_link(link)).scene().shown.items():
        card = page.locator(f'.card[data-model="{key}"]')
        expect(card).to_contain_text(f"{outcome.score.accuracy:.1%}")


def test_a_first_visit_shows_a_picture_and_progress_and_then_works_offline(page, folder):
    held, asked = [], []
    page.context.on("request", lambda request: asked.append(request.url))
    page.context.route("**/engine.zip", lambda route: held.append(route), times=1)
    with static_server(folder.parents[1]) as host:
        site = f"{host.url}/course/week%204/"
        page.goto(site)
        expect_the_dashboards_numbers(page, to_link(Settings()))
        expect(page.get_by_text(re.compile(r"\d of 1\d\.\d MB"))).to_be_visible()
        page.get_by_role("slider", name=SLIDER).press("ArrowRight")  # too early, and not lost
        held[0].continue_()
        expect(page).to_have_url(re.compile(f"&a={UP}&"))
        expect(page.get_by_role("progressbar", name="Loading Python")).to_be_hidden()
        page.wait_for_function("navigator.serviceWorker.controller")
    assert host.sent < 13e6  # from a host that compresses nothing
    assert all(url.startswith((site, "blob:", "data:")) for url in asked)

    page.goto(f"{site}lessons?lesson=real-data&step=diagnose")
    page.locator(f'{LIVE}[data-step="real-data/diagnose"]').wait_for()
    page.get_by_role("link", name="Playground").click()
    page.locator(f"{LIVE}:not(.lesson)").wait_for()
    page.get_by_role("slider", name=SLIDER).press("ArrowLeft")
    expect_the_dashboards_numbers(page, to_link(Settings(tail=DOWN)))


def test_the_first_picture_needs_no_file_but_the_page(page, site):
    page.context.route(lambda url: url != site, lambda route: route.abort())
    page.goto(site)
    expect_the_dashboards_numbers(page, to_link(Settings()))


def test_the_lessons_can_be_read_while_python_loads_and_a_failure_is_shown(page, site):
    page.context.route("**/*.packed", lambda route: route.abort())
    page.goto(f"{site}lessons/")
    first, second = list(STEPS.values())[:2]
    expect(page.get_by_role("heading", name=first.title)).to_be_visible()
    expect(page.locator("[data-frame]")).not_to_have_attribute("data-frame", "0")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("heading", name=second.title)).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()


def test_links_old_and_new_give_the_dashboards_numbers(student, site):
    old = re.findall(r'"(v=1&[^"]+)"', OLD_LINKS.read_text())
    assert old
    for link in [to_link(preset.settings) for preset in PRESETS] + old[::4]:
        follow(student, f"{site}?{link}")
        expect_the_dashboards_numbers(student, link)


def test_the_downloads_are_the_dashboards(student, site):
    link = to_link(Settings(tail=1.2, seed=5))
    follow(student, f"{site}?{link}")
    expect_the_dashboards_numbers(student, link)
    texts = {}
    for name in ("SVG", "Data (CSV)", "Python script"):
        with student.expect_download() as download:
            student.get_by_role("button", name=name, exact=True).click()
        texts[name] = download.value.path().read_text()
    request = {"link": link, "changes": [], "aspect": 1, "hold": False}
    script, data = (LiveState().answer(request | {"export": kind}) for kind in ("script", "data"))
    assert "<svg" in texts["SVG"] and texts["Python script"] == script["text"]
    assert len(texts["Data (CSV)"].splitlines()) == len(data["text"].splitlines())


def test_every_step_of_the_course_is_drawn(student, site):
    for key in STEPS:
        follow(student, "{}lessons/?lesson={}&step={}".format(site, *key.split("/")))
        student.locator(f'{LIVE}[data-step="{key}"]:not(.pending)').wait_for()
        expect(student.locator(".problem")).to_have_count(0)


def test_the_navigation_keeps_each_pages_place(student, site):
    follow(student, f"{site}glossary/")
    expect(student.get_by_role("term").filter(has_text="Tail index").first).to_be_visible()
    follow(student, f"{site}lessons/?lesson=class")
    expect(student.get_by_role("heading", name="Two shapes")).to_be_visible()
    student.get_by_role("button", name="Open in the Playground").click()
    student.get_by_role("button", name="Embed").wait_for()
    expect_the_dashboards_numbers(student, json.loads(LESSON.read_text())["steps"][0]["scenario"])
    student.get_by_role("link", name="Lessons").click()
    expect(student.get_by_role("heading", name="Two shapes")).to_be_visible()


def test_homework_that_was_done_on_the_site_is_marked_by_the_command(student, site, tmp_path):
    follow(student, f"{site}glossary/")
    follow(student, f"{site}lessons/?lesson=class&step=step-3")
    student.get_by_label("Your name or number").fill("Zoë Ångström")
    student.keyboard.press("Enter")
    theirs = from_file(LESSON.read_bytes()).lesson("class", "Zoë Ångström").steps[2].settings
    expect_the_dashboards_numbers(student, to_link(theirs))
    student.get_by_label("Your answer").fill(student.locator(".accuracy strong").last.inner_text())
    student.keyboard.press("Tab")
    with student.expect_download() as download:
        student.get_by_role("button", name="Hand in").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert grade_folder(LESSON, tmp_path).rows()[1][:2] == ["Zoë Ångström", "2"]


@pytest.mark.parametrize("host", ["site", "server"])
def test_an_embed_has_one_figure_its_controls_and_no_navigation(page, site, host, request):
    page.goto(f"{request.getfixturevalue(host)}?{to_link(Settings(seed=3))}")
    page.locator(LIVE).wait_for()
    page.get_by_role("button", name="Embed").click()
    code = page.get_by_label("Code to paste").input_value()
    page.goto(f"{site}../")  # a course page
    page.evaluate("code => { document.body.innerHTML = code }", code)
    slide = page.frame_locator("iframe")
    slide.locator(LIVE).wait_for()
    slide.get_by_role("slider", name=SLIDER).press("ArrowRight")
    expect_the_dashboards_numbers(slide, to_link(Settings(seed=3, tail=UP)))
    expect(slide.get_by_role("slider")).to_have_count(1)
    expect(slide.get_by_role("link", name="Lessons")).to_be_hidden()
    expect(slide.get_by_role("button", name="Glossary")).to_be_hidden()


def test_the_site_holds_no_answer_key(folder):
    files = {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    with zipfile.ZipFile(next(folder.glob("*/engine.zip"))) as engine:
        files |= {name: engine.read(name) for name in engine.namelist()}
    assert b"What do the classes share" in files["index.html"]
    assert not [name for name, content in files.items() if SECRET.encode() in content]
    assert not [name for name in files if FOLDER.name in name]
    told = json.loads(re.search(rb'id="site">(.*?)</script>', files["index.html"])[1])
    steps = [step for text in told["published"].values() for step in json.loads(text)["steps"]]
    assert all(step["question"].get("key") is None for step in steps if "question" in step)
