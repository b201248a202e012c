"""All that the Lessons page asks of Python apart from frames. Nothing here keeps anything."""

from base64 import b64decode
from collections.abc import Callable, Mapping
from typing import Any

from stableqda.errors import InputError
from stableqda.lessons.editing import edited, editor_view, form_options
from stableqda.lessons.files import from_file, to_file
from stableqda.lessons.homework.gradebook import Gradebook, is_hidden
from stableqda.lessons.homework.hand_in import hand_in_name, write_hand_in
from stableqda.lessons.homework.marking import Marked, check_markable, mark
from stableqda.lessons.homework.questions import Judgement, typed_numbers
from stableqda.lessons.outline import OPENED, outline
from stableqda.lessons.own import NAME, OwnLesson


def answer(request: Mapping[str, Any]) -> dict[str, Any]:
    """The answer to the request's `call`, or else a `problem` to show."""
    arguments = {name: value for name, value in request.items() if name != "call"}
    try:
        return _CALLS[request["call"]](**arguments)
    except InputError as error:
        return {"problem": str(error)}


def _open(data: str) -> dict[str, Any]:
    """A chosen file as text, and the name to keep it under: a student's copy replaces no work."""
    lesson = from_file(b64decode(data))
    return {"file": to_file(lesson), "name": OPENED if lesson.for_students else NAME}


def _edit(file: str | None, change: Mapping[str, Any] | None = None) -> dict[str, Any]:
    lesson = from_file(file) if file else OwnLesson()
    return editor_view(edited(lesson, change) if change else lesson)


def _check_number(text: str) -> dict[str, Any]:
    if text.strip() and not typed_numbers(text):
        raise InputError("Type one number, such as 85.3.")
    return {}


def _hand_in(file: str, student: str, answers: Mapping[str, str]) -> dict[str, Any]:
    lesson = from_file(file)
    return {"text": write_hand_in(lesson, student, answers), "name": hand_in_name(lesson, student)}


def _markable(file: str) -> dict[str, Any]:
    check_markable(lesson := from_file(file))
    return {"title": lesson.title, "questions": len(lesson.questions())}


def _mark(file: str, name: str, data: str) -> dict[str, Any]:
    check_markable(lesson := from_file(file))
    return {"marked": None if is_hidden(name) else mark(lesson, name, b64decode(data))}


def _gradebook(file: str, marked: list[list[Any]]) -> dict[str, Any]:
    files = [Marked(*each) for each in marked]
    files = [
        each._replace(judgements=tuple(map(Judgement._make, each.judgements))) for each in files
    ]
    book = Gradebook(from_file(file), files)
    return {
        "marks": [row[: 4 + len(book.questions)] for row in book.rows()],
        "summary": book.summary(),
        "leftOut": book.left_out,
        "csv": book.csv(),
        "summaryCsv": book.summary_csv(),
    }


_CALLS: dict[str, Callable[..., dict[str, Any]]] = {
    "outline": outline,
    "open": _open,
    "edit": _edit,
    "form": form_options,
    "check-number": _check_number,
    "hand-in": _hand_in,
    "markable": _markable,
    "mark": _mark,
    "gradebook": _gradebook,
}
