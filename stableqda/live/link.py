"""Settings as a query string. A link spells out every setting, so no default can change it.

Lists of numbers are joined by "_", and lists of those by "~". Version 2 added clusters and skew,
shelved classes and the line.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from stableqda.errors import InputError
from stableqda.live.plane.shapes import ClassShape, Cluster
from stableqda.live.setting_table import Control, read_query, write_query
from stableqda.live.settings import PLAIN_CONTROLS, Settings

VERSION = "2"
LONGEST = 20_000
# What a link of version 1 meant by leaving these out.
_BEFORE_VERSION_2 = {"co": "1", "ms": "0", "lm": "stable", "lg": "0"}


class _Numbers(Control):
    def read(self, text: str) -> Any:
        try:
            return tuple(map(float, text.split("_")))
        except ValueError:
            raise InputError("It must be a list of numbers.") from None

    def write(self, value: Iterable[Any]) -> str:
        # In a query string a plus sign would be read as a space.
        return "_".join(repr(number).removesuffix(".0").replace("+", "") for number in value)


@dataclass(frozen=True)
class _Entries(_Numbers):
    """A list whose entries each have one of these `widths`."""

    widths: tuple[int, ...]

    def read(self, text: str) -> Any:
        entries = tuple(map(super().read, text.split("~")))
        if any(len(entry) not in self.widths for entry in entries):
            widths = " or ".join(map(str, self.widths))
            raise InputError(f"Each of its entries needs {widths} numbers.")
        return entries

    def write(self, value: Iterable[Any]) -> str:
        return "~".join(map(super().write, value))


class _Classes(_Entries):
    """Six numbers for a plain class. Skew and its direction may follow, then five a cluster."""

    def read(self, text: str) -> tuple[ClassShape, ...]:
        def shape(entry: tuple) -> ClassShape:
            others = (Cluster(*entry[start : start + 5]) for start in range(8, len(entry), 5))
            return ClassShape(*entry[:8])._replace(others=tuple(others))

        return tuple(map(shape, super().read(text)))

    def write(self, value: Iterable[ClassShape]) -> str:
        def entry(shape: ClassShape) -> tuple:
            plain = not (shape.skew or shape.towards or shape.others)
            return shape[:6] if plain else sum(shape.others, shape[:8])

        return super().write(map(entry, value))


# Each is written only if it is not empty. They have no label or group, since no control shows them.
_LISTS = (
    _Classes("classes", "k", "", "", (6, 8, 13, 18)),
    _Classes("shelved", "ks", "", "", (6, 8, 13, 18)),
    _Entries("added", "add", "", "", (3,)),
    _Entries("removed", "cut", "", "", (2,)),
    _Numbers("chosen_priors", "cp", "", ""),
    _Numbers("probe", "at", "", ""),
    _Numbers("line", "ln", "", ""),
)
_DEFAULTS = Settings()


def to_link(settings: Settings) -> str:
    """Without the leading "?". The optional lists come early, so a cut-off link is noticed."""
    lists = [each for each in _LISTS if getattr(settings, each.name)]
    parts = {"v": VERSION} | write_query([*lists, *PLAIN_CONTROLS], settings)
    return "&".join(f"{key}={text}" for key, text in parts.items())


def from_link(link: str) -> Settings:
    """The settings of a whole and valid link. Anything less is an InputError."""
    settings, problems = salvage_link(link)
    if problems:
        raise InputError(" ".join(problems))
    return settings


def salvage_link(link: str) -> tuple[Settings, list[str]]:
    """All that can be read, with the defaults for the rest, and a sentence for each fault."""
    if len(link) > LONGEST:
        return _DEFAULTS, ["The link is too long to be a scenario, so it was not used."]
    query = dict(parse_qsl(link.removeprefix("?"), keep_blank_values=True))
    if query.get("v") == "1":
        query |= _BEFORE_VERSION_2
    elif query.get("v") != VERSION:
        return _DEFAULTS, [
            f"The link is not of version 1 or {VERSION}, which this release reads, "
            "so it was not used."
        ]
    settings, problems = read_query([*_LISTS, *PLAIN_CONTROLS], query, _DEFAULTS)
    if missing := [each for each in (_LISTS[0], *PLAIN_CONTROLS) if each.key not in query]:
        problems.append(
            f"The link lacks {len(missing)} of its settings and may have been cut short. "
            "Defaults stand in for them."
        )
    return settings, problems
