"""The wrong estimate: outliers, contamination, and Tyler's estimator."""

from dataclasses import replace

import numpy as np

from stableqda.lessons import readings as read
from stableqda.lessons.formulas import GAP, number
from stableqda.lessons.readings import A, B
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.plane.shapes import ClassShape

_SCENE = Settings(
    tail=2,
    classes=(ClassShape(30, -2.5, -1.5, 0.8, 1.5, -40), ClassShape(30, 1.5, -1.5, 0.9, 1.5, 60)),
    models=("qda", "stable"),
    mass=0.8,
)
_MANY = (ClassShape(400, -1, 0, 0.8, 3, 40), ClassShape(400, 1, 0, 0.8, 3, -40))
_CORNER = ((A, 7.5, 7.5),)


def _scale_of_a(scene: Scene) -> list[Row]:
    names = {"qda": "Sample covariance", "stable": "Robust estimate"}
    rows = [(name, number(read.scales(scene, key)[A])) for key, name in names.items()]
    return [*rows, ("The truth", number(scene.settings.classes[A].scale))]


def _swelling(look: Look, key: str) -> float:
    return float(read.scales(look(added=_CORNER), key)[A] / read.scales(look(added=()), key)[A])


def _ratio(scene: Scene, key: str = "stable") -> float:
    scales = read.scales(scene, key)
    return float(scales[B] / scales[A])


def _ratios(scene: Scene) -> list[Row]:
    rows: list[Row] = []
    for key, name in {"stable": "Fitted", "bayes": "True"}.items():
        first, second = read.scales(scene, key)
        rows.append((f"{name}: {number(second)} ÷ {number(first)}", number(second / first, 1)))
    return rows


def _shrugs_off_an_outlier(look: Look) -> bool:
    before, after = (read.model(look(added=added), "stable") for added in ((), ((A, 1e6, 1e6),)))
    return np.allclose(before.scatters, after.scatters, atol=0.1)


LESSON = Lesson(
    "wrong-estimate",
    "The wrong estimate",
    (
        Step(
            "outlier",
            "One outlier",
            "Drag the large, outlined row of class A to the top right corner. The sample "
            "covariance weighs a row by its squared distance, so QDA’s ellipse swells to chase "
            "it. The robust estimate in the second panel hardly moves.",
            replace(_SCENE, added=((A, -2, 1.5),)),
            (),
            Formula(
                "A’s scale = √(long axis × short axis)",
                _scale_of_a,
                r"$\hat\sigma_A = |\hat\Sigma_A|^{1/4}$",
            ),
            (
                Claim("QDA’s ellipse swells", lambda look: _swelling(look, "qda") > 1.6),
                Claim("hardly moves", lambda look: _swelling(look, "stable") < 1.2),
            ),
            reach=(8, 8),
        ),
        Step(
            "contamination",
            "A fifth of the rows are strays",
            "Now 20% of the training rows come from a wide cloud that has nothing to do with "
            "their class. QDA’s ellipses describe the strays, and its accuracy on clean rows "
            "drops. The robust fit stays within a point or two of the best. Slide the "
            "contamination to 0 and back.",
            replace(_SCENE, classes=_MANY, tail=1.8, contamination=0.2, mass=0.5, bayes=False),
            ("contamination",),
            GAP,
            (
                Claim(
                    "20% of the training rows",
                    lambda look: (
                        np.mean(look().trial.training.X != look(contamination=0).trial.training.X)
                        == 0.2
                    ),
                ),
                Claim(
                    "QDA’s ellipses describe the strays",
                    lambda look: all(read.scales(look(), "qda") > 4 * read.scales(look(), "bayes")),
                ),
                Claim("its accuracy on clean rows drops", lambda look: read.gap(look(), "qda") > 3),
                Claim(
                    "within a point or two of the best", lambda look: read.gap(look(), "stable") < 2
                ),
            ),
            reach=(9, 9),
        ),
        Step(
            "tyler",
            "Tyler forgets the scale",
            "Tyler’s estimator uses only the direction of each row from the centre, so no outlier "
            "can pull hard. The price is that it finds shape but not size: both ellipses come out "
            "alike, though B is four times as wide. Choose “Robust with scale” to restore the "
            "sizes, and the accuracy with them.",
            replace(
                _SCENE,
                tail=1.5,
                classes=(ClassShape(400, -1, 0, 0.5, 1.5, -40), ClassShape(400, 1, 0, 2, 1.5, 60)),
                models=("stable",),
                likelihood="exact",
                estimator="robust",
                mass=0.5,
            ),
            ("estimator=robust,robust-scaled", "scale:1"),
            Formula(
                "scale ratio = B’s scale ÷ A’s scale",
                _ratios,
                r"$|\Sigma_B|^{1/4} / |\Sigma_A|^{1/4}$",
            ),
            (
                Claim("no outlier can pull hard", _shrugs_off_an_outlier),
                Claim("both ellipses come out alike", lambda look: 0.85 < _ratio(look()) < 1.18),
                Claim(
                    "restore the sizes",
                    lambda look: 3.2 < _ratio(look(estimator="robust-scaled")) < 5,
                ),
                Claim(
                    "and the accuracy with them",
                    lambda look: (
                        read.gap(look(estimator="robust-scaled"), "stable")
                        < read.gap(look(), "stable") - 3
                    ),
                ),
            ),
        ),
    ),
)
