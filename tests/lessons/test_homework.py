"""From a lecturer's file, through a student's copy and a hand-in, to the marks."""

import csv
import io
import json
from base64 import b64encode
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from stableqda.errors import InputError
from stableqda.lessons import calls
from stableqda.lessons.files import from_file, read_step, student_copy, to_file
from stableqda.lessons.homework.gradebook import grade_folder
from stableqda.lessons.homework.hand_in import write_hand_in
from stableqda.lessons.homework.marking import mark
from stableqda.lessons.homework.questions import typed_numbers
from stableqda.lessons.state import LessonState
from stableqda.live import from_link, to_link
from stableqda.live.edits import with_value

FILE = Path(__file__).with_name("lesson_version_2.json")
HAND_IN = Path(__file__).with_name("hand_in_version_1.json")
LESSON = from_file(FILE.read_bytes())
COPY = from_file(student_copy(LESSON))
NUMBER, GOAL = LESSON.steps[2], LESSON.steps[4]
STRANGE = [None, True, 0, -1.5, float("nan"), "", "x", "\ud800", "x" * 999, [], [[]], {}, {"a": 1}]


def qda_accuracy(student):
    scenario = NUMBER.settings_for(student).scenario
    model = QuadraticDiscriminantAnalysis().fit(*scenario.training())
    return 100 * model.score(*scenario.held_out())


def with_prior(student, prior=0.5):
    return with_value(GOAL.settings_for(student), "prior", prior, 1)


def hand_in(student, **changes):
    """Right in every answer, but for the changes."""
    answers = {
        "choice": "QDA",
        "number": f"{qda_accuracy(student):.1f}",
        "text": " The  Covariance. ",
        "goal": to_link(with_prior(student)),
        "essay": "The rare class hardly counts.",
    }
    coded = dict(zip(COPY.questions(), (answers | changes).values(), strict=True))
    return write_hand_in(COPY, student, coded).encode()


def rights(data, lesson=LESSON):
    marked = mark(lesson, "file", data)
    return marked.problem or [judgement.right for judgement in marked.judgements]


def edited(data, **fields):
    return json.dumps(json.loads(data) | fields).encode()


def graded(folder, **files):
    for name, data in files.items():
        (folder / f"{name}.json").write_bytes(data)
    book = grade_folder(FILE, folder)
    return book, list(csv.DictReader(io.StringIO(book.csv().removeprefix("\ufeff"), newline="")))


def test_the_pinned_files_keep_their_meaning():
    assert to_file(LESSON) == FILE.read_text(encoding="utf-8")
    marked = mark(LESSON, "file", HAND_IN.read_bytes())
    assert NUMBER.settings_for(marked.student).seed == 328_464
    assert [each.right for each in marked.judgements] == [True, True, True, True, None]


