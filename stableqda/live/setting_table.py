"""A table of settings: each entry makes a control, a key of a link and a check of its range."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from stableqda.core.spec import check_range
from stableqda.errors import InputError

Value = TypeVar("Value")  # a frozen dataclass, with a field for each control that has a key


@dataclass(frozen=True)
class Control:
    """One setting. `name` is its field, and `key` its name in a link, if it is written alone.

    `fold` tucks it away inside its group, under that title.
    """

    name: str
    key: str | None
    label: str
    group: str
    fold: str = field(default="", kw_only=True)
    help: str = field(default="", kw_only=True)
    per_class: bool = field(default=False, kw_only=True)
    generated_only: bool = field(default=False, kw_only=True)

    def checked(self, value: Any) -> Any:
        raise NotImplementedError

    def read(self, text: str) -> Any:
        return self.checked(text)

    def write(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Slider(Control):
    """With `stops`, the thumb moves between those values instead of by `step`.

    A `step` that is an int allows whole numbers only.
    """

    low: float
    high: float
    step: float
    unit: str = ""
    stops: tuple[int, ...] = ()

    @property
    def whole(self) -> bool:
        return isinstance(self.step, int)

    def checked(self, value: Any) -> float:
        check_range(self.label, value, self.low, self.high)
        if self.whole and value != int(value):
            raise InputError(f"{self.label} must be a whole number, not {value!r}.")
        return int(value) if self.whole else round(float(value), 4) + 0.0

    def nearest(self, value: float) -> float:
        return self.checked(min(max(round(value / self.step) * self.step, self.low), self.high))

    def beside(self, value: float) -> list[float]:
        """The stops just above and below the one at `value`, where there are any."""
        if self.stops:
            above = [stop for stop in self.stops if stop > value]
            return [*above[:1], *[stop for stop in self.stops if stop < value][-1:]]
        near = (round(value + self.step, 4), round(value - self.step, 4))
        return [each for each in near if self.low <= each <= self.high]

    def read(self, text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            raise InputError(f"{self.label} must be a number, not {text[:20]!r}.") from None
        return self.checked(number)

    def write(self, value: float) -> str:
        return f"{value:.12g}"


@dataclass(frozen=True)
class Number(Slider):
    """Typed in rather than dragged."""


@dataclass(frozen=True)
class Menu(Control):
    options: Mapping[str, str]

    def checked(self, value: Any) -> Any:
        if not isinstance(value, str) or value not in self.options:
            options = ", ".join(self.options)
            raise InputError(f"{self.label} must be one of {options}, not {str(value)[:20]!r}.")
        return value


@dataclass(frozen=True)
class Buttons(Menu):
    """A choice with all its options in sight."""


@dataclass(frozen=True)
class Several(Menu):
    def checked(self, value: Any) -> tuple[str, ...]:
        if not isinstance(value, list | tuple) or not value:
            raise InputError(f"{self.label} needs at least one choice.")
        chosen = {Menu.checked(self, option) for option in value}
        return tuple(option for option in self.options if option in chosen)

    def read(self, text: str) -> tuple[str, ...]:
        return self.checked(text.split("_"))

    def write(self, value: tuple[str, ...]) -> str:
        return "_".join(value)


@dataclass(frozen=True)
class Switch(Control):
    def checked(self, value: Any) -> bool:
        if value not in (False, True):
            raise InputError(f"{self.label} must be 0 or 1, not {str(value)[:20]!r}.")
        return bool(value)

    def read(self, text: str) -> bool:
        return self.checked({"0": False, "1": True}.get(text, text))

    def write(self, value: bool) -> str:
        return str(int(value))


def checked_values(controls: Iterable[Control], settings: object) -> dict[str, Any]:
    """Each control's field of `settings` in its standard form, or an InputError."""
    return {each.name: each.checked(getattr(settings, each.name)) for each in controls}


def write_query(controls: Iterable[Control], settings: object) -> dict[str, str]:
    """Every control's value under its key, so that the link outlives a change of default."""
    return {str(each.key): each.write(getattr(settings, each.name)) for each in controls}


def read_query(
    controls: Iterable[Control], query: Mapping[str, str], defaults: Value
) -> tuple[Value, list[str]]:
    """`defaults` with all that can be read of the query, and a sentence for each fault."""
    given = [(each, query[str(each.key)]) for each in controls if each.key in query]
    try:
        return _with(defaults, given), []
    except InputError:
        settings, problems = defaults, []
    for control, text in given:
        try:
            settings = _with(settings, [(control, text)])
        except InputError as error:
            problems.append(f"The link's '{control.key}' was not used. {error}")
    return settings, problems


def _with(settings: Any, given: list[tuple[Control, str]]) -> Any:
    return replace(settings, **{control.name: control.read(text) for control, text in given})
