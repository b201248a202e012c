"""A far point: which class? Guess, then reveal."""

from dataclasses import replace

import numpy as np

from stableqda.lessons import readings as read
from stableqda.lessons.formulas import QDA_SCORE, number, percent, score_rows
from stableqda.lessons.readings import A, B
from stableqda.lessons.step import Claim, Formula, Guess, Lesson, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.plane.scenario import ClassShape

_SCENE = Settings(
    tail=1.2,
    classes=(ClassShape(300, -1.5, 0, 0.6), ClassShape(300, 2.5, 0, 1.3)),
    models=("stable",),
    likelihood="exact",
    tail_source="data",
    estimator="true",
    gaussian_estimator="true",
    bayes=False,
    probe=(-5.8, 1),
)
_REACH = (6.8, 4.0)


def _distances(scene: Scene) -> list[Row]:
    gaps = np.linalg.norm(read.cross(scene) - read.model(scene, "bayes").locations, axis=1)
    pairs = zip("AB", gaps, read.scales(scene, "bayes"), strict=True)
    return [
        (
            f"from {name}: {number(gap, 1)} ÷ {number(scale, 1)}",
            number(gap / scale, 1),
            rf"$d_{name} = {number(gap, 1)} / {number(scale, 1)}$",
        )
        for name, gap, scale in pairs
    ]


def _reply(scene: Scene, answer: str) -> str:
    chances = read.chances(scene, "bayes")
    likelier = "AB"[chances.argmax()]
    opening = "Yes" if answer.endswith(likelier) else "The odds are against you"
    return f"{opening}: {chances.max():.0%} of the rows that land here come from class {likelier}."


def _gaussian_scores(scene: Scene) -> list[Row]:
    chances = read.chances(scene, "qda")
    winner = f"QDA’s chance of {'AB'[chances.argmax()]}"
    return [*score_rows(scene, "qda"), (winner, percent(chances.max()))]


def _chances_of_a(scene: Scene) -> list[Row]:
    names = {"qda": "Gaussian tails", "stable": "The true tails"}
    return [(name, percent(read.chances(scene, key)[A])) for key, name in names.items()]


LESSON = Lesson(
    "far-point",
    "A far point",
    (
        Step(
            "guess",
            "Which class?",
            "Class A is tight and class B is spread out, and both throw out the odd far point. "
            "The cross marks a new row, well beyond A. Which class did it more likely come from? "
            "Take a vote, then press your answer.",
            _SCENE,
            (),
            Formula(
                "distance = gap to the centre ÷ the class’s scale",
                _distances,
                r"$d_k = \lVert x - \mu_k \rVert / \sigma_k$",
            ),
            reach=_REACH,
            editable=False,
            guess=Guess(("Class A", "Class B"), _reply),
        ),
        Step(
            "gaussian",
            "The textbook answer",
            "QDA gives each class a score and picks the highest. Told the true centres and "
            "scales, it is almost sure that the cross is a B: to a Gaussian, only the wider class "
            "can reach so far. Drag the cross towards A to find where it changes its mind.",
            replace(_SCENE, models=("qda",)),
            (),
            Formula(
                "score = log prior − ½ log det(scatter)\n− ½ distance²", _gaussian_scores, QDA_SCORE
            ),
            (
                Claim(
                    "almost sure that the cross is a B",
                    lambda look: read.chances(look(), "qda")[B] > 0.95,
                ),
            ),
            reach=_REACH,
            editable=False,
        ),
        Step(
            "reveal",
            "It depends on the tails",
            "These classes have heavy tails, so either can throw a row this far, and the nearer "
            "one is the better bet. The second panel knows this, and says A. Slide the tail index "
            "to 2, which makes the data Gaussian: only then is QDA right.",
            replace(_SCENE, models=("qda", "stable")),
            ("tail",),
            Formula(
                "chance of A = A’s density ÷ (A’s + B’s)",
                _chances_of_a,
                r"$\Pr(A \mid x) = \dfrac{\pi_A f_A(x)}{\pi_A f_A(x) + \pi_B f_B(x)}$",
            ),
            (
                Claim("says A", lambda look: read.chances(look(), "stable")[A] > 0.65),
                Claim(
                    "only then is QDA right",
                    lambda look: (
                        read.agreement(look(tail=2), "qda", "bayes")
                        == 1
                        > read.agreement(look(tail=1.9), "qda", "bayes")
                    ),
                ),
            ),
            reach=_REACH,
        ),
    ),
)
