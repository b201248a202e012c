"""A far point: which class? Guess, then reveal."""

from dataclasses import replace

import numpy as np

from stableqda.core.posteriors import posterior
from stableqda.lessons import knobs
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import QDA_SCORE, number, percent, score_rows, signed
from stableqda.lessons.readings import A, B
from stableqda.lessons.sections import AXIS, curves_plot, section
from stableqda.lessons.step import Claim, Formula, Guess, Lesson, Look, Row, Step, StepScene
from stableqda.live import Scene, Settings
from stableqda.live.charts import Axis, Chart, Handle
from stableqda.live.plane.shapes import ClassShape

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
_TAILS = {"qda": "Gaussian tails", "stable": "The true tails"}
_NEW_ROW = knobs.slider("new_row", "The new row", -7, 7, 0.1, -4.0)


def _distances(scene: Scene) -> list[Row]:
    gaps = np.linalg.norm(read.cross(scene) - read.model(scene, "bayes").locations, axis=1)
    pairs = zip("AB", gaps, read.scales(scene, "bayes"), strict=True)
    return [
        (
            f"from {name}: {number(gap)} ÷ {number(scale, 1)}",
            number(gap / scale, 1),
            rf"$d_{name} = {number(gap)} / {number(scale, 1)}$",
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


def _leads_of_a(scene: Scene, key: str) -> tuple[float, float]:
    """A's volume term less B's, and the same for their distance terms, at the cross."""
    _, volumes, (distances,) = read.model(scene, key).terms(read.cross(scene))
    return volumes[A] - volumes[B], distances[A] - distances[B]


def _odds_of_a(scene: Scene) -> list[Row]:
    rows: list[Row] = []
    for key, name in _TAILS.items():
        volume, distance = _leads_of_a(scene, key)
        working = f"{name}: {number(volume, 1)} {signed(distance, 1)}"
        rows.append((f"{working}, so A has", percent(read.chances(scene, key)[A])))
    return rows


def _wins_on_volume(look: Look) -> bool:
    volume, distance = _leads_of_a(look(), "stable")
    return volume > -distance > 0


def _axis_chart(scene: StepScene) -> Chart:
    grip = Handle("new_row", scene.knobs["new_row"], knobs.stops(_NEW_ROW), name="new row")
    across, log = Axis("x", (-7.5, 7.5)), scene.knobs["log"]
    plots = [curves_plot(section(scene, key), across, grip, log=log) for key in _TAILS]
    # On one scale, so that the two can be compared.
    ends = np.array([plot.up.limits for plot in plots])
    up = plots[0].up._replace(limits=(ends.min(), ends.max()))
    plots = [p._replace(up=up, title=name) for p, name in zip(plots, _TAILS.values(), strict=True)]
    return Chart("The same centres and scales under two laws", plots, 2)


def _chance_on_axis(scene: StepScene, key: str) -> float:
    return posterior(section(scene, key, np.array([scene.knobs["new_row"]])).logs.T)[0, A]


def _least_chance_on_the_left(scene: Scene, key: str) -> float:
    return posterior(section(scene, key, AXIS[AXIS < -1]).logs.T)[:, A].min()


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
            (
                Claim(
                    "well beyond A", lambda look: read.squared_distances(look(), "bayes")[A] > 5**2
                ),
                Claim(
                    "Class A is tight and class B is spread out",
                    lambda look: np.diff(read.scales(look(), "bayes"))[0] > 0.5,
                ),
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
                    "picks the highest",
                    lambda look: read.model(look(), "qda").predict(read.cross(look())) == B,
                ),
                Claim(
                    "almost sure that the cross is a B",
                    lambda look: read.chances(look(), "qda")[B] > 0.95,
                ),
                Claim(
                    "where it changes its mind",
                    lambda look: read.chances(look(probe=(-4.5, 1)), "qda")[A] > 0.5,
                ),
            ),
            reach=_REACH,
            editable=False,
        ),
        Step(
            "reveal",
            "It depends on the tails",
            "Counted in each class’s own scale, the cross is farther from A. But under heavy tails "
            "that costs little, and A, being tighter, wins on the volume term. The second panel "
            "knows the tails, and says A. Slide the tail index to 2: only then is QDA right.",
            replace(_SCENE, models=("qda", "stable")),
            ("tail",),
            Formula(
                "log-odds of A = its lead in volume + its lead in distance",
                _odds_of_a,
                r"$\delta_A - \delta_B = \tfrac12 \log \dfrac{|\Sigma_B|}{|\Sigma_A|}"
                r" + \log \dfrac{g(d_A)}{g(d_B)}$",
            ),
            (
                Claim(
                    "the cross is farther from A",
                    lambda look: read.squared_distances(look(), "bayes").argmax() == A,
                ),
                Claim("wins on the volume term", _wins_on_volume),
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
        Step(
            "log-scale",
            "Giving away the tail",
            "Here the tails are too low to see, so switch on the log scale. Each Gaussian becomes "
            "a parabola, and the narrow one plunges under the wide one. The true tails run side "
            "by side. Drag the new row left: the Gaussian grows certain of B, and the truth never "
            "does.",
            replace(
                _SCENE,
                classes=(ClassShape(300, -1, 0, 0.6), ClassShape(300, 2, 0, 1.5)),
                models=tuple(_TAILS),
                probe=(),
            ),
            ("log", "new_row", "tail"),
            Formula(
                "chance of A = A’s height ÷ (A’s + B’s)",
                lambda s: [
                    (name, percent(_chance_on_axis(s, key))) for key, name in _TAILS.items()
                ],
                r"$\Pr(A \mid x) = \dfrac{\pi_A f_A(x)}{\pi_A f_A(x) + \pi_B f_B(x)}$",
            ),
            (
                Claim(
                    "the tails are too low to see",
                    lambda look: np.exp(section(look(), "stable").logs[:, AXIS <= -4]).max() < 0.01,
                ),
                Claim(
                    "Each Gaussian becomes a parabola",
                    lambda look: np.allclose(np.diff(section(look(), "qda").logs, 3), 0),
                ),
                Claim(
                    "the narrow one plunges under the wide one",
                    lambda look: section(look(), "qda").best().classes == [B, A, B],
                ),
                Claim(
                    "The true tails run side by side",
                    lambda look: (
                        np.ptp(np.diff(section(look(), "stable").logs[:, AXIS < -5].T)) < 1
                    ),
                ),
                Claim(
                    "the Gaussian grows certain",
                    lambda look: _least_chance_on_the_left(look(), "qda") < 1e-9,
                ),
                Claim(
                    "the truth never does",
                    lambda look: (
                        _chance_on_axis(look(), "stable") > 0.5
                        and _least_chance_on_the_left(look(), "stable") > 0.25
                    ),
                ),
            ),
            editable=False,
            panels=False,
            knobs=(knobs.switch("log", "Log scale"), _NEW_ROW),
            chart=_axis_chart,
        ),
    ),
)
