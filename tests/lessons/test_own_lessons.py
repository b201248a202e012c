"""A lesson file gives back the whole lesson, or a message that says what is wrong with it."""

import json
from pathlib import Path

import numpy as np
import pytest

from stableqda.errors import InputError
from stableqda.lessons import checks, files, own
from stableqda.lessons.files import from_file, to_file
from stableqda.lessons.frames import step_frame
from stableqda.lessons.own import OwnLesson, OwnStep
from stableqda.live import Settings, to_link
from stableqda.live.plane.scenario import ClassShape
from stableqda.live.presets import PRESETS

FROZEN = Path(__file__).with_name("lesson_version_1.json").read_bytes()
PIECES = [
    "<img src=x>",
    "**",
    "![a](b)",
    "$x$",
    '"',
    "\\",
    "\n",
    "\0",
    "é",
    "尾",
    "🙂",
    " ",
    "=1+1",
]
STRANGE = [
    None,
    True,
    0,
    1.5,
    -1,
    "",
    "x",
    "\ud800",
    "x" * 999,
    [],
    [[]],
    ["tail"] * 2,
    {},
    {"a": 1},
]


def changed(**fields):
    return json.dumps(json.loads(FROZEN) | fields).encode()


def assert_opens_or_says_why(data):
    try:
        lesson = from_file(data)
    except InputError as error:
        assert 20 < len(str(error).encode()) < 1000
        return False
    assert from_file(to_file(lesson).encode()) == lesson
    for step in lesson.lesson().steps:
        json.dumps(step_frame(step, step.look()), allow_nan=False)
    return True


def test_the_frozen_version_1_file_opens_whole():
    lesson = from_file(FROZEN)
    first, second = lesson.steps
    assert lesson.title == "Week 6: naïve tails"
    assert (first.title, first.caption) == ("Cauchy classes", "Slide α to 2.\nWhat changes?")
    assert (first.controls, second.controls) == (("tail", "mass"), ())
    settings = first.settings
    assert settings.classes == (ClassShape(40, -2, 0, 1, 2, 30), ClassShape(60, 2, 0.5, 1, 1, 0))
    assert (settings.tail, settings.seed, settings.added) == (1, 7, ((1, 9.5, -4),))
    assert (settings.models, settings.probe) == (("qda", "stable"), (0.5, 1))
    assert (second.settings.contamination, second.settings.layout) == (0.2, "overlay")
    assert [step.title for step in lesson.lesson().steps] == ["Cauchy classes", "Step 2"]


@pytest.mark.parametrize("seed", range(30))
def test_any_text_and_scenario_come_back_unchanged(seed):
    rng = np.random.default_rng(seed)

    def text(most):
        return "".join(PIECES[i] for i in rng.integers(len(PIECES), size=rng.integers(most)))

    def step():
        controls = rng.choice(own.CONTROL_CHOICES, rng.integers(4), replace=False).tolist()
        settings = PRESETS[rng.integers(len(PRESETS))].settings
        return OwnStep(text(5), text(30), to_link(settings), tuple(controls))

    lesson = OwnLesson(text(5), tuple(step() for _ in range(rng.integers(1, 6))))
    assert from_file(to_file(lesson).encode()) == lesson


def test_mangled_bytes_open_or_say_why():
    rng, opened = np.random.default_rng(0), []
    for _ in range(400):
        start = rng.integers(len(FROZEN))
        end = start + rng.choice([0, 1, 1, 20, len(FROZEN)])
        filler = rng.choice([rng.bytes(1), b"", b"9", b'"', b"e9"])
        opened.append(assert_opens_or_says_why(FROZEN[:start] + filler + FROZEN[end:]))
    assert any(opened) and not all(opened)


@pytest.mark.parametrize("value", STRANGE, ids=lambda value: ascii(value)[:12])
def test_any_value_in_any_field_opens_or_says_why(value):
    step = json.loads(FROZEN)["steps"][0]
    for key in ("format", "version", "title", "steps"):
        assert_opens_or_says_why(changed(**{key: value}))
    for key in step:
        assert_opens_or_says_why(changed(steps=[step | {key: value}]))
    assert not assert_opens_or_says_why(changed(steps=[value]))
    assert not assert_opens_or_says_why(json.dumps(value).encode())


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (changed(version=3), "upgrade"),
        (changed(version="1"), "version 1"),
        (changed(steps=[{"scenario": to_link(Settings())}] * 51), "1 to 50 steps"),
        (changed(steps=[{"scenario": to_link(Settings())[:90]}]), "Step 1: .*cut short"),
        (changed(steps=[{"scenario": to_link(Settings()), "Caption": "x"}]), "'Caption'"),
        (FROZEN + b" " * checks.MOST_BYTES, "at most 1 MB"),
        (FROZEN.replace(b'"version": 1,', b'"version": 1'), "line 4"),
        (FROZEN.decode().encode("cp1252", "replace"), "UTF-8"),
        (b"[" * 500_000, "JSON"),
        (b"x,y,class\n1,2,a\n", "line 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, said):
    with pytest.raises(InputError, match=said):
        from_file(data)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_is_the_same_lesson(encoding):
    assert from_file(FROZEN.decode().replace("\n", "\r\n").encode(encoding)) == from_file(FROZEN)


def test_a_pasted_address_is_a_scenario():
    address = f"http://localhost:8501/?{to_link(Settings(tail=0.8))}"
    assert from_file(changed(steps=[{"scenario": address}])).steps[0].settings.tail == 0.8


def test_the_largest_lesson_fits_in_a_file():
    far = (1, -123456789012345.67, -1.2345678901234567e-100)
    settings = Settings(added=(far,) * 100, removed=((1, 1999),) * 100)
    lesson = OwnLesson(
        steps=(OwnStep("\0" * 60, "\0" * 400, to_link(settings)),) * files.MOST_STEPS
    )
    assert from_file(to_file(lesson).encode()) == lesson
