"""`stableqda grade`: the gradebook of a folder of hand-ins."""

from pathlib import Path

from stableqda.hosts.terminal.output import print_csv, print_notes
from stableqda.lessons.homework.gradebook import grade_folder
from stableqda.lessons.ready import lecturers_file


def grade(lesson: Path, folder: Path) -> None:
    gradebook = grade_folder(lecturers_file(lesson), folder)
    print_notes(gradebook.report().splitlines())
    print_csv(gradebook.csv())
