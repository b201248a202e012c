"""Settings as a query string. A link spells out every setting, so no default can change it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

from stableqda.errors import InputError
from stableqda.live.controls import CONTROLS
from stableqda.live.settings import PLAIN_FIELDS, Settings

VERSION = "1"
LONGEST = 20_000
# Lists of numbers: key -> (field, numbers in each row, or None for one flat list).
_LISTS = {
    "k": ("classes", 6),
    "add": ("added", 3),
    "cut": ("removed", 2),
    "cp": ("chosen_priors", None),
    "at": ("probe", None),
}
_PLAIN = {str(CONTROLS[name].key): CONTROLS[name] for name in PLAIN_FIELDS}


def to_link(settings: Settings) -> str:
    """Without the leading "?". The optional lists come early, so a cut-off link is noticed."""
    parts = {"v": VERSION}
    for key, (name, width) in _LISTS.items():
        if rows := getattr(settings, name):
            parts[key] = "~".join(map(_numbers_text, rows if width else [rows]))
    parts |= {key: c.write(getattr(settings, c.name)) for key, c in _PLAIN.items()}
    return "&".join(f"{key}={text}" for key, text in parts.items())


def from_link(link: str) -> Settings:
    """The settings of a whole and valid link. Anything less is an InputError."""
    settings, problems = salvage_link(link)
    if problems:
        raise InputError(" ".join(problems))
    return settings


def salvage_link(link: str) -> tuple[Settings, list[str]]:
    """All that can be read, with the defaults for the rest, and a sentence for each fault."""
    settings = Settings()
    if len(link) > LONGEST:
        return settings, ["The link is too long to be a scenario, so it was not used."]
    given = dict(parse_qsl(link.removeprefix("?"), keep_blank_values=True))
    if given.get("v") != VERSION:
        return settings, [
            f"The link is not of version {VERSION}, which this release reads, so it was not used."
        ]
    problems: list[str] = []
    try:
        settings = Settings(**dict(_field(key, given) for key in _known(given)))
    except InputError:
        settings, problems = _one_by_one(given)
    if missing := [key for key in ("k", *_PLAIN) if key not in given]:
        problems.append(
            f"The link lacks {len(missing)} of its settings and may have been cut short. "
            "Defaults stand in for them."
        )
    return settings, problems


def _one_by_one(given: dict[str, str]) -> tuple[Settings, list[str]]:
    settings, problems = Settings(), []
    for key in _known(given):
        try:
            settings = replace(settings, **dict([_field(key, given)]))
        except InputError as error:
            problems.append(f"The link's '{key}' was not used. {error}")
    return settings, problems


def _known(given: dict[str, str]) -> list[str]:
    return [key for key in (*_LISTS, *_PLAIN) if key in given]


def _field(key: str, given: dict[str, str]) -> tuple[str, Any]:
    if key in _PLAIN:
        return _PLAIN[key].name, _PLAIN[key].read(given[key])
    name, width = _LISTS[key]
    if width is None:
        return name, _numbers(given[key])
    rows = tuple(map(_numbers, given[key].split("~")))
    if any(len(row) != width for row in rows):
        raise InputError(f"Each of its entries needs {width} numbers.")
    return name, rows


def _numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split("_")))
    except ValueError:
        raise InputError("It must be a list of numbers.") from None


def _numbers_text(numbers: Iterable[float]) -> str:
    # In a query string a plus sign would be read as a space.
    return "_".join(repr(number).removesuffix(".0").replace("+", "") for number in numbers)
