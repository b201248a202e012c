"""Challenges that the page checks. Only their own controls can change the scene."""

from dataclasses import replace

from stableqda.lessons import readings as read
from stableqda.lessons.course.losing import RARE
from stableqda.lessons.formulas import GAP, lead_row
from stableqda.lessons.readings import A, B
from stableqda.lessons.step import Formula, Lesson, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.plane.shapes import ClassShape

_PAIR = (ClassShape(500, -0.6, 0, 0.7, 2, 60), ClassShape(500, 0.6, 0, 1.4, 2, 60))


def _qda_lead(rival: str) -> Formula:
    return Formula(
        f"lead in points = QDA’s accuracy − {MODEL_NAMES[rival]}’s",
        lambda scene: [lead_row(scene, "qda", rival, 2)],
        rf"$\text{{Err}}_{{\text{{{MODEL_NAMES[rival]}}}}} - \text{{Err}}_{{\text{{QDA}}}}$",
    )


def _rare_rows(scene: Scene) -> list[Row]:
    return [
        (
            "Class {}: {:,} ÷ {:,}".format(name, *read.found(scene, "stable", k)),
            f"{read.recall(scene, 'stable', k):.2%}",
        )
        for k, name in enumerate(scene.trial.names)
    ]


LESSON = Lesson(
    "challenges",
    "Challenges",
    (
        Step(
            "qda-wins",
            "Make Gaussian QDA win",
            "Change the data until QDA is at least one point more accurate than Stable-QDA. Think "
            "about what each model assumes, and when a wrong likelihood does harm.",
            Settings(tail=1.2, classes=_PAIR, models=("qda", "stable")),
            ("tail", "scale:1", "x:1"),
            _qda_lead("stable"),
            editable=False,
            goal=lambda scene: read.lead(scene, "qda", "stable") >= 1,
        ),
        Step(
            "rescue",
            "Rescue a spoiled fit",
            "The tails are heavy and 15% of the training rows are strays. Bring this model within "
            "a point and a half of the Bayes rule without touching the data.",
            Settings(
                tail=1.2,
                contamination=0.15,
                classes=(ClassShape(500, -1, 0, 0.5), ClassShape(500, 1, 0, 1.5)),
                models=("stable",),
                likelihood="gaussian",
                estimator="sample",
                mass=0.5,
            ),
            ("likelihood", "estimator=sample,standard,robust,robust-scaled,mle", "model_tail"),
            # To two decimals, so that a near miss does not read as the limit itself.
            GAP._replace(rows=lambda scene: [lead_row(scene, "bayes", "stable", 2)]),
            editable=False,
            goal=lambda scene: read.gap(scene, "stable") <= 1.5,
        ),
        Step(
            "find-the-rare",
            "Find the rare class",
            "There are fifty As to each B. Find at least 80% of the Bs, while still getting 85% "
            "of the As right.",
            replace(RARE, models=("stable",)),
            ("prior:1", "likelihood"),
            Formula(
                "recall = rows found ÷ held-out rows",
                _rare_rows,
                r"$\text{recall}_k = \Pr(\hat Y = k \mid Y = k)$",
            ),
            editable=False,
            goal=lambda scene: (
                read.recall(scene, "stable", B) >= 0.8 and read.recall(scene, "stable", A) >= 0.85
            ),
        ),
        Step(
            "blind-lda",
            "Blind LDA",
            "Move and reshape class B until QDA beats LDA by 25 points. What kind of difference "
            "between two classes can a straight line not see?",
            Settings(
                tail=2,
                classes=(ClassShape(300, 0, 0, 1), ClassShape(300, 3, 0, 1)),
                models=("lda", "qda"),
            ),
            ("x:1", "scale:1", "stretch:1"),
            _qda_lead("lda"),
            editable=False,
            goal=lambda scene: read.lead(scene, "qda", "lda") >= 25,
        ),
    ),
)
