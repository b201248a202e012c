"""The numbers on screen that a question can ask for, or set a goal on."""

from collections.abc import Callable
from typing import Any, NamedTuple

from stableqda.errors import InputError
from stableqda.lessons import readings as read
from stableqda.lessons.checks import checked_choice, checked_fields, checked_number
from stableqda.live import Scene, Settings
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.plane.trial import CLASS_LETTERS

_NAMES = {**MODEL_NAMES, "bayes": "the Bayes rule"}


class Gauge(NamedTuple):
    """`needs` is the key that completes it. `tolerance` allows for the rounding on screen."""

    label: str
    words: str
    needs: str | None
    tolerance: float
    share: Callable[[Scene, str, Any], float]


MEASURES = {
    "accuracy": Gauge(
        "Accuracy", "{model}’s accuracy", None, 0.1, lambda s, model, _: read.accuracy(s, model)
    ),
    "error": Gauge(
        "Error", "{model}’s error", None, 0.1, lambda s, model, _: 1 - read.accuracy(s, model)
    ),
    "lead": Gauge(
        "Lead in accuracy",
        "{model}’s lead over {of}",
        "over",
        0.15,
        lambda s, model, other: read.accuracy(s, model) - read.accuracy(s, other),
    ),
    "recall": Gauge(
        "Recall",
        "{model}’s recall of class {of}",
        "class",
        0.5,
        lambda s, model, name: read.recall(s, model, CLASS_LETTERS.index(name)),
    ),
    "tail-recall": Gauge(
        "Tail recall",
        "{model}’s tail recall",
        None,
        0.5,
        lambda s, model, _: s.outcomes[model].score.tail_recall,
    ),
    "posterior": Gauge(
        "Posterior at the cross",
        "{model}’s posterior of class {of} at the cross",
        "class",
        0.5,
        lambda s, model, name: read.chances(s, model)[CLASS_LETTERS.index(name)],
    ),
}


class Quantity(NamedTuple):
    """A measure of one model. `of` is the class, or the other model, that the measure needs."""

    measure: str
    model: str
    of: str = ""

    def value(self, scene: Scene) -> float | None:
        """In percent or points. None if a model could not be fitted."""
        if self.model in scene.failures or self.of in scene.failures:
            return None
        # Rounded, so that a value exactly on a limit meets it.
        return round(100 * float(MEASURES[self.measure].share(scene, self.model, self.of)), 9)

    @property
    def words(self) -> str:
        names = {"model": _NAMES[self.model], "of": _NAMES.get(self.of, self.of)}
        text = MEASURES[self.measure].words.format(**names)
        return text[0].upper() + text[1:]

    def written(self, value: float, form: str = "g") -> str:
        return f"{value:{form}}".replace("-", "−") + (" points" if self.measure == "lead" else "%")

    def entry(self) -> dict[str, Any]:
        needs = MEASURES[self.measure].needs
        return {"measure": self.measure, "model": self.model} | ({needs: self.of} if needs else {})


class Condition(NamedTuple):
    quantity: Quantity
    side: str  # "at_least" or "at_most"
    bound: float

    def holds(self, scene: Scene) -> bool:
        value = self.quantity.value(scene)
        if value is None:
            return False
        return value >= self.bound if self.side == "at_least" else value <= self.bound

    @property
    def words(self) -> str:
        bound = self.quantity.written(self.bound)
        return f"{self.quantity.words} is {self.side.replace('_', ' ')} {bound}"

    def entry(self) -> dict[str, Any]:
        return self.quantity.entry() | {self.side: self.bound}


def quantity_options(settings: Settings) -> dict[str, Any]:
    """What can be asked of this scenario, for the editor's menus."""
    return {
        "measures": {
            name: {"label": each.label, "needs": each.needs, "tolerance": each.tolerance}
            for name, each in MEASURES.items()
            if name != "posterior" or settings.probe
        },
        "models": {key: _NAMES[key] for key in (*settings.models, "bayes")},
        "classes": list(CLASS_LETTERS[: len(settings.classes)]),
    }


def read_quantity(entry: Any, settings: Settings, *further_keys: str) -> Quantity:
    """Only what the step's picture shows can be asked."""
    keys = ("measure", "model", "over", "class", *further_keys)
    entry, options = checked_fields("A measure", entry, keys), quantity_options(settings)
    measure = checked_choice("The measure", entry.get("measure"), MEASURES)
    if measure not in options["measures"]:
        raise InputError("A posterior needs an inspected point. Click one into the picture.")
    # Of the Bayes rule, the page shows the accuracy alone.
    models = options["models"] if measure in ("accuracy", "error", "lead") else settings.models
    model = checked_choice("The model in this picture", entry.get("model"), models)
    match MEASURES[measure].needs:
        case "class":
            of = checked_choice("The class", entry.get("class"), options["classes"])
        case "over":
            others = [key for key in models if key != model]
            of = checked_choice("The model that it leads", entry.get("over"), others)
        case _:
            of = ""
    return Quantity(measure, model, of)


def read_condition(entry: Any, settings: Settings) -> Condition:
    quantity = read_quantity(entry, settings, "at_least", "at_most")
    if ("at_least" in entry) == ("at_most" in entry):
        raise InputError("A goal needs one bound, either 'at_least' or 'at_most'.")
    side = "at_least" if "at_least" in entry else "at_most"
    low = -100 if quantity.measure == "lead" else 0
    return Condition(quantity, side, checked_number("The bound", entry[side], low, 100))
