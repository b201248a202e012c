"""When one ellipse is not enough: a class in two places, and a class that leans."""

import numpy as np

from stableqda.core.spec import LIKELIHOODS
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import number
from stableqda.lessons.readings import A, B
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.charts import Area, Axis, Chart, Curve, Plot
from stableqda.live.charts.parts import Mark
from stableqda.live.plane.shapes import ClassShape, Cluster


def _lost(scene: Scene) -> Row:
    points = number(read.gap(scene, "stable"), 1)
    return "Points behind the Bayes rule", points, r"$\text{Err} - \text{Err}_{\text{Bayes}}$"


def _weights(scene: Scene) -> list[Row]:
    model = read.model(scene, "stable")
    rows: list[Row] = []
    for k, name in enumerate(scene.trial.names):
        weights = " + ".join(f"{weight:.2f}" for weight in model.weights[model.owners == k])
        rows.append((f"{name}’s weights", weights, rf"$w_{{{name}m}}$"))
    return [*rows, _lost(scene)]


def _spill(scene: Scene) -> float:
    """The share of the fitted class A that lies left of the true class's centre."""
    shape, model = scene.settings.classes[A], read.model(scene, "stable")
    X = model.density.sample(A, 4000, np.random.default_rng(0))
    return float(np.mean(X[:, 0] < shape.x))


def _spill_rows(scene: Scene) -> list[Row]:
    X, codes = scene.trial.held_out
    true = np.mean(X[codes == A, 0] < scene.settings.classes[A].x)
    return [
        ("Share of the fitted A past the edge", f"{_spill(scene):.0%}"),
        ("Share of the true A", f"{true:.0%}"),
        _lost(scene),
    ]


def _profile(scene: Scene) -> Chart:
    """Class A's true and fitted densities, on the level line through its letter."""
    x = np.linspace(-6, 6, 241)
    X = np.column_stack([x, np.full_like(x, scene.settings.classes[A].y)])
    true, fitted = (np.exp(read.model(scene, key).log_prob(X)[A]) for key in ("bayes", "stable"))
    marks: list[Mark] = [Area(x, true, "True", A), Curve(x, fitted, "Fitted", width=3.5)]
    return Chart("Class A from left to right", [Plot(marks, Axis("x", (-6, 6)), Axis("Density"))])


def _sits_on_b(look: Look) -> bool:
    model = read.model(look(), "stable")
    return bool(model.distances(model.locations[[B]])[0, A] < 1)


def _has_an_edge(look: Look) -> bool:
    low, middle, high = np.quantile(read.across(look(), A), [0.05, 0.5, 0.95])
    return high - middle > 2 * (middle - low)


def _gain(look: Look, **changes: float) -> float:
    """Of the switch, in points of accuracy."""
    without, with_skew = (look(model_skew=on, **changes) for on in (False, True))
    return read.gap(without, "stable") - read.gap(with_skew, "stable")


LESSON = Lesson(
    "one-ellipse",
    "When one ellipse is not enough",
    (
        Step(
            "clusters",
            "A class in two places",
            "Class A lives in two clusters, so its one ellipse sits on the gap, where B lives. No "
            "choice of likelihood mends that. Set Components to 2: each class becomes a mixture, "
            "and the boundary follows the dotted Bayes rule. Then drag either A.",
            Settings(
                tail=1.7,
                classes=(
                    ClassShape(500, -2.6, 0, 0.6, 2, 90, others=(Cluster(2.2, 0.6, 0.6, 2, 60),)),
                    ClassShape(500, 0, 0, 1.5, 2, 0),
                ),
                models=("stable",),
                mass=0.5,
            ),
            ("components=1,2,3", "likelihood"),
            Formula(
                "a class’s density = a weighted sum of ellipses",
                _weights,
                r"$f_k(x) = \sum_m w_{km} \, g(x; \mu_{km}, \Sigma_{km})$",
            ),
            (
                Claim("its one ellipse sits on the gap, where B lives", _sits_on_b),
                Claim(
                    "No choice of likelihood mends that",
                    lambda look: all(
                        read.gap(look(likelihood=law), "stable") > 8 for law in LIKELIHOODS
                    ),
                ),
                Claim(
                    "follows the dotted Bayes rule",
                    lambda look: read.gap(look(components="2"), "stable") < 1.5,
                ),
            ),
        ),
        Step(
            "skew",
            "A class that leans",
            "Class A has a sharp edge on the left and a long tail on the right. An ellipse is the "
            "same on both sides, so it spills over the edge. Switch on Skew, and the boundary "
            "closes in on the dotted Bayes rule. With A’s skewness at 0, the switch gains little "
            "or nothing.",
            Settings(
                tail=1.7,
                classes=(ClassShape(500, -1.5, 0, 2, 2, 0, skew=20), ClassShape(500, -2.3, 0, 1.9)),
                models=("stable",),
                likelihood="exact",
                tail_source="data",
            ),
            ("model_skew", "skew:0"),
            Formula(
                "skewed density = 2 × an ellipse’s × a ramp from 0 to 1",
                _spill_rows,
                r"$f_k(x) = 2 \, g_k(x) \, G(s_k^T (x - \mu_k))$",
            ),
            (
                Claim("a sharp edge on the left and a long tail on the right", _has_an_edge),
                Claim(
                    "it spills over the edge",
                    lambda look: _spill(look()) > 3 * _spill(look(model_skew=True)),
                ),
                Claim(
                    "closes in on the dotted Bayes rule",
                    lambda look: _gain(look) > read.gap(look(), "stable") / 2,
                ),
                Claim("the switch gains little or nothing", lambda look: _gain(look, skew_A=0) < 1),
            ),
            reach=(5, 4.5),
            chart=_profile,
        ),
    ),
)