def test_the_students_copy_holds_no_key_and_cannot_mark(tmp_path):
    text = student_copy(LESSON)
    assert not any(word in text for word in ('"key"', "covariance", "tolerance", '"accuracy"'))
    assert COPY.questions() == LESSON.questions()
    outline = calls.answer(
        {
            "call": "outline",
            "files": {"own": to_file(LESSON)},
            "student": "",
            "address": "",
            "last": "",
        }
    )
    assert "the covariance" not in json.dumps(outline["groups"][-1])
    (tmp_path / "copy.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match="student's copy"):
        grade_folder(tmp_path / "copy.json", tmp_path)


def test_a_name_gives_one_sample_however_it_is_typed_and_other_names_give_others():
    seeds = {NUMBER.settings_for(name).seed for name in ("É 17", " e\u0301  １７\u200b")}
    assert len(seeds) == 1
    assert len({NUMBER.settings_for(f"s{number}").seed for number in range(100)}) == 100


@pytest.mark.parametrize("student", ["s1001", "0042", "学生 7"])
def test_the_number_on_the_students_screen_is_scikit_learns_and_earns_the_mark(student):
    entry = json.loads(student_copy(LESSON))["steps"][2]
    request = {"link": "", "changes": [], "aspect": 1, "hold": False, "step": "assignment/step-3"}
    frame = LessonState().answer(request | {"entry": entry, "student": student})
    shown = frame["cards"][1]["accuracy"]
    assert frame["untouched"] and float(shown[:-1]) == pytest.approx(
        qda_accuracy(student), abs=0.06
    )
    assert rights(hand_in(student, number=shown)) == [True, True, True, True, None]


def test_wrong_and_missing_answers_earn_nothing():
    wrong = {"choice": "LDA", "number": f"{qda_accuracy('s1') + 0.2:.2f}", "text": "the centre"}
    data = hand_in("s1", **wrong, goal=to_link(with_prior("s1", 0.99)), essay=" ")
    assert rights(data) == [False] * 5
    assert rights(write_hand_in(COPY, "s1", {}).encode()) == [False] * 5
    assert rights(hand_in("s1", number="about eighty"))[1] is None


def test_marks_are_recomputed_and_never_read():
    assert abs(qda_accuracy("s1") - qda_accuracy("s2")) > 0.2
    copied = edited(hand_in("s1"), student="s2", total=9, marks=[1, 2, 1, 3, 2], seed=0)
    assert rights(copied)[1] is False
    settings = GOAL.settings_for("s1")
    apart = (settings.classes[0], settings.classes[1]._replace(x=9))
    assert rights(hand_in("s1", goal=to_link(replace(settings, classes=apart))))[3] is False


def test_a_goal_that_is_met_exactly_is_met():
    def goal(**bound):
        question = {
            "kind": "goal",
            "prompt": "?",
            "goal": [{"measure": "lead", "model": "qda", "over": "lda", **bound}],
        }
        return read_step({"scenario": NUMBER.scenario, "question": question}, True).step(1)

    for seed in range(20):
        scene = goal(at_least=0).look(seed)
        right = {
            key: (scene.outcomes[key].fit.predicted == scene.trial.held_out.codes).sum()
            for key in ("qda", "lda")
        }
        lead = (right["qda"] - right["lda"]) / 40
        assert goal(at_least=lead).goal(scene) and goal(at_most=lead).goal(scene)
        assert not goal(at_least=lead + 0.001).goal(scene)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("85.3", [85.3]),
        (" 85,3 % ", [85.3]),
        ("−2.5 points", [-2.5]),
        ("0.5", [0.5, 50]),
        ("0.5%", [0.5]),
        ("85 or 86", []),
        ("nan", []),
    ],
)
def test_numbers_are_read_as_people_type_them(typed, meant):
    assert typed_numbers(typed) == meant


def test_a_hand_in_outlasts_a_change_of_caption_order_or_key_but_not_of_question():
    content, data = json.loads(FILE.read_bytes()), hand_in("s1")
    content["steps"][1] |= {"caption": "Look.", "title": "New"}
    content["steps"][1]["question"]["key"] = "LDA"
    content["steps"].reverse()
    assert rights(data, from_file(json.dumps(content))) == [None, True, True, True, False]
    content["steps"][0]["question"]["prompt"] = "Something else?"
    assert "another version of this assignment" in rights(data, from_file(json.dumps(content)))


def test_each_bad_file_is_named_and_stops_no_other(tmp_path):
    early = edited(hand_in("S2 ", choice="LDA"), saved="2020-01-01T00:00:00+00:00")
    good = hand_in("s1")
    (tmp_path / "from the course site").mkdir()
    (tmp_path / "from the course site" / "late.json").write_bytes(hand_in("s2", text="x"))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    book, rows = graded(
        tmp_path,
        good=good.decode().encode("utf-16"),
        good_again=good,
        z_early=early,
        cut=good[:100],
        empty=b"",
        huge=b" " * 2**21,
        lesson=FILE.read_bytes(),
        foreign=edited(good, assignment="Week 9", answers={"abc": "1"}),
        newer=edited(good, version=2),
        link=hand_in("s3", goal="v=1&k=1"),
    )
    assert [
        (row["student"], row["total"], row["out of"], row["to mark"], row["Q5"]) for row in rows
    ] == [
        ("s1", "7", "9", "1", ""),
        ("s2", "6", "9", "1", ""),
    ]
    causes = {
        "cut": "damaged",
        "empty": "damaged",
        "foreign": "another assignment, “Week 9”",
        "good_again": "good.json is the same",
        "huge": "damaged",
        "lesson": "lesson file",
        "link": "damaged",
        "newer": "upgrade",
        "z_early": "late.json was saved last",
    }
    assert [name for name, _ in book.left_out] == [f"{name}.json" for name in causes]
    for (name, why), cause in zip(book.left_out, causes.values(), strict=True):
        assert cause in why and name in book.report()
    assert [row[4:7] for row in book.summary()[1:]] == [
        ["2", "2", "0"], ["2", "2", "0"], ["2", "1", "0"], ["2", "2", "0"], ["2", "0", "2"],
    ]  # fmt: skip


