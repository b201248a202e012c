"""A class's marked hand-ins as a gradebook, a summary by question, and the files left out."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from stableqda.core.cell_text import as_typed
from stableqda.errors import InputError
from stableqda.lessons.checks import MOST_BYTES, located
from stableqda.lessons.files import from_file
from stableqda.lessons.homework.marking import Marked, check_markable, mark
from stableqda.lessons.homework.questions import ChoiceQuestion, Judgement, Question, folded
from stableqda.lessons.own import OwnLesson

_SUMMARY_HEADS = [
    "question", "kind", "asks", "points", "answered", "right", "to mark", "commonest wrong answer",
]  # fmt: skip


class Gradebook:
    """Of several hand-ins under one name, the one saved last counts."""

    def __init__(self, lesson: OwnLesson, marked: Iterable[Marked]) -> None:
        self.questions = [step.question for step in lesson.steps if step.question]
        # Of files that were saved at once, and so are copies, the shortest name is the original.
        files = sorted(marked, key=lambda each: (each.saved, -len(each.file), each.file))
        latest = {folded(each.student): each for each in files if not each.problem}
        self.students = [latest[name] for name in sorted(latest)]
        self.left_out = sorted(
            (each.file, each.problem or _repetition(each, latest[folded(each.student)]))
            for each in files
            if each.problem or each is not latest[folded(each.student)]
        )

    def rows(self) -> list[list[str]]:
        """The heads, then each student. A blank mark is one for the lecturer to give."""
        names = [f"Q{place}" for place in range(1, len(self.questions) + 1)]
        details = [f"{name} {part}" for name in names for part in ("answer", "expected")]
        heads = ["student", "total", "out of", "to mark", *names, *details, "file", "saved (UTC)"]
        return [heads, *map(self._row, self.students)]

    def summary(self) -> list[list[str]]:
        """The heads, then each question."""
        rows = [_SUMMARY_HEADS]
        for place, question in enumerate(self.questions):
            judgements = [student.judgements[place] for student in self.students]
            rows.append([f"Q{place + 1}", *_summed_up(question, judgements)])
        return rows

    def csv(self) -> str:
        return csv_text(
            self.rows(), typed={0, *range(4 + len(self.questions), len(self.rows()[0]))}
        )

    def summary_csv(self) -> str:
        return csv_text(self.summary(), typed={2, 7})

    def report(self) -> str:
        """The summary, and the files that were left out, for a terminal."""
        count = len(self.students)
        lines = [f"Marked {count} hand-in{'' if count == 1 else 's'}."]
        for name, kind, asks, _, answered, right, open_, wrong in self.summary()[1:]:
            counts = f"{answered} of {count} answered, {right} right"
            counts += f", {open_} for you to mark" if open_ != "0" else ""
            counts += f". Commonest wrong answer: {wrong}" if wrong else ""
            lines += [f"{name} ({kind}) {asks}", f"    {counts}"]
        lines += [f"Left out: {file}. {why}" for file, why in self.left_out]
        # A name or a file's name must not steer the terminal.
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)

    def _row(self, student: Marked) -> list[str]:
        marks = [
            None if judgement.right is None else question.points if judgement.right else 0
            for question, judgement in zip(self.questions, student.judgements, strict=True)
        ]
        totals = [sum(filter(None, marks)), sum(each.points for each in self.questions)]
        numbers = [
            "" if each is None else f"{each:g}" for each in (*totals, marks.count(None), *marks)
        ]
        details = [text for each in student.judgements for text in (each.given, each.expected)]
        saved = student.saved[:19].replace("T", " ")
        return [student.student, *numbers, *details, student.file, saved]


def grade_folder(lesson_file: Path, folder: Path) -> Gradebook:
    """Mark every file in the folder and below it, as a course system unpacks them."""
    with located(str(lesson_file)):
        lesson = from_file(_start_of(lesson_file))
        check_markable(lesson)
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Name the one that holds the hand-ins.")
    marked = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
        if path.is_file() and not is_hidden(name) and not path.samefile(lesson_file):
            try:
                marked.append(mark(lesson, name, _start_of(path)))
            except InputError as error:
                marked.append(Marked(name, str(error)))
    if not marked:
        raise InputError(f"The folder {folder} holds no files. Put the hand-ins in it.")
    return Gradebook(lesson, marked)


def is_hidden(name: str) -> bool:
    """Whether an operating system put the file there, as it does .DS_Store."""
    return any(part.startswith(".") for part in name.split("/"))


def csv_text(rows: Sequence[Sequence[str]], typed: set[int]) -> str:
    """The columns in `typed` hold what people typed, which a spreadsheet must leave as it is."""
    text = io.StringIO()
    safe = ([as_typed(cell) if i in typed else cell for i, cell in enumerate(row)] for row in rows)
    csv.writer(text).writerows(safe)
    # Excel reads accents as UTF-8 only after a byte-order mark.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _start_of(path: Path) -> bytes:
    """Enough to know that a file is too large, and no more."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.") from None


def _repetition(file: Marked, counted: Marked) -> str:
    which = "is the same" if file[2:] == counted[2:] else "was saved last"
    return f"It is a repeated hand-in of {file.student}: {counted.file} {which}, and counts."


def _summed_up(question: Question, judgements: list[Judgement]) -> list[str]:
    given = [judgement for judgement in judgements if judgement.given]
    verdicts = Counter(judgement.right for judgement in given)
    wrong = Counter(each.given for each in given if not each.right).most_common(1)
    commonest = ""
    if wrong and isinstance(question, ChoiceQuestion):
        commonest = "{} ({})".format(*wrong[0])
    counts = (question.points, len(given), verdicts[True], verdicts[None])
    return [question.kind, question.prompt, *(f"{count:g}" for count in counts), commonest]
