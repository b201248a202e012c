"""One dimension, where the book starts: two curves, a cut-off, and the areas of the errors."""

from dataclasses import replace

import numpy as np

from stableqda.lessons import knobs
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import number, percent, signed
from stableqda.lessons.readings import A, B
from stableqda.lessons.sections import curves_plot, cut_at, error, section
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step, StepScene
from stableqda.live import Scene, Settings
from stableqda.live.charts import Axis, Chart, Curve, Handle, Points, Rule
from stableqda.live.plane.shapes import ClassShape

_FITTED = Settings(
    tail=2, classes=(ClassShape(20, -1.25, 0), ClassShape(20, 1.25, 0)), models=("lda",)
)
_KNOWN = replace(_FITTED, gaussian_estimator="true")
_CUTOFF = knobs.slider("cutoff", "Cut-off", -4, 4, 0.05, 1.0)
_STOPS = knobs.stops(_CUTOFF)
_ACROSS = Axis("The measurement, x", (-4.5, 4.5))


def _dragged_chart(scene: StepScene) -> Chart:
    cutoff = scene.knobs["cutoff"]
    grip = Handle("cutoff", cutoff, _STOPS)
    plot = curves_plot(section(scene, "lda"), _ACROSS, grip, decision=cut_at(cutoff))
    return Chart("Left of the cut-off a row is called A, and right of it B", [plot])


def _fitted_chart(scene: Scene) -> Chart:
    truth = section(scene, "bayes")
    plot = curves_plot(section(scene, "lda"), _ACROSS)
    fitted = [mark for mark in plot.marks if isinstance(mark, Curve)]
    true = [Curve(truth.x, np.exp(logs), "True curves", "grey", width=1.2) for logs in truth.logs]
    rugs = [Points(read.across(scene, k)[:200], 0.008 * (k + 1), "", k, 5, 0.7) for k in (A, B)]
    cutoffs = [
        Rule(x=_crossing(scene), name="LDA’s cut-off", dash="longdash"),
        Rule(x=_crossing(scene, "bayes"), name="Bayes rule"),
    ]
    up = plot.up._replace(limits=(0, 0.32))
    plot = plot._replace(marks=[*fitted, *true, *rugs, *cutoffs], up=up)
    return Chart("The training rows, and the Gaussians fitted to them", [plot])


def _crossing(scene: Scene, key: str = "lda") -> float:
    """Where two Gaussians of one variance cross."""
    model = read.model(scene, key)
    (left, right), (first, second) = model.locations[:, 0], model.priors
    shift = model.scatters[A, 0, 0] * np.log(first / second) / (right - left)
    return float((left + right) / 2 + shift)


def _least_error(scene: Scene) -> float:
    curves = section(scene, "lda")
    return error(curves, curves.best())


def _dragged_error(scene: StepScene) -> float:
    return error(section(scene, "lda"), cut_at(scene.knobs["cutoff"]))


def _missed(scene: StepScene) -> float:
    areas = section(scene, "lda").errors(cut_at(scene.knobs["cutoff"]))
    return areas[B] / read.model(scene, "lda").priors[B]


def _areas(scene: StepScene) -> list[Row]:
    of_a, of_b = section(scene, "lda").errors(cut_at(scene.knobs["cutoff"]))
    return [
        ("Rows of A that are called B", percent(of_a), r"$\pi_A \Pr(X > c \mid A)$"),
        ("Rows of B that are called A", percent(of_b), r"$\pi_B \Pr(X < c \mid B)$"),
        ("Error", percent(of_a + of_b), r"$\text{Err}$"),
    ]


def _shifted(scene: StepScene) -> list[Row]:
    model = read.model(scene, "lda")
    (left, right), (first, second) = model.locations[:, 0], model.priors
    variance, apart = model.scatters[A, 0, 0], right - left
    working = f"{(left + right) / 2:g} + {variance:g} × log({first:.2f} ÷ {second:.2f}) ÷ {apart:g}"
    return [
        (working, number(_crossing(scene))),
        ("Error at your cut-off", percent(_dragged_error(scene))),
        ("Share of the Bs missed", percent(_missed(scene))),
    ]


def _plugged_in(scene: Scene) -> list[Row]:
    left, right = read.model(scene, "lda").locations[:, 0]
    return [
        (f"({number(left)} {signed(right)}) ÷ 2", number(_crossing(scene))),
        ("Its error on new rows", percent(_true_error(scene, "lda"))),
        ("The Bayes rule’s", percent(_true_error(scene, "bayes"))),
    ]


def _true_error(scene: Scene, key: str) -> float:
    return error(section(scene, "bayes"), cut_at(_crossing(scene, key)))


