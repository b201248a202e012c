"""Too few rows: the variance of a fit, and regularization."""

from dataclasses import replace

import numpy as np

from stableqda.core.spec import Spec
from stableqda.lessons import charts, overlays
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import REFIT_ERROR, number
from stableqda.lessons.readings import A, B
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.plane.shapes import ClassShape

_SCENE = Settings(
    tail=2,
    classes=(ClassShape(5, -1.3, 0, 1.0, 3, 55), ClassShape(5, 1.3, 0, 1.2, 2.2, 30)),
    models=("lda", "qda"),
    fill="none",
    pooling=0,
)
_REACH = (4.5, 4.5)


def _blend(scene: Scene) -> list[Row]:
    pooling, X = scene.settings.pooling, [read.across(scene, k) for k in (A, B)]
    pooled = np.average([x.var() for x in X], weights=[len(x) for x in X])
    working = f"{1 - pooling:.2f} × {number(X[A].var())} + {pooling:.2f} × {number(pooled)}"
    return [
        (f"A, across: {working}", number(read.model(scene, "rda").scatters[A, 0, 0])),
        ("Mean error of the 20 fits", f"{read.mean_error(scene, 'rda'):.1f}%"),
    ]


def _best_cell(scene: Scene) -> tuple[float, float, float]:
    """The pooling, shrinkage and error of the map's lowest cell."""
    errors = read.refits(scene).error_map(Spec(), charts.MAP_STOPS)
    row, column = np.unravel_index(np.nanargmin(errors), errors.shape)
    return charts.MAP_STOPS[column], charts.MAP_STOPS[row], errors[row, column]


def _qda_catches_up(look: Look) -> bool:
    scene = look(size_all=200, pooling=0)
    return read.mean_error(scene, "rda") < 100 * _best_cell(scene)[2] + 0.2


def _finding(scene: Scene) -> str:
    return "Lowest on this map: pooling {:g}, shrinkage {:g}, with {:.1%}.".format(
        *_best_cell(scene)
    )


def _matches_its_rival(scene: Scene) -> bool:
    return read.agreement(scene, "rda", scene.settings.against) == 1


def _shrinks_to_a_circle(look: Look) -> bool:
    """Each feature counts in units of its own spread, so the ellipse need only be upright."""
    return bool(np.allclose(read.model(look(pooling=1, shrinkage=1), "rda").scatters[:, 0, 1], 0))


LESSON = Lesson(
    "few-rows",
    "Too few rows",
    (
        Step(
            "refits",
            "Twenty samples, twenty fits",
            "Each faint line is the same model fitted to another sample of five rows a class. QDA "
            "is the right model here, yet it has more to estimate, so its boundary swings more "
            "and on average it loses to LDA. Raise the rows to 200: the lines gather, and QDA "
            "comes out ahead.",
            _SCENE,
            ("size:all",),
            REFIT_ERROR,
            (
                Claim(
                    "another sample of five rows a class",
                    lambda look: list(np.bincount(look().trial.training.codes)) == [5, 5],
                ),
                Claim(
                    "its boundary swings more",
                    lambda look: read.swing(look(), "qda") > read.swing(look(), "lda"),
                ),
                Claim(
                    "on average it loses to LDA",
                    lambda look: read.mean_error(look(), "qda") > read.mean_error(look(), "lda"),
                ),
                Claim(
                    "the lines gather",
                    lambda look: (
                        read.swing(look(size_all=200), "qda") < read.swing(look(), "qda") / 3
                    ),
                ),
                Claim(
                    "QDA comes out ahead",
                    lambda look: (
                        read.mean_error(look(size_all=200), "qda")
                        < read.mean_error(look(size_all=200), "lda")
                    ),
                ),
            ),
            reach=_REACH,
            slow=True,
            lines=overlays.refit_boundaries,
        ),
        Step(
            "pooling",
            "Borrow from the other class",
            "Pooling blends each class’s own scatter with the shared one: 0 is QDA and 1 is LDA. "
            "Slide it to 0.5. The twenty boundaries calm down and the mean error falls, because a "
            "little bias buys a lot of stability.",
            replace(_SCENE, models=("rda",)),
            ("pooling", "size:all"),
            Formula(
                "scatter = (1 − pooling) × own + pooling × shared",
                _blend,
                r"$\hat\Sigma_k(\lambda) = (1 - \lambda) \hat\Sigma_k + \lambda \hat\Sigma$",
            ),
            (
                Claim(
                    "0 is QDA and 1 is LDA",
                    lambda look: (
                        _matches_its_rival(look(pooling=0, against="qda"))
                        and _matches_its_rival(look(pooling=1, against="lda"))
                    ),
                ),
                Claim(
                    "The twenty boundaries calm down",
                    lambda look: read.swing(look(pooling=0.5), "rda") < read.swing(look(), "rda"),
                ),
                Claim(
                    "the mean error falls",
                    lambda look: (
                        read.mean_error(look(pooling=0.5), "rda")
                        < read.mean_error(look(), "rda") - 1
                    ),
                ),
            ),
            reach=_REACH,
            slow=True,
            lines=overlays.refit_boundaries,
        ),
        Step(
            "map",
            "A map of compromises",
            "Shrinkage also pulls the shared scatter towards a circle, so two sliders span QDA, "
            "LDA and the spherical model. With five rows a class, the best cell uses pooling. "
            "Raise the rows to 200 and QDA’s edge is as good as any cell: more data can support "
            "more flexibility.",
            replace(_SCENE, models=("rda",), pooling=0.5, shrinkage=0.25),
            ("pooling", "shrinkage", "size:all"),
            REFIT_ERROR,
            (
                Claim("pulls the shared scatter towards a circle", _shrinks_to_a_circle),
                Claim("the best cell uses pooling", lambda look: _best_cell(look())[0] > 0),
                Claim("QDA’s edge is as good as any cell", _qda_catches_up),
            ),
            reach=_REACH,
            slow=True,
            lines=overlays.refit_boundaries,
            chart=charts.error_map,
            finding=_finding,
        ),
    ),
)
