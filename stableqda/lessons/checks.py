"""Checks on files that people may have edited by hand. Each refusal says where the fault is."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from stableqda.errors import InputError

MOST_BYTES = 2**20


def read_json(data: bytes | str) -> Any:
    if len(data) > MOST_BYTES:
        raise InputError("Such a file is at most 1 MB. Choose one that the Lessons page saved.")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise InputError(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}. "
            "Mend it there, or choose a file that the Lessons page saved."
        ) from None
    except (ValueError, RecursionError):
        raise InputError("The file cannot be read as JSON text. Save it as UTF-8.") from None


def write_json(content: dict[str, Any]) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def check_version(content: dict[str, Any], known: tuple[int, ...]) -> None:
    version = content.get("version")
    if version not in known or isinstance(version, bool):
        raise InputError(
            f"The file is not of version {' or '.join(map(str, known))}, which this release "
            "reads. If a newer release saved it, upgrade stableqda."
        )


def checked_fields(owner: str, content: Any, known: Collection[str]) -> dict[str, Any]:
    """A mistyped key would otherwise lose its text in silence."""
    if not isinstance(content, dict):
        raise InputError(f"{owner} must be an object, with keys among {', '.join(known)}.")
    for key in content:
        if key not in known:
            raise InputError(f"{owner} has the unknown key {key[:20]!r}. Use {', '.join(known)}.")
    return content


def checked_text(name: str, text: Any, longest: int) -> str:
    if not isinstance(text, str) or len(text) > longest:
        raise InputError(f"{name} must be text of at most {longest} characters.")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"{name} holds half of a character. Type it again.")
    return text


def checked_list(name: str, items: Any, fewest: int, most: int) -> list[Any]:
    if not isinstance(items, list | tuple) or not fewest <= len(items) <= most:
        raise InputError(f"{name} must be a list of {fewest} to {most}.")
    return list(items)


def checked_number(name: str, value: Any, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}.")
    return value


def checked_choice(name: str, value: Any, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}.")
    return value


@contextmanager
def located(place: str) -> Iterator[None]:
    """Puts the place in front of any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
