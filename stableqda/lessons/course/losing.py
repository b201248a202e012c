"""When Stable-QDA loses: Gaussian data, a rare class, skew."""

from dataclasses import replace

import numpy as np

from stableqda.lessons import magic
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import GAP, number
from stableqda.lessons.readings import B
from stableqda.lessons.results import Plane
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.plane.shapes import ClassShape

_SCENE = Settings(
    tail=2,
    classes=(ClassShape(1000, -0.3, 0, 0.7), ClassShape(1000, 0.3, 0, 1.4)),
    models=("qda", "stable"),
)
RARE = replace(_SCENE, classes=(ClassShape(1000, -1, 0, 1.0), ClassShape(20, 2.2, 0, 1.0)))
_SKEWED = Plane(magic.DATA_SET, "fLength", "fWidth")


def _rare_recall(scene: Scene) -> list[Row]:
    return [
        (
            "{}: {} ÷ {}".format(MODEL_NAMES[key], *read.found(scene, key, B)),
            f"{read.recall(scene, key, B):.0%}",
        )
        for key in scene.shown
    ]


def _area(scene: Scene, key: str) -> float:
    return magic.roc_area(_SKEWED, scene.outcomes[key].recipe.spec)


def _areas(scene: Scene) -> list[Row]:
    return [(MODEL_NAMES[key], number(_area(scene, key), 3)) for key in scene.shown]


def _least_skew(look: Look) -> float:
    diagnosis = magic.diagnosis()
    drawn = [diagnosis.features.index(name) for name in look().trial.columns]
    return min(tails["skew"][place] for tails in diagnosis.tails.values() for place in drawn)


LESSON = Lesson(
    "when-it-loses",
    "When Stable-QDA loses",
    (
        Step(
            "gaussian-data",
            "When the data are Gaussian",
            "On Gaussian data QDA is the right model, and heavy tails are the wrong assumption. "
            "The surrogate is not Gaussian at any tail index, so Stable-QDA misplaces the "
            "boundary and loses. Choose “Exact stable” with a model tail index of 2 to get QDA’s "
            "accuracy back.",
            _SCENE,
            ("likelihood", "model_tail", "tail"),
            GAP,
            (
                Claim("QDA is the right model", lambda look: read.gap(look(), "qda") < 0.8),
                Claim(
                    "misplaces the boundary and loses",
                    lambda look: read.lead(look(), "qda", "stable") > 0.5,
                ),
                Claim(
                    "get QDA’s accuracy back",
                    lambda look: (
                        read.lead(look(likelihood="exact", model_tail=2), "qda", "stable") < 0.8
                    ),
                ),
            ),
            reach=(3.5, 3.5),
        ),
        Step(
            "rare-class",
            "When a class is rare",
            "There are fifty As to each B, and the evidence must overcome those odds. Heavy tails "
            "can explain any far row as a stray A, so Stable-QDA finds fewer of the Bs than QDA, "
            "sometimes none. Accuracy hides this: always saying A scores 98%. Raise B’s prior to "
            "find them.",
            RARE,
            ("prior:1", "likelihood"),
            Formula(
                "recall of B = Bs found ÷ held-out Bs",
                _rare_recall,
                r"$\text{recall} = \Pr(\hat Y = B \mid Y = B)$",
            ),
            (
                Claim(
                    "fifty As to each B",
                    lambda look: np.bincount(look().trial.training.codes).tolist() == [1000, 20],
                ),
                Claim(
                    "finds fewer of the Bs",
                    lambda look: read.recall(look(), "stable", B) < read.recall(look(), "qda", B),
                ),
                Claim(
                    "always saying A scores 98%",
                    lambda look: round(np.mean(look().trial.held_out.codes != B), 2) == 0.98,
                ),
                Claim(
                    "Raise B’s prior to find them",
                    lambda look: read.recall(look(prior_B=0.5), "stable", B) > 0.75,
                ),
            ),
            reach=(4.5, 4),
        ),
        Step(
            "skew",
            "When the classes are skewed",
            "These are the lengths and widths of showers in the MAGIC telescope data, with long "
            "tails on one side only. Both models assume symmetric ellipses. The robust fit "
            "hugs the crowded corner and discounts the tail that marks a hadron, so it ranks the "
            "showers worse than plain QDA. Try the standard estimator, which keeps the tail.",
            replace(_SCENE, mass=0.5),
            ("estimator=standard,robust-scaled", "likelihood"),
            magic.area_formula(_areas),
            (
                Claim("long tails on one side", lambda look: _least_skew(look) > 0.25),
                Claim(
                    "Both models assume symmetric ellipses",
                    lambda look: not any(model.slants.any() for model in look().models.values()),
                ),
                Claim(
                    "which keeps the tail",
                    lambda look: (
                        read.scales(look(estimator="standard"), "stable")[B]
                        > 2 * read.scales(look(), "stable")[B]
                    ),
                ),
                Claim(
                    "ranks the showers worse than plain QDA",
                    lambda look: _area(look(), "qda") > _area(look(), "stable") + 0.02,
                ),
            ),
            reach=None,
            plane=_SKEWED,
        ),
    ),
)
