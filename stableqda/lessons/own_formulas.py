"""The numbers that can stand under the caption of a lecturer's step."""

from stableqda.lessons import readings as read
from stableqda.lessons.formulas import ACCURACY, RECALL
from stableqda.lessons.homework.questions import GoalQuestion
from stableqda.lessons.step import Formula, Row
from stableqda.live import Scene
from stableqda.live.palette import MODEL_NAMES


def goal_formula(goal: GoalQuestion) -> Formula:
    wanted = [condition.words for condition in goal.conditions]
    return Formula("The goal", lambda scene: list(zip(wanted, goal.reached(scene), strict=True)))


def _tail_rows(scene: Scene) -> list[Row]:
    return [
        (MODEL_NAMES[key], f"{outcome.score.tail_recall:.1%}")
        for key, outcome in scene.shown.items()
    ]


def _posterior_rows(scene: Scene) -> list[Row]:
    if not scene.settings.probe:
        return [("Click a panel to place the cross.", "")]
    return [
        (f"{MODEL_NAMES[key]}, {name}", f"{chance:.1%}")
        for key in scene.shown
        for name, chance in zip(scene.trial.names, read.chances(scene, key), strict=True)
    ]


# By the name of the measure that each shows.
NUMBERS = {
    "accuracy": ACCURACY,
    "recall": RECALL,
    "tail-recall": Formula(
        "tail recall = a class’s tail rows found ÷ its tail rows, averaged over the classes",
        _tail_rows,
        r"$\frac1K \sum_k \Pr(\hat Y = k \mid Y = k, \ x \text{ in the tail})$",
    ),
    "posterior": Formula(
        "posterior at the cross = prior × density ÷ the sum over the classes",
        _posterior_rows,
        r"$\Pr(k \mid x) = \dfrac{\pi_k f_k(x)}{\sum_l \pi_l f_l(x)}$",
    ),
}
