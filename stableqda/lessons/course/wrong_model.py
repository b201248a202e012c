"""The wrong model: true parameters under the wrong likelihood."""

from dataclasses import replace

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.spec import LIKELIHOODS
from stableqda.lessons import charts
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import number, percent
from stableqda.lessons.readings import A, B
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.plane.shapes import ClassShape

_SCENE = Settings(
    tail=1.2,
    classes=(ClassShape(500, -1.5, 0, 0.6), ClassShape(500, 2.5, 0, 1.3)),
    models=("qda", "stable"),
    likelihood="exact",
    model_tail=1.2,
    tail_source="data",
    estimator="true",
    gaussian_estimator="true",
    bayes=False,
)
_REACH = (6.8, 5.0)


def _volumes(scene: Scene) -> list[Row]:
    first, second = read.scales(scene, "qda")
    return [
        (f"2 log({number(second)} ÷ {number(first)})", number(2 * np.log(second / first))),
        ("Rows on which the models differ", percent(1 - read.agreement(scene, "qda", "stable"))),
    ]


def _narrow_tail(scene: Scene) -> list[Row]:
    return [
        (
            f"{MODEL_NAMES[key]}, class A: {score.tail_correct[A]} ÷ {score.tail_total[A]}",
            f"{read.tail_recall(scene, key, A):.0%}",
        )
        for key, (_, _, score, _) in scene.shown.items()
    ]


def _penalties(scene: Scene) -> list[Row]:
    squares = read.squared_distances(scene, "stable")
    penalties = read.penalty(read.model(scene, "stable").laws[0], squares)
    rows = [
        (f"{name}, at distance {number(np.sqrt(D), 1)}", number(penalty, 1))
        for name, D, penalty in zip("AB", squares, penalties, strict=True)
    ]
    return [*rows, ("Chance of A at the cross", percent(read.chances(scene, "stable")[A]))]


def _tail_gain(look: Look, k: int, **changes: float) -> float:
    scene = look(**changes)
    return read.tail_recall(scene, "stable", k) - read.tail_recall(scene, "qda", k)


def _rises(scene: Scene) -> Floats:
    """Of the penalty, from a distance of 10 to 100, and from there to 1,000."""
    return np.diff(read.penalty(read.model(scene, "stable").laws[0], np.array([1e2, 1e4, 1e6])))


LESSON = Lesson(
    "wrong-model",
    "The wrong model",
    (
        Step(
            "equal-scales",
            "Wrong, but harmless",
            "Both models are given the true parameters, so only the likelihood differs. With "
            "equal scales and priors they draw the same line, however heavy the tails: each just "
            "picks the nearer centre. Now raise B’s scale and watch them part.",
            replace(_SCENE, classes=(_SCENE.classes[A], _SCENE.classes[B]._replace(scale=0.6))),
            ("scale:1", "tail"),
            Formula(
                "A’s head start\n= 2 log(B’s scale ÷ A’s scale)",
                _volumes,
                r"$\tfrac12 \log(|\Sigma_B| / |\Sigma_A|) = 2 \log(\sigma_B / \sigma_A)$",
            ),
            (
                Claim(
                    "Both models are given the true parameters",
                    lambda look: all(
                        read.knows_the_truth(look(), key) for key in ("qda", "stable")
                    ),
                ),
                Claim(
                    "they draw the same line",
                    lambda look: all(
                        read.agreement(look(tail=tail), "qda", "stable") == 1 for tail in (0.6, 1.2)
                    ),
                ),
                Claim(
                    "watch them part",
                    lambda look: read.agreement(look(scale_B=1.3), "qda", "stable") < 0.99,
                ),
            ),
            reach=_REACH,
        ),
        Step(
            "narrow-tail",
            "The narrow class loses its tail",
            "The rings mark each class’s farthest tenth. QDA fences the narrow class in and hands "
            "most of its tail to B, even with perfect parameters. The stable likelihood wins much "
            "of it back, at a smaller cost to B’s tail. Slide the tail index towards 2 and the "
            "gap closes.",
            replace(_SCENE, tails=True),
            ("tail", "scale:1"),
            Formula(
                "tail recall = tail rows right ÷ held-out tail rows",
                _narrow_tail,
                r"$\Pr(\hat Y = A \mid Y = A, \ x \text{ in the tail})$",
            ),
            (
                Claim(
                    "each class’s farthest tenth",
                    lambda look: look().trial.tail(False, look().settings.tail_share).mean() == 0.1,
                ),
                Claim(
                    "hands most of its tail to B",
                    lambda look: read.tail_recall(look(), "qda", A) < 0.5,
                ),
                Claim("the gap closes", lambda look: _tail_gain(look, A, tail=2) == 0),
                Claim("wins much of it back", lambda look: _tail_gain(look, A) > 0.15),
                Claim(
                    "at a smaller cost to B’s tail",
                    lambda look: 0 < -_tail_gain(look, B) < _tail_gain(look, A),
                ),
            ),
            reach=_REACH,
            tails=True,
        ),
        Step(
            "penalties",
            "Three penalties for distance",
            "The Gaussian penalty grows with the square of the distance, so far out it drowns "
            "every other term. Both stable penalties grow only like its logarithm: “Stable” is a "
            "closed-form surrogate and “Exact stable” is the true density. Switch the likelihood, "
            "and watch the cross change class.",
            replace(
                _SCENE,
                models=("stable",),
                likelihood="gaussian",
                tail_source="slider",
                probe=(-5.8, 1),
            ),
            ("likelihood", "model_tail"),
            Formula(
                "Gaussian penalty = ½ distance²\nStable = ½ (tail index + 2) log(1 + distance²)",
                _penalties,
                r"Gaussian: $\tfrac12 d_k^2$"
                "\n"
                r"Stable: $\tfrac{\alpha + 2}{2} \log(1 + d_k^2)$",
            ),
            (
                Claim(
                    "grows with the square of the distance",
                    lambda look: np.allclose(_rises(look()), [4950, 495_000]),
                ),
                Claim(
                    "grow only like its logarithm",
                    lambda look: all(
                        np.ptp(_rises(look(likelihood=law))) < 0.2 for law in ("surrogate", "exact")
                    ),
                ),
                Claim(
                    "watch the cross change class",
                    lambda look: (
                        [
                            read.chances(look(likelihood=law), "stable").argmax()
                            for law in LIKELIHOODS
                        ]
                        == [B, A, A]
                    ),
                ),
            ),
            reach=_REACH,
            chart=charts.penalties,
        ),
    ),
)
