"""The one file that a student hands in: a name, a time and the answers, and no marks."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from stableqda.errors import InputError
from stableqda.lessons import files
from stableqda.lessons.checks import check_version, checked_text, read_json, write_json
from stableqda.lessons.homework.questions import folded
from stableqda.lessons.own import OwnLesson
from stableqda.live.link import LONGEST as LONGEST_LINK

FORMAT, VERSION = "stableqda-hand-in", 1
LONGEST_NAME = 80


class HandIn(NamedTuple):
    """`answers` goes by the codes of `OwnLesson.questions`. A blank is no answer."""

    assignment: str
    student: str
    saved: datetime
    answers: dict[str, str]


def write_hand_in(lesson: OwnLesson, student: str, answers: Mapping[str, str]) -> str:
    return write_json(
        {
            "format": FORMAT,
            "version": VERSION,
            "assignment": lesson.title,
            "student": checked_student(student),
            "saved": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "answers": {code: answers.get(code, "") for code in lesson.questions()},
        }
    )


def hand_in_name(lesson: OwnLesson, student: str) -> str:
    """A name for the file that any system accepts, and that differs from student to student."""
    words = re.findall(r"\w+", f"hand-in {student[:40]} {lesson.title[:30]}")
    return "-".join(words).lower() + ".json"


def read_hand_in(data: bytes) -> HandIn:
    """The hand-in, or an InputError whose sentence says what the file is instead."""
    if data.startswith(b"PK\3\4"):
        raise InputError("It is an archive or a document, not a hand-in. Unpack any archive.")
    try:
        content = read_json(data)
    except InputError:
        raise InputError("It is damaged, or is not a hand-in.") from None
    kind = content.get("format") if isinstance(content, dict) else None
    if kind == files.FORMAT:
        raise InputError("It is a lesson file, not a hand-in.")
    if kind != FORMAT:
        raise InputError("It is not a hand-in.")
    check_version(content, (VERSION,))
    try:
        return HandIn(
            checked_text("The assignment", content["assignment"], files.LONGEST_TITLE),
            checked_student(content["student"]),
            datetime.fromisoformat(content["saved"]).astimezone(UTC),
            {
                code: checked_text("An answer", answer, LONGEST_LINK)
                for code, answer in content["answers"].items()
            },
        )
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise InputError("It is damaged: its name, time or answers cannot be read.") from None


def checked_student(student: str) -> str:
    if not folded(checked_text("The name", student, LONGEST_NAME)):
        raise InputError("Type your name or number first.")
    return " ".join(student.split())
