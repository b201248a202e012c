"""Settings in, everything that a picture shows out. It needs no host and no browser."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.model import Model
from stableqda.errors import InputError
from stableqda.live.models import Recipe, recipes
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.plane.boundaries import DecisionMap
from stableqda.live.plane.trial import Fit, GeneratedTrial, Score, TableTrial, Trial
from stableqda.live.plane.viewport import Viewport, frame_classes
from stableqda.live.reshaping import handle_spots
from stableqda.live.settings import Settings

Result = TypeVar("Result")


class Reuse:
    """Hands back what the previous scene computed under the same key, and forgets the rest."""

    # A training set remembers every estimate made on it, so none is kept for ever.
    _SCENES_BETWEEN_RESETS = 500

    def __init__(self) -> None:
        self._scenes = 0
        self._previous: dict[Hashable, Any] = {}
        self._current: dict[Hashable, Any] = {}

    def next_scene(self) -> None:
        self._scenes += 1
        self._previous = self._current if self._scenes % self._SCENES_BETWEEN_RESETS else {}
        self._current = {}

    def __call__(self, compute: Callable[..., Result], *arguments: Hashable) -> Result:
        key = (compute, *arguments)
        if key not in self._current:
            known = key in self._previous
            self._current[key] = self._previous[key] if known else compute(*arguments)
        return self._current[key]


class Outcome(NamedTuple):
    """One model that could be fitted."""

    recipe: Recipe
    fit: Fit
    score: Score
    map: DecisionMap

    @property
    def is_plain(self) -> bool:
        """Whether each class is one ellipse, with a centre, a volume and a distance."""
        spec = self.recipe.spec
        return spec.components == 1 and not spec.skew and not self.recipe.logistic


@dataclass(frozen=True)
class Scene:
    """`outcomes` and `failures` go by model key. On generated data, "bayes" is an outcome too."""

    settings: Settings
    trial: Trial
    viewport: Viewport
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def generated(self) -> bool:
        return isinstance(self.trial, GeneratedTrial)

    @property
    def shown(self) -> dict[str, Outcome]:
        return {key: self.outcomes[key] for key in self.settings.models if key in self.outcomes}

    @property
    def models(self) -> dict[str, Model]:
        """The fitted models on screen, by name."""
        return {MODEL_NAMES[key]: outcome.fit.model for key, outcome in self.shown.items()}

    def points(self) -> tuple[Floats, Ints, Ints]:
        """The points to draw, their classes, and their positions among their rows."""
        held_out = self.settings.points == "held-out"
        X, codes = self.trial.rows(held_out)
        rows = self.trial.drawn(held_out)[: 0 if self.settings.points == "none" else None]
        return X[rows], codes[rows], rows

    def bayes_gap(self, key: str) -> float | None:
        """How far this model's accuracy lies below the Bayes rule's, on the same held-out rows."""
        bayes = self.outcomes.get("bayes")
        return None if bayes is None else bayes.score.accuracy - self.outcomes[key].score.accuracy


def build_scene(
    settings: Settings,
    table: TableTrial | None = None,
    *,
    aspect: float = 1.25,
    viewport: Viewport | None = None,
    reuse: Reuse | None = None,
) -> Scene:
    """`aspect` is a panel's width over its height. A given `viewport` holds the frame still."""
    reuse = reuse or Reuse()
    reuse.next_scene()
    trial = table or reuse(GeneratedTrial, settings.scenario)
    if viewport is None or viewport.compressed != settings.compressed:
        viewport = reuse(_framed, trial, None if table else aspect)
        if settings.compressed:
            X = trial.rows(settings.points == "held-out").X
            probe = np.reshape(settings.probe, (-1, 2))
            viewport = viewport.showing(np.concatenate([X, probe]))
    scene = Scene(settings, trial, viewport)
    for key, recipe in recipes(settings, trial).items():
        if key not in models_in_use(settings):
            continue
        try:
            fit = reuse(Recipe.fit, recipe, trial)
        except InputError as error:
            scene.failures[key] = str(error)
        else:
            score = trial.score(fit, settings.tail_share)
            scene.outcomes[key] = Outcome(
                recipe, fit, score, reuse(DecisionMap, fit.model, viewport)
            )
    return scene


def models_in_use(settings: Settings) -> set[str]:
    """Those in the panels, and those that something on screen is measured against."""
    charted = [settings.line_model] if settings.line else []
    return {*settings.models, settings.against, "bayes", *charted}


def _framed(trial: Trial, aspect: float | None) -> Viewport:
    shapes = trial.scenario.classes if isinstance(trial, GeneratedTrial) else ()
    spots = [spot for shape in shapes for each in shape.clusters for spot in handle_spots(each)]
    return frame_classes(*trial.training, aspect, also=spots)
