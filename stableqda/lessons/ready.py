"""The lessons that a host offers beside the course: the ready assignments, and a lecturer's own."""

from pathlib import Path

from stableqda.lessons.files import from_file, student_copy

# The lecturers' files, with their keys. No host serves them.
FOLDER = Path(__file__).with_name("assignments")
EXPORTED = "class"


def published(lesson_file: bytes | None = None) -> dict[str, str]:
    """The students' copies, by the name that each has in a link."""
    files = {path.stem: path.read_bytes() for path in sorted(FOLDER.glob("*.json"))}
    if lesson_file is not None:
        files = {EXPORTED: lesson_file} | files
    return {name: student_copy(from_file(data)) for name, data in files.items()}


def lecturers_file(given: Path) -> Path:
    """The file itself, or else the ready assignment of that name."""
    ready = FOLDER / f"{given.name}.json"
    return ready if not given.exists() and ready.is_file() else given
