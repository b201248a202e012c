"""What the Lessons page asks of Python: frames, figures, handouts and changes to a lesson."""

import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from stableqda.lessons import calls, ready, results
from stableqda.lessons.course import STEPS
from stableqda.lessons.files import from_file
from stableqda.lessons.knobs import slider, switch
from stableqda.lessons.outline import step_layout
from stableqda.lessons.state import LessonState
from stableqda.lessons.step import Formula
from stableqda.lessons.texts import text_parts
from stableqda.live import from_link
from stableqda.live.edits import with_value

FROZEN = Path(__file__).with_name("lesson_version_1.json").read_text(encoding="utf-8")


def ask(key, state=None, **fields):
    request = {"link": "", "changes": [], "aspect": 1.1, "hold": False, "step": key}
    return (state or LessonState()).answer(request | fields)


def edit(file, **change):
    return calls.answer({"call": "edit", "file": file, "change": change})


@pytest.mark.parametrize(
    ("text", "formulas", "shown"),
    [
        (r"With $\mu_k$ and \(\Sigma\).", [r"\mu_k", r"\Sigma"], "With  and ."),
        (r"$$x^2$$ or \[y\]", ["x^2", "y"], " or "),
        ("It costs $5 or $10. Or $ 5 or $ 10.", [], "It costs $5 or $10. Or $ 5 or $ 10."),
        (r"A literal \$x\$, <b>too</b> $", [], "A literal $x$, <b>too</b> $"),
    ],
)
def test_only_what_is_meant_as_maths_is_typeset(text, formulas, shown):
    parts = text_parts(text)
    assert [part["tex"] for part in parts if "tex" in part] == formulas
    assert "".join(part["text"] for part in parts if "tex" not in part) == shown


@pytest.mark.parametrize("key", STEPS)
def test_every_step_prints_with_the_numbers_of_its_frame_and_has_symbols(key):
    step, page = STEPS[key], ask(key, export="handout")
    assert len(page["figures"]) == step.panels + (step.chart is not None)
    assert all(ElementTree.fromstring(svg).tag.endswith("svg") for svg in page["figures"])
    assert page["rows"] == ask(key)["rows"]
    assert any("tex" in part for part in text_parts(step.formula.symbols))


def test_a_knob_is_a_control_that_reaches_the_formula_and_the_settings(monkeypatch):
    step = replace(
        STEPS["lda/log-odds"],
        controls=("cut", "tail", "log"),
        knobs=(slider("cut", "Threshold", 0.01, 0.99, 0.01, 0.5), switch("log", "Log scale")),
        adjust=lambda settings, knobs: with_value(settings, "prior", knobs["cut"]),
        formula=Formula("", lambda scene: [("cut", str(scene.knobs["cut"]))]),
    )
    monkeypatch.setitem(STEPS, "new/step", step)
    frame = ask("new/step", knobs={"cut": 0.2041})
    assert [control["name"] for control in step_layout(step)["controls"]] == ["cut", "tail", "log"]
    assert (frame["values"]["cut"], frame["values"]["log"]) == (0.2, False)
    assert frame["rows"][0]["result"] == "0.2"
    assert from_link(frame["link"]) == step.look(cut=0.2).settings != step.look().settings


def test_a_result_that_is_not_ready_is_asked_for_again(monkeypatch):
    state, link = LessonState(), ask("real-data/compare")["link"]
    with monkeypatch.context() as patch:
        patch.setattr(results, "_source", {}.get)
        waiting = ask("real-data/compare", state)
    assert waiting == {"pending": True, "link": link, "step": "real-data/compare"}
    assert ask("real-data/compare", state)["chart"]


def test_a_step_keeps_its_cross_after_a_step_on_a_table():
    state = LessonState()
    subject = ask("when-it-loses/skew", state)["subject"]
    assert ask("far-point/guess", state, subject=subject)["probe"]


def test_an_own_step_keeps_the_table_of_its_inspected_point():
    frame = ask("own/step-1", entry=json.loads(FROZEN)["steps"][0])
    assert frame["probe"] and all(card["terms"] for card in frame["cards"])


def test_steps_are_added_edited_moved_and_removed():
    first, second = json.loads(FROZEN)["steps"]
    file = edit(None, do="add", entry=first)["file"]
    file = edit(file, do="add", entry=second)["file"]
    file = edit(file, do="rename", title="Week 6: naïve tails")["file"]
    assert from_file(file) == from_file(FROZEN)
    file = edit(file, do="update", index=1, entry=second | {"title": "Strays"})["file"]
    lesson = edit(file, do="raise", index=1)
    assert [step["title"] for step in lesson["steps"]] == ["Strays", "Cauchy classes"]
    file = edit(lesson["file"], do="remove", index=0)["file"]
    assert from_file(file).steps == from_file(FROZEN).steps[:1]
    assert edit(file, do="remove", index=1) == {"problem": "That step is no longer in the lesson."}
    assert edit(file, do="remove", index=0)["file"] is None


def test_a_kept_lesson_that_cannot_be_read_hides_no_other():
    files = {"own": "{", "class": FROZEN}
    request = {"files": files, "student": "", "address": "lesson=class&step=step-2", "last": ""}
    outline = calls.answer({"call": "outline", **request})
    assert outline["start"] == "class/step-2" and "not valid JSON" in outline["problems"][0]


def test_no_published_lesson_holds_a_key():
    lecturers = Path(__file__).with_name("lesson_version_2.json").read_bytes()
    published = ready.published(lecturers)
    assert set(published) == {"class", *(path.stem for path in ready.FOLDER.glob("*.json"))}
    assert b'"key"' in lecturers and not any('"key"' in text for text in published.values())
