"""The four kinds of question: how each stands in a lesson file, and how an answer is judged.

Whatever gives the answer away is in a question's `key`, which a student's copy leaves out.
"""

import re
import unicodedata
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from stableqda.errors import InputError
from stableqda.lessons.checks import (
    checked_choice,
    checked_fields,
    checked_list,
    checked_number,
    checked_text,
)
from stableqda.lessons.homework.quantities import (
    MEASURES,
    Condition,
    Quantity,
    read_condition,
    read_quantity,
)
from stableqda.live import Scene, Settings, build_scene

LONGEST_PROMPT, LONGEST_OPTION, LONGEST_ANSWER = 300, 120, 600
MOST_OPTIONS, MOST_CONDITIONS = 6, 3
_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)) ?(%|percent|per cent|points?|pts?|pp)?\.?")


class Judgement(NamedTuple):
    """`right` is None where the lecturer must decide. `given` and `expected` are for reading."""

    right: bool | None
    given: str
    expected: str


@dataclass(frozen=True)
class Question(ABC):
    kind: ClassVar[str]
    prompt: str
    points: float

    @abstractmethod
    def judge(self, answer: str, settings: Settings) -> Judgement:
        """`settings` give the student's own sample."""

    def asked(self) -> dict[str, Any]:
        """All that decides what the student is asked to do."""
        return {"kind": self.kind, "prompt": self.prompt}

    def key(self) -> Any:
        return None

    def entry(self, with_key: bool) -> dict[str, Any]:
        key = self.key() if with_key else None
        return self.asked() | {"points": self.points} | ({"key": key} if key else {})


@dataclass(frozen=True)
class ChoiceQuestion(Question):
    kind = "choice"
    options: tuple[str, ...]
    right: str | None

    def judge(self, answer: str, settings: Settings) -> Judgement:
        return Judgement(answer == self.right, answer, str(self.right))

    def asked(self) -> dict[str, Any]:
        return super().asked() | {"options": list(self.options)}

    def key(self) -> str | None:
        return self.right


@dataclass(frozen=True)
class NumberQuestion(Question):
    """The number is read from the picture as its step opens."""

    kind = "number"
    quantity: Quantity | None
    tolerance: float = 0.0

    def judge(self, answer: str, settings: Settings) -> Judgement:
        value = self.quantity.value(build_scene(settings)) if self.quantity else None
        if value is None:
            return Judgement(None, answer, "the model could not be fitted")
        near = [abs(each - value) <= self.tolerance + 1e-9 for each in typed_numbers(answer)]
        return Judgement(any(near) if near else None, answer, f"{value:.2f}")

    def key(self) -> dict[str, Any] | None:
        return self.quantity.entry() | {"tolerance": self.tolerance} if self.quantity else None


@dataclass(frozen=True)
class TextQuestion(Question):
    """Without accepted answers, the lecturer marks it."""

    kind = "text"
    accepted: tuple[str, ...]

    def judge(self, answer: str, settings: Settings) -> Judgement:
        wordings = {folded(each).strip(" .!") for each in self.accepted}
        right = folded(answer).strip(" .!") in wordings if wordings else None
        return Judgement(right, answer, " / ".join(self.accepted))

    def key(self) -> list[str]:
        return list(self.accepted)


@dataclass(frozen=True)
class GoalQuestion(Question):
    """The answer is the link of the scenario as the student left its controls."""

    kind = "goal"
    conditions: tuple[Condition, ...]

    def met(self, scene: Scene) -> bool:
        return all(condition.holds(scene) for condition in self.conditions)

    def reached(self, scene: Scene) -> list[str]:
        """The value of each condition's quantity."""
        pairs = [(each.quantity, each.quantity.value(scene)) for each in self.conditions]
        return ["no fit" if value is None else what.written(value, ".2f") for what, value in pairs]

    def judge(self, answer: str, settings: Settings) -> Judgement:
        scene = build_scene(settings)
        wanted = "; ".join(condition.words for condition in self.conditions)
        return Judgement(self.met(scene), "reached " + "; ".join(self.reached(scene)), wanted)

    def asked(self) -> dict[str, Any]:
        return super().asked() | {"goal": [condition.entry() for condition in self.conditions]}


def typed_numbers(answer: str) -> list[float]:
    """What a typed answer may mean, in percent: "0.853" is 0.853%, or else 85.3%."""
    match = _NUMBER.fullmatch(folded(answer).replace("−", "-").replace("–", "-"))
    if not match:
        return []
    value = float(match[1].replace(",", "."))
    return [value, 100 * value] if abs(value) <= 1 and not match[2] else [value]


def folded(text: str) -> str:
    """The same for texts that differ only in case, spacing, or how a letter is encoded."""
    visible = "".join(each for each in text if unicodedata.category(each) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().replace("’", "'").split())


_KEYS = {"choice": ("options", "key"), "number": ("key",), "text": ("key",), "goal": ("goal",)}


def read_question(entry: Any, settings: Settings, with_key: bool) -> Question:
    """A question of a step that shows `settings`. Unless `with_key`, any key is left out."""
    given = entry.get("kind") if isinstance(entry, dict) else None
    kind = checked_choice("The question's kind", given, _KEYS)
    checked_fields("The question", entry, ("kind", "prompt", "points", *_KEYS[kind]))
    prompt = checked_text("The question", entry.get("prompt", ""), LONGEST_PROMPT)
    if not prompt.strip():
        raise InputError("The question needs its words, under 'prompt'. Type what you ask.")
    points = checked_number("The points", entry.get("points", 1), 0, 100)
    key = entry.get("key") if with_key else None
    if kind == "choice":
        options = _wordings("The options", entry.get("options"), 2, MOST_OPTIONS)
        if with_key and key not in options:
            raise InputError("The right option, under 'key', must be one of the options.")
        return ChoiceQuestion(prompt, points, options, key)
    if kind == "text":
        accepted = [key] if isinstance(key, str) else key or []
        return TextQuestion(prompt, points, _wordings("The accepted answers", accepted, 0, 20))
    if kind == "goal":
        conditions = checked_list("The goal", entry.get("goal"), 1, MOST_CONDITIONS)
        return GoalQuestion(prompt, points, tuple(read_condition(c, settings) for c in conditions))
    if not with_key:
        return NumberQuestion(prompt, points, None)
    quantity = read_quantity(entry.get("key"), settings, "tolerance")
    tolerance = entry["key"].get("tolerance", MEASURES[quantity.measure].tolerance)
    return NumberQuestion(
        prompt, points, quantity, checked_number("The tolerance", tolerance, 0, 50)
    )


def _wordings(name: str, items: Any, fewest: int, most: int) -> tuple[str, ...]:
    listed = checked_list(name, items, fewest, most)
    texts = tuple(checked_text(f"Each of {name.lower()}", each, LONGEST_OPTION) for each in listed)
    if len(set(texts)) < len(texts) or not all(text.strip() for text in texts):
        raise InputError(f"{name} must all differ, and none may be blank.")
    return texts
