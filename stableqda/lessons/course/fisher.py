"""Fisher's projection: one direction turned by hand, then the vowel data on its own axes."""

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.fisher import linear_view
from stableqda.lessons import knobs
from stableqda.lessons import readings as read
from stableqda.lessons.course import vowel_data
from stableqda.lessons.formulas import number
from stableqda.lessons.readings import A, B
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step, StepScene
from stableqda.live import Scene, Settings
from stableqda.live.charts import Area, Axis, Chart, Curve, Handle, Plot, Points
from stableqda.live.charts.parts import Mark
from stableqda.live.plane.shapes import ClassShape

_DIRECTION = knobs.slider("direction", "Direction", -90, 90, 1, 0, "°")
_ANGLES = knobs.stops(_DIRECTION)
_ARM, _REACH = 4.4, 5.0
_BINS = np.linspace(-5, 5, 51)


def _unit(degrees: Floats | float) -> Floats:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def _gap_and_variance(scene: Scene, degrees: float) -> tuple[float, float]:
    model, unit = read.model(scene, "lda"), _unit(degrees)
    return abs((model.locations[B] - model.locations[A]) @ unit), unit @ model.scatters[A] @ unit


def _separation(scene: Scene, degrees: float) -> float:
    gap, variance = _gap_and_variance(scene, degrees)
    return gap**2 / variance


def _fishers_angle(scene: Scene) -> float:
    across, up = linear_view(read.model(scene, "lda")).scalings[:, 0]
    return float((np.degrees(np.arctan2(up, across)) + 90) % 180 - 90)


def _separation_rows(scene: StepScene) -> list[Row]:
    degrees = scene.knobs["direction"]
    gap, variance = _gap_and_variance(scene, degrees)
    return [
        (f"{number(gap)}² ÷ {number(variance)}", number(_separation(scene, degrees), 1)),
        ("The most that any direction gives", number(_separation(scene, _fishers_angle(scene)), 1)),
    ]


def _at_fishers(scene: StepScene) -> bool:
    best = _separation(scene, _fishers_angle(scene))
    return _separation(scene, scene.knobs["direction"]) > 0.99 * best


def _turning_chart(scene: StepScene) -> Chart:
    plots = [_cloud_plot(scene), _shadow_plot(scene)]
    return Chart("The rows, and their projections on the line", plots, 2)


def _cloud_plot(scene: StepScene) -> Plot:
    (X, codes), degrees = scene.trial.training, scene.knobs["direction"]
    unit, centres = _unit(degrees), read.model(scene, "lda").locations
    marks: list[Mark] = [
        Points(X[codes == k, 0], X[codes == k, 1], "AB"[k], k, opacity=0.55) for k in (A, B)
    ]
    marks.append(_segment(-_ARM * unit, _ARM * unit)._replace(colour="accent", width=3))
    for k, centre in enumerate(centres):
        foot = centre @ unit * unit
        marks += [_segment(centre, foot), Points(foot[0], foot[1], colour=k, radius=8)]
    if _at_fishers(scene):
        middle, along = centres.mean(axis=0), 2 * _REACH * _unit(_fishers_angle(scene) + 90)
        boundary = _segment(middle - along, middle + along)
        marks.append(boundary._replace(name="LDA’s boundary", dash="longdash"))
    # Either end of the line can be held.
    x, y = _ARM * _unit(np.r_[_ANGLES, _ANGLES + 180])
    marks.append(Handle("direction", degrees, np.tile(_ANGLES, 2), x, y))
    return Plot(marks, Axis("x", (-_REACH, _REACH)), Axis("y", (-_REACH, _REACH)), equal=True)


def _shadow_plot(scene: StepScene) -> Plot:
    (X, codes), x = scene.trial.training, np.repeat(_BINS, 2)[1:-1]
    marks: list[Mark] = []
    for k in (A, B):
        shadow = X[codes == k] @ _unit(scene.knobs["direction"])
        counts = np.repeat(np.histogram(shadow, _BINS)[0], 2)
        marks += [Area(x, counts, "AB"[k], k, hatched=k == B), Curve(x, counts, colour=k, width=2)]
    return Plot(marks, Axis("Position along the line", (-5, 5)), Axis("Rows", (0, 42)))


def _segment(start: Floats, end: Floats) -> Curve:
    return Curve([start[0], end[0]], [start[1], end[1]], width=2)


def _best_by_hand(look: Look) -> bool:
    scene = look()
    best = max(_ANGLES, key=lambda degrees: _separation(scene, degrees))
    return abs(best - _fishers_angle(scene)) <= 1


def _closer_but_apart(look: Look) -> bool:
    scene = look()
    start, best = 0, _fishers_angle(scene)
    closer = _gap_and_variance(scene, best)[0] < _gap_and_variance(scene, start)[0]
    return closer and _separation(scene, best) > 3 * _separation(scene, start)


LESSON = Lesson(
    "fisher",
    "Fisher’s projection",
    (
        Step(
            "turn",
            "Turn until they part",
            "Projected on the line through their centres, these classes overlap. Turn the line "
            "by its grip. At Fisher’s direction the centres are closer, yet the classes part, "
            "because each is much narrower. LDA’s boundary lies square across it.",
            Settings(
                tail=2,
                classes=(ClassShape(150, -1.1, 0, 0.9, 5, 40), ClassShape(150, 1.1, 0, 0.9, 5, 40)),
                models=("lda",),
            ),
            ("direction", "angle:all"),
            Formula(
                "separation = (gap between the centres)² ÷ variance within a class",
                _separation_rows,
                r"$J(a) = \dfrac{(a^T \mu_B - a^T \mu_A)^2}{a^T \Sigma a}$",
            ),
            (
                Claim("these classes overlap", lambda look: _separation(look(), 0) < 3),
                Claim("the centres are closer, yet the classes part", _closer_but_apart),
                Claim("LDA’s boundary lies square across it", _best_by_hand),
            ),
            editable=False,
            panels=False,
            knobs=(_DIRECTION,),
            chart=_turning_chart,
            finding=lambda scene: "This is Fisher’s direction." if _at_fishers(scene) else "",
        ),
        *vowel_data.STEPS,
    ),
)
