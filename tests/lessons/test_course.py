"""What the steps say is true of nearly every sample, and the challenges can be met."""

import json
import re
from functools import lru_cache, partial
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from stableqda.lessons.course import COURSE, STEPS
from stableqda.lessons.frames import step_frame
from stableqda.lessons.outline import find_step, step_layout
from stableqda.lessons.state import LessonState
from stableqda.lessons.step import MOST_CONTROLS
from stableqda.live import from_link, to_link
from stableqda.live.plane.trial import Score

CLAIMS = {f"{key}: {c.says}": (key, c) for key, step in STEPS.items() for c in step.claims}
SEEDS = 40
REFIT_SEEDS = 8  # these steps' claims are each about twenty samples already
LINKS = Path(__file__).with_name("step_links.txt").read_text().split()
SOLUTIONS = {
    "qda-wins": [{"tail": 2, "scale_B": scale, "x_B": x} for scale in (2.5, 1.4) for x in (0.6, 0)],
    "rescue": [
        {"likelihood": "surrogate", "estimator": estimator}
        for estimator in ("mle", "robust-scaled")
    ],
    "find-the-rare": [{"prior_B": prior} for prior in (0.3, 0.5, 0.7)],
    "blind-lda": [{"x_B": 0, "scale_B": 4}],
}
INSTRUCTIONS = ("Drag", "Then drag", "Slide", "Turn", "Press", "Fix", "Take", "Look", "Which")
# The openings of definitions, theorems and remarks, which no sample can check.
BACKGROUND = (
    "Two classes, one measurement",
    "In practice",
    "The prior is",
    "This is the book’s LDA",
    "But suppose",
    "We found that lowest point",
    "This is the central limit theorem",
    "Classes made that way",
    "Below a tail index of 2",
    "The poster",
    "A diagnosis is a hint",
    "Another table",
)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def visit(key):
    state = LessonState()

    def send(*changes, link=None, guess=None):
        link = link or to_link(STEPS[key].settings)
        own = {knob.control.name for knob in STEPS[key].knobs}
        knobs = {each["name"]: each["value"] for each in changes if each.get("name") in own}
        changes = [each for each in changes if each.get("name") not in own]
        request = {"link": link, "changes": changes, "aspect": 1.1, "hold": False}
        return state.answer(request | {"step": key, "guess": guess, "knobs": knobs})

    return send


@lru_cache(maxsize=8 * SEEDS)
def look(key, seed, **changes):
    """A step's claims are mostly about the same few scenes."""
    return STEPS[key].look(seed, **changes)


def controls_of(step):
    return step_layout(step)["controls"]


def extremes(control):
    if control["kind"] == "Switch":
        return False, True
    if "options" in control:
        return control["options"][0][0], control["options"][-1][0]
    return control["low"], control["high"]


@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_holds_in_nearly_every_sample(name):
    key, claim = CLAIMS[name]
    step = STEPS[key]
    assert claim.says in step.text
    seeds = 1 if step.plane else REFIT_SEEDS if step.slow else SEEDS
    held = [bool(claim.holds(partial(look, key, seed))) for seed in range(seeds)]
    assert held[0] and np.mean(held) >= 0.95


@pytest.mark.parametrize("key", [key for key, step in STEPS.items() if step.goal])
def test_a_challenge_starts_unsolved_and_its_controls_solve_it(key):
    step = STEPS[key]
    tries = SOLUTIONS[step.name]
    offered = {
        c["name"] if c["k"] is None else f"{c['name']}_{'AB'[c['k']]}" for c in controls_of(step)
    }
    assert {name for changes in tries for name in changes} <= offered and not step.editable
    for seed in range(SEEDS):
        assert not step.goal(step.look(seed))
        assert any(step.goal(step.look(seed, **changes)) for changes in tries), seed


@pytest.mark.parametrize("key", STEPS)
def test_a_step_is_short_and_checked(key):
    step = STEPS[key]
    assert len(step.controls) == len(controls_of(step)) <= MOST_CONTROLS
    assert 2 <= len(re.findall(r"[.?](?: |$)", step.text)) <= 4
    assert step.claims or step.goal or step.guess
    assert from_link(to_link(step.settings)) == step.settings


@pytest.mark.parametrize("key", [key for key, step in STEPS.items() if not step.goal])
def test_every_sentence_about_the_picture_has_a_claim(key):
    step = STEPS[key]
    for sentence in re.split(r"(?<=[.?]) ", step.text):
        claimed = any(claim.says in sentence for claim in step.claims)
        assert claimed or sentence.startswith(INSTRUCTIONS + BACKGROUND), sentence


