"""Likelihood or estimator? The two crossed, over twenty samples."""

from dataclasses import replace

import numpy as np

from stableqda.lessons import charts
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import number
from stableqda.lessons.step import Claim, Formula, Lesson, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.plane.shapes import ClassShape

_SCENE = Settings(
    tail=1.4,
    classes=(ClassShape(300, -1.2, 0, 0.6, 1.5, 60), ClassShape(300, 1.5, 0, 1.3, 1.5, -30)),
    models=("stable",),
    likelihood="gaussian",
    estimator="sample",
    tail_source="data",
)
_CONTROLS = ("likelihood", f"estimator={','.join(charts.CROSSED_ESTIMATORS)}", "tail")
_FIXES = {
    "Likelihood": ("surrogate", "sample"),
    "Estimator": ("gaussian", "robust-scaled"),
    "Both": ("surrogate", "robust-scaled"),
}


def _errors(scene: Scene, likelihood: str = "gaussian", estimator: str = "sample") -> np.ndarray:
    spec = replace(scene.outcomes["stable"].recipe.spec, likelihood=likelihood, estimator=estimator)
    return 100 * read.refits(scene).errors(spec)


def _gain(scene: Scene, fix: str) -> float:
    return float(_errors(scene).mean() - _errors(scene, *_FIXES[fix]).mean())


def _gains(scene: Scene) -> list[Row]:
    before, rows = round(_errors(scene).mean(), 1), []
    for fix, choice in _FIXES.items():
        after = round(_errors(scene, *choice).mean(), 1)
        rows.append((f"{fix}: {before:.1f}% − {after:.1f}%", number(before - after, 1)))
    return [*rows, ("Mean error of your choice", f"{read.mean_error(scene, 'stable'):.1f}%")]


def _spreads(scene: Scene) -> list[Row]:
    choices = {"Gaussian, sample": (), "Stable, robust": _FIXES["Both"]}
    errors = {name: _errors(scene, *choice).round(1) for name, choice in choices.items()}
    return [
        (f"{name}: {each.max():.1f}% − {each.min():.1f}%", number(np.ptp(each), 1))
        for name, each in errors.items()
    ]


_GAINS = Formula(
    "gain = mean error before − after the fix",
    _gains,
    r"$\overline{\text{Err}}_{\text{before}} - \overline{\text{Err}}_{\text{after}}$",
)

LESSON = Lesson(
    "likelihood-or-estimator",
    "Likelihood or estimator?",
    (
        Step(
            "crossed",
            "Two faults, two fixes",
            "With a Gaussian likelihood and the sample covariance, this Stable-QDA is plain QDA. "
            "Fix one, then the other, then both. The poster says that the likelihood matters "
            "more. Here the estimator alone gains more than the likelihood alone, and both "
            "together gain most.",
            _SCENE,
            _CONTROLS[:2],
            _GAINS,
            (
                Claim(
                    "this Stable-QDA is plain QDA",
                    lambda look: read.agreement(look(against="qda"), "stable", "qda") == 1,
                ),
                Claim(
                    "the estimator alone gains more than the likelihood alone",
                    lambda look: _gain(look(), "Estimator") > _gain(look(), "Likelihood"),
                ),
                Claim(
                    "both together gain most",
                    lambda look: _gain(look(), "Both") > _gain(look(), "Estimator"),
                ),
            ),
            slow=True,
            chart=charts.crossed,
        ),
        Step(
            "spread",
            "One sample proves little",
            "Press New sample a few times. With the sample covariance the boundary leaps about "
            "and the dots spread over many points, so a single run could support almost any "
            "story. The robust fits stay close together. Slide the tail index to 2, and neither "
            "fix gains anything.",
            _SCENE,
            _CONTROLS,
            Formula(
                "spread = worst error − best error of the 20",
                _spreads,
                r"$\max_b \text{Err}_b - \min_b \text{Err}_b$",
            ),
            (
                Claim("the dots spread over many points", lambda look: np.ptp(_errors(look())) > 8),
                Claim(
                    "The robust fits stay close together",
                    lambda look: np.ptp(_errors(look(), *_FIXES["Both"])) < 2,
                ),
                Claim(
                    "neither fix gains anything",
                    lambda look: max(_gain(look(tail=2), fix) for fix in _FIXES) < 0.2,
                ),
            ),
            slow=True,
            chart=charts.crossed,
        ),
    ),
)