@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "+A1", "007", "1234567890123456789", "3/4"])
def test_names_and_answers_stay_text_in_a_spreadsheet(tmp_path, text):
    essay = 'Two lines,\nand a "quote" \x1b[2J'
    book, (row,) = graded(tmp_path, a=hand_in(text, choice=text, text=text, essay=essay))
    assert row["student"] == row["Q1 answer"] == row["Q3 answer"] == f"'{text}"
    assert row["Q5 answer"] == essay and "\x1b" not in book.report()


@pytest.mark.parametrize("value", STRANGE, ids=lambda value: ascii(value)[:12])
def test_any_value_in_a_hand_in_is_marked_or_named(value):
    data = hand_in("s1")
    answers = json.loads(data)["answers"]
    changes = [{key: value} for key in json.loads(data)]
    for change in [*changes, *({"answers": answers | {code: value}} for code in answers)]:
        marked = mark(LESSON, "file", edited(data, **change))
        assert bool(marked.problem) != bool(marked.judgements)
        json.dumps(marked, ensure_ascii=False).encode()


@pytest.mark.parametrize("value", STRANGE, ids=lambda value: ascii(value)[:12])
def test_any_value_in_a_question_opens_or_says_why(value):
    def variants(part):
        yield value
        if isinstance(part, dict):
            yield from (part | {key: each} for key in part for each in variants(part[key]))
        elif isinstance(part, list):
            yield from ([each, *part[1:]] for each in variants(part[0]))

    for step in json.loads(FILE.read_bytes())["steps"][1:]:
        for question in variants(step["question"]):
            try:
                lesson = from_file(edited(FILE.read_bytes(), steps=[step | {"question": question}]))
            except InputError as error:
                assert str(error).startswith("Step 1: ")
            else:
                assert from_file(to_file(lesson).encode()) == lesson


def test_the_page_grades_as_the_command_does(tmp_path):
    files = {"a": hand_in("s1"), "b": hand_in("s2", choice="LDA"), "c": b"{"}
    book, _ = graded(tmp_path, **files)
    file = to_file(LESSON)
    marked = [
        calls.answer(
            {"call": "mark", "file": file, "name": f"{name}.json", "data": b64encode(data).decode()}
        )["marked"]
        for name, data in files.items()
    ]
    page = calls.answer(
        {"call": "gradebook", "file": file, "marked": json.loads(json.dumps(marked))}
    )
    assert (page["csv"], page["leftOut"]) == (book.csv(), book.left_out)
    assert page["summary"][1][-1] == "LDA (1)"


@pytest.mark.parametrize(
    "measure", ["accuracy", "error", "lead", "recall", "tail-recall", "posterior"]
)
def test_what_the_screen_shows_is_within_the_usual_tolerance(measure):
    scenario = to_link(replace(from_link(NUMBER.scenario), probe=(0.3, 0.2)))
    key = {"measure": measure, "model": "qda", "over": "lda", "class": "B"}
    entry = {"scenario": scenario, "question": {"kind": "number", "prompt": "?", "key": key}}
    lesson = from_file(edited(FILE.read_bytes(), steps=[entry]))
    request = {"link": "", "changes": [], "aspect": 1, "hold": False, "step": "own/step-1"}
    request["entry"] = json.loads(student_copy(lesson))["steps"][0]
    for student in map(str, np.arange(8)):
        frame = LessonState().answer(request | {"student": student})
        lda, qda = (float(card["accuracy"][:-1]) for card in frame["cards"])
        shown = {
            "accuracy": qda,
            "error": f"{100 - qda:.1f}",
            "lead": f"{qda - lda:.1f}",
            "recall": frame["rows"][-1]["result"],
            "tail-recall": frame["rows"][-1]["result"],
            "posterior": frame["cards"][1]["terms"][1]["cells"][-1],
        }
        answers = dict.fromkeys(lesson.questions(), str(shown[measure]))
        assert rights(write_hand_in(lesson, student, answers).encode(), lesson) == [True]
