"""LDA: Vardeman's three Gaussian classes with one scatter."""

from dataclasses import replace

import numpy as np

from stableqda.lessons import overlays
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import number, percent, signed
from stableqda.lessons.readings import A, B, C
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.plane.conics import gaussian_log_odds
from stableqda.live.plane.shapes import ClassShape

_CLASSES = tuple(
    ClassShape(200, x, y, 0.9, 1.7, 30) for x, y in ((-2.4, -1), (2.4, -1.2), (0, 1.8))
)
_SCENE = Settings(tail=2, classes=_CLASSES, models=("lda",), bayes=False)


def _scores(scene: Scene) -> list[Row]:
    priors, squares = read.model(scene, "lda").priors, read.squared_distances(scene, "lda")
    return [
        (
            f"{name}: log {prior:.2f} − ½ × {number(D)}",
            number(np.log(prior) - D / 2),
            rf"$\delta_{name} = \log {prior:.2f} - \tfrac12 \cdot {number(D)}$",
        )
        for name, prior, D in zip(scene.trial.names, priors, squares, strict=True)
    ]


def _shift(scene: Scene) -> list[Row]:
    model = read.model(scene, "lda")
    apart = np.sqrt(model.distances(model.locations[:1])[0])
    rows: list[Row] = []
    for k in (B, C):
        own, other = model.priors[[A, k]]
        working = f"to {'ABC'[k]}: log({own:.2f} ÷ {other:.2f}) ÷ {number(apart[k], 1)}"
        rows.append((working, number(np.log(own / other) / max(apart[k], 1e-9))))
    return rows


def _log_odds(scene: Scene) -> list[Row]:
    constant, (b, c), _ = gaussian_log_odds(read.model(scene, "lda"))
    ((x, y),) = read.cross(scene)
    return [
        ("Fitted", f"{number(constant)} {signed(b)} x {signed(c)} y"),
        (f"At x = {number(x, 1)}, y = {number(y, 1)}", number(constant + b * x + c * y)),
        ("Chance of A there", percent(read.chances(scene, "lda")[A]), r"$\Pr(A \mid x)$"),
    ]


def _nearest(look: Look) -> bool:
    scene = look()
    model, X = read.model(scene, "lda"), scene.trial.held_out.X
    by_ruler = np.linalg.norm(X[:, None] - model.locations, axis=2).argmin(axis=1)
    chosen = model.predict(X)
    return all(chosen == model.distances(X).argmin(axis=1)) and any(chosen != by_ruler)


def _slides_without_turning(look: Look) -> bool:
    before, after = (gaussian_log_odds(read.model(s, "lda")) for s in (look(), look(prior_A=0.9)))
    return np.allclose(before.linear, after.linear) and after.constant > before.constant


def _zero_on_the_boundary(look: Look) -> bool:
    scene = look()
    model, X = read.model(scene, "lda"), scene.trial.held_out.X
    constant, linear, _ = gaussian_log_odds(model)
    return all((constant + X @ linear < 0) == model.predict(X))


LESSON = Lesson(
    "lda",
    "LDA",
    (
        Step(
            "contours",
            "One shape, straight lines",
            "LDA’s Gaussian classes share one scatter, so their contours are copies. With equal "
            "priors a row goes to the nearest centre by Mahalanobis distance, which counts in "
            "contours, not by ruler. The boundaries are straight lines through the crossings of "
            "matching contours. Drag a class’s letter.",
            replace(_SCENE, probe=(0.6, -0.4)),
            ("x:2", "y:2"),
            Formula(
                "score at the cross\n= log prior − ½ distance²",
                _scores,
                r"$\delta_k(x) = \log \pi_k - \tfrac12 (x - \mu_k)^T \Sigma^{-1} (x - \mu_k)$",
            ),
            (
                Claim(
                    "their contours are copies",
                    lambda look: read.shares_one_scatter(look(), "lda"),
                ),
                Claim("by Mahalanobis distance, which counts in contours, not by ruler", _nearest),
                Claim(
                    "straight lines",
                    lambda look: (
                        gaussian_log_odds(read.model(look(x_C=3), "lda"), A, C).conic == "line"
                    ),
                ),
            ),
            lines=overlays.contours,
        ),
        Step(
            "prior",
            "A prior slides the line",
            "The prior is how common a class is before you see the row. Raise A’s prior: its "
            "boundaries slide away from it without turning. The dotted lines stay where equal "
            "priors put them.",
            replace(_SCENE, bayes=True),
            ("prior:0",),
            Formula(
                "shift = log(prior ratio) ÷ distance between the centres",
                _shift,
                r"$\text{shift}_k = \log(\pi_A / \pi_k) / \Delta_k$"
                "\n"
                r"$\Delta_k^2 = (\mu_A - \mu_k)^T \Sigma^{-1} (\mu_A - \mu_k)$",
            ),
            (
                Claim("slide away from it without turning", _slides_without_turning),
                Claim(
                    "stay where equal priors put them",
                    lambda look: np.allclose(read.model(look(prior_A=0.9), "bayes").priors, 1 / 3),
                ),
            ),
            lines=overlays.contours,
        ),
        Step(
            "log-odds",
            "The log-odds are linear",
            "Subtract B’s score from A’s and the squared terms cancel, because the scatter is "
            "shared. What is left, the log-odds, is linear in x and y, and zero on the boundary. "
            "Drag the cross over the line, then change the prior: only the constant moves.",
            replace(
                _SCENE,
                classes=(
                    ClassShape(200, -1.2, 0.4, 1.1, 1.7, 30),
                    ClassShape(200, 1.2, -0.4, 1.1, 1.7, 30),
                ),
                fill="posterior",
                probe=(0.5, 2.2),
            ),
            ("prior:0",),
            Formula(
                "log(chance of A ÷ chance of B)\n= a + b x + c y",
                _log_odds,
                r"$\log \dfrac{\Pr(A \mid x)}{\Pr(B \mid x)} = \delta_A(x) - \delta_B(x)$"
                "\n"
                r"$\delta_k = x^T \Sigma^{-1} \mu_k - \tfrac12 \mu_k^T \Sigma^{-1} \mu_k"
                r" + \log \pi_k$",
            ),
            (
                Claim(
                    "the squared terms cancel",
                    lambda look: not gaussian_log_odds(read.model(look(), "lda")).quadratic.any(),
                ),
                Claim("linear in x and y, and zero on the boundary", _zero_on_the_boundary),
                Claim("only the constant moves", _slides_without_turning),
            ),
        ),
    ),
)
