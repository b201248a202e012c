"""QDA: a scatter for each class, and the conics that follow."""

from dataclasses import replace

import numpy as np

from stableqda.lessons import readings as read
from stableqda.lessons.formulas import GAP, number, signed
from stableqda.lessons.step import Claim, Formula, Lesson, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.plane.conics import gaussian_log_odds
from stableqda.live.plane.shapes import ClassShape

_SCENE = Settings(
    tail=2,
    classes=(ClassShape(300, -1, 0), ClassShape(300, 1, 0, 1.0, 6, 20)),
    models=("lda", "qda"),
    mass=0.8,
)
_CURVES = {"none": "no boundary", "ellipse": "an ellipse"}


def _conic(scene: Scene) -> str:
    return gaussian_log_odds(read.model(scene, "qda")).conic


def _curvature(scene: Scene) -> list[Row]:
    ((a, half_b), (_, c)), conic = (
        gaussian_log_odds(read.model(scene, "qda")).quadratic,
        _conic(scene),
    )
    return [
        ("Fitted", f"{number(a)} x² {signed(2 * half_b)} xy {signed(c)} y²"),
        ("b² − 4ac", number(4 * half_b**2 - 4 * a * c)),
        ("So the curve is", _CURVES.get(conic, f"a {conic}")),
    ]


def _b_is_tighter(scene: Scene) -> bool:
    first, second = read.model(scene, "qda").scatters
    return all(np.linalg.eigvalsh(first - second) > 0)


LESSON = Lesson(
    "qda",
    "QDA",
    (
        Step(
            "stretch",
            "A shape for each class",
            "Class B is now long and thin, but LDA must give both classes the same ellipse. QDA "
            "fits a scatter to each, and its boundary bends to follow the dotted Bayes rule, the "
            "best possible. Turn B, then bring its stretch down to 1, where the two models do "
            "equally well.",
            _SCENE,
            ("stretch:1", "angle:1"),
            GAP,
            (
                Claim(
                    "LDA must give both classes the same ellipse",
                    lambda look: read.shares_one_scatter(look(), "lda"),
                ),
                Claim(
                    "bends to follow the dotted Bayes rule",
                    lambda look: read.gap(look(), "qda") < 1 and read.gap(look(), "lda") > 2,
                ),
                Claim(
                    "do equally well",
                    lambda look: abs(read.lead(look(stretch_B=1), "qda", "lda")) < 0.7,
                ),
            ),
            reach=(5, 4.5),
        ),
        Step(
            "conics",
            "The boundary is a conic",
            "With two scatters the squared terms no longer cancel, so the boundary is a conic. "
            "Here B is tighter in every direction, and an ellipse closes around it. Stretch B to "
            "8, until it is the wider class in one direction, and the ellipse opens into a "
            "hyperbola.",
            replace(
                _SCENE,
                classes=(ClassShape(300, -1.3, 0, 1.4), ClassShape(300, 1.3, 0, 0.7, 1.5, 60)),
                models=("qda",),
                mass=0,
            ),
            ("scale:1", "stretch:1", "angle:1"),
            Formula(
                "log-odds = a x² + b xy + c y²\n+ linear terms",
                _curvature,
                r"$\delta_A - \delta_B = \tfrac12 x^T (\Sigma_B^{-1} - \Sigma_A^{-1}) x + \dots$",
            ),
            (
                Claim("the squared terms no longer cancel", lambda look: _conic(look()) != "line"),
                Claim("B is tighter in every direction", lambda look: _b_is_tighter(look())),
                Claim("an ellipse closes around it", lambda look: _conic(look()) == "ellipse"),
                Claim(
                    "opens into a hyperbola", lambda look: _conic(look(stretch_B=8)) == "hyperbola"
                ),
            ),
        ),
    ),
)