def test_a_challenge_takes_an_answer_exactly_on_its_limit():
    step = STEPS["challenges/rescue"]
    scene, rows = step.look(), len(step.look().trial.held_out.codes)

    def solved(best, right):
        for key, count in (("bayes", best), ("stable", right)):
            outcome = scene.outcomes[key]
            scene.outcomes[key] = outcome._replace(score=Score(count / rows, None, None))
        return step.goal(scene), step.formula.rows(scene)[0][1]

    for best in range(3400, 3520):
        assert solved(best, best - 60) == (True, "1.50")
        assert solved(best, best - 61) in {(False, "1.52"), (False, "1.53")}


def test_the_manual_plans_every_step_in_order_within_fifty_minutes():
    manual = (Path(__file__).parents[2] / "docs" / "course.md").read_text(encoding="utf-8")
    planned = re.findall(r"\| ([^|]+) \| `([\w-]+)` \| (`.+?`) \|", manual)
    assert planned == [
        (lesson.title, lesson.name, ", ".join(f"`{step.name}`" for step in lesson.steps))
        for lesson in COURSE
    ]
    for lecture in manual.split("\n## Lecture")[1:]:
        starts, ends = np.array(re.findall(r"\| (\d+)–(\d+) ", lecture), dtype=int).T
        assert [*starts, 50] == [0, *ends]


@pytest.mark.parametrize("key", STEPS)
def test_every_control_at_its_extremes_gives_a_sound_frame(key):
    send, controls = visit(key), controls_of(STEPS[key])
    start, moved = send(), set()
    for values in product(*map(extremes, controls)):
        frame = send(
            *(
                {"do": "set", "name": c["name"], "k": c["k"] or 0, "value": value}
                for c, value in zip(controls, values, strict=True)
            )
        )
        json.dumps(frame, allow_nan=False)
        assert not frame["problems"] and not re.search(r"\b(nan|inf)\b", str(frame["rows"]))
        moved.add(frame["rows"] != start["rows"])
    assert start["rows"] and (True in moved or not controls)


@pytest.mark.parametrize(
    "key", [key for key, step in STEPS.items() if step.editable and not step.plane]
)
def test_a_class_worn_down_to_one_row_does_not_break_a_step(key):
    step = STEPS[key]
    scene = step.look(size_all=3, removed=((0, 0), (0, 1)), added=(), probe=(1e300, 0))
    assert json.dumps(step_frame(step, scene), allow_nan=False)


def test_the_answer_stays_hidden_until_the_guess():
    send = visit("far-point/guess")
    before, right, wrong = send(), send(guess="Class A"), send(guess="Class B")
    assert not (before["finding"] or before["panels"][0]["lines"] or before["panels"][0]["regions"])
    assert right["panels"][0]["lines"] and right["finding"].startswith("Yes")
    assert not wrong["finding"].startswith("Yes") and wrong["finding"].endswith("class A.")


def test_one_slider_sets_every_class_and_the_frame_stays_put():
    send = visit("few-rows/refits")
    frame = send({"do": "set", "name": "size", "k": -1, "value": 40}, {"do": "resample"})
    assert [shape.size for shape in from_link(frame["link"]).classes] == [40, 40]
    assert frame["ticks"] == send()["ticks"]
    assert [len(panel["lines"]) for panel in frame["panels"]] == [21, 21]


def test_every_published_link_still_opens_its_step():
    for link in LINKS:
        lesson, step = link.split("/")
        assert find_step(COURSE, {"lesson": lesson, "step": step}, "") == (link, "")
    assert set(STEPS) == set(LINKS) and len(STEPS) == sum(len(each.steps) for each in COURSE)


@pytest.mark.parametrize(
    ("address", "key", "said"),
    [
        ({}, "qda/conics", ""),
        ({"lesson": "lda"}, "lda/contours", ""),
        ({"lesson": "lda", "step": "2"}, "lda/contours", "no step"),
        ({"lesson": "<b>", "step": "prior"}, "one-dimension/cut-off", "no lesson"),
        ({"lesson": "own", "step": "step-1"}, "one-dimension/cut-off", "Load its file"),
    ],
)
def test_a_partial_or_mangled_link_opens_the_nearest_step(address, key, said):
    found, problem = find_step(COURSE, address, "qda/conics")
    assert found == key and said in problem and bool(problem) == bool(said)