def _excess(scene: Scene) -> float:
    return 100 * (_true_error(scene, "lda") - _true_error(scene, "bayes"))


def _finding(scene: StepScene) -> str:
    if scene.knobs["cutoff"] == _STOPS[np.argmin(abs(_STOPS - _crossing(scene)))]:
        return f"The curves cross here. No rule errs less than {percent(_least_error(scene))}."
    return ""


def _best_where_they_cross(look: Look) -> bool:
    curves = section(look(), "lda")
    errors = [error(curves, cut_at(stop)) for stop in _STOPS]
    return abs(_STOPS[np.argmin(errors)] - curves.best().cutoffs[0]) < 0.03


def _areas_are_the_errors(look: Look) -> bool:
    scene = look()
    X, codes = scene.trial.held_out
    return abs(np.mean((X[:, 0] > scene.knobs["cutoff"]) != codes) - _dragged_error(scene)) < 0.02


def _cuts_at_its_crossing(look: Look) -> bool:
    scene = look()
    means = [read.across(scene, k).mean() for k in (A, B)]
    return bool(np.allclose(section(scene, "lda").best().cutoffs, np.mean(means)))


LESSON = Lesson(
    "one-dimension",
    "One dimension",
    (
        Step(
            "cut-off",
            "Where would you cut?",
            "Two classes, one measurement. Each curve is a class’s prior times its density, so "
            "the shaded areas are the errors. Drag the cut-off to shrink them. They are smallest "
            "where the curves cross, and cutting there is the Bayes rule.",
            _KNOWN,
            ("cutoff",),
            Formula(
                "error = the two shaded areas",
                _areas,
                r"$\text{Err} = \pi_A \int_c^\infty f_A + \pi_B \int_{-\infty}^c f_B$",
            ),
            (
                Claim("the shaded areas are the errors", _areas_are_the_errors),
                Claim("smallest where the curves cross", _best_where_they_cross),
            ),
            editable=False,
            panels=False,
            knobs=(_CUTOFF,),
            chart=_dragged_chart,
            finding=_finding,
        ),
        Step(
            "priors",
            "The common class gains",
            "Now four rows in five are As, so A’s curve is taller and the crossing moves towards "
            "B. Drag the cut-off from the midpoint to the crossing. The error falls, but the rare "
            "class pays for it: twice as many Bs are missed.",
            replace(_KNOWN, priors="chosen", chosen_priors=(0.8, 0.2)),
            ("cutoff", "prior:0"),
            Formula(
                "best cut-off = midpoint + variance × log(prior ratio) ÷ gap between the means",
                _shifted,
                r"$c = \dfrac{\mu_A + \mu_B}{2} + \dfrac{\sigma^2 \log(\pi_A / \pi_B)}"
                r"{\mu_B - \mu_A}$",
            ),
            (
                Claim("the crossing moves towards B", lambda look: _crossing(look()) > 0.5),
                Claim(
                    "The error falls",
                    lambda look: _dragged_error(look(cutoff=0.55)) < _dragged_error(look()) - 0.02,
                ),
                Claim(
                    "twice as many Bs are missed",
                    lambda look: round(_missed(look(cutoff=0.55)) / _missed(look())) == 2,
                ),
            ),
            editable=False,
            panels=False,
            knobs=(_CUTOFF._replace(start=0.0),),
            chart=_dragged_chart,
            finding=_finding,
        ),
        Step(
            "estimate",
            "LDA estimates the curves",
            "In practice the curves are unknown. LDA fits a mean to each class and one variance "
            "to both, then cuts where its own curves cross. Press New sample: with twenty rows a "
            "class the cut-off wanders, yet errs within two points of the best. With 500 it "
            "hardly moves.",
            _FITTED,
            ("size:all",),
            Formula(
                "with equal priors, cut-off = (A’s mean + B’s mean) ÷ 2",
                _plugged_in,
                r"$\hat\delta_k(x) = x \dfrac{\hat\mu_k}{\hat\sigma^2} - "
                r"\dfrac{\hat\mu_k^2}{2 \hat\sigma^2} + \log \hat\pi_k$"
                "\n"
                r"$\hat\delta_A = \hat\delta_B$ at $c = (\hat\mu_A + \hat\mu_B) / 2$",
            ),
            (
                Claim("cuts where its own curves cross", _cuts_at_its_crossing),
                Claim("within two points of the best", lambda look: 0 < _excess(look()) < 2),
                Claim(
                    "With 500 it hardly moves",
                    lambda look: abs(_crossing(look(size_all=500))) < 0.1,
                ),
            ),
            editable=False,
            panels=False,
            chart=_fitted_chart,
        ),
    ),
)
