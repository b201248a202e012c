"""Why stable laws: the two limit theorems, and a variance that never settles."""

from dataclasses import replace

import numpy as np

from stableqda.lessons import charts
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import number, percent
from stableqda.lessons.readings import A, B
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step
from stableqda.live import Scene, Settings
from stableqda.live.plane import sums
from stableqda.live.plane.shapes import ClassShape

_SCENE = Settings(
    tail=1.3,
    classes=(ClassShape(2000, -3.5, -3.5), ClassShape(2000, 3.5, 3.5)),
    models=("qda",),
    fill="none",
    bayes=False,
)
_REACH = (11, 11)


def _flat_share(scene: Scene) -> float:
    return float(np.mean(abs(sums.flat_sums(charts.TERMS, scene.settings.seed)) > 2))


def _heavy_share(scene: Scene) -> float:
    return float(np.mean(abs(charts.heavy_totals(scene.settings.tail, scene.settings.seed)) > 5))


def _flat_rows(scene: Scene) -> list[Row]:
    return [
        ("Sums beyond ±2", percent(_flat_share(scene))),
        ("The Gaussian expects", percent(sums.share_beyond(2, 2))),
    ]


def _heavy_rows(scene: Scene) -> list[Row]:
    alpha = scene.settings.tail
    return [
        ("Sums beyond ±5", percent(_heavy_share(scene))),
        (f"The stable law of index {alpha:g} expects", percent(sums.share_beyond(alpha, 5))),
        ("The Gaussian expects", percent(sums.share_beyond(2, 5))),
    ]


def _variance_rows(scene: Scene) -> list[Row]:
    rows: list[Row] = []
    for k, name in enumerate(scene.trial.names):
        x = read.across(scene, k)
        rows += [(f"{name}’s variance across", number(x.var(), 1))]
        rows += [("of which one row supplies", f"{sums.largest_share(x):.0%}")]
    return rows


def _largest(scene: Scene) -> float:
    return max(sums.largest_share(read.across(scene, k)) for k in (A, B))


def _one_term_outweighs(look: Look) -> bool:
    """In at least one sum in twenty."""
    settings = look().settings
    sizes = abs(sums.heavy_sums(1, settings.tail, settings.seed)[: 600 * charts.TERMS])
    terms = sizes.reshape(-1, charts.TERMS)
    return bool(np.mean(2 * terms.max(axis=1) > terms.sum(axis=1)) > 0.05)


def _quartiles_settle(look: Look) -> bool:
    early, late = sums.running_robust_variance(read.across(look(), A), np.array([1000, 2000]))
    return abs(early / late - 1) < 0.15


LESSON = Lesson(
    "stable-laws",
    "Why stable laws",
    (
        Step(
            "light-sums",
            "Why the Gaussian is everywhere",
            "One term here is flat, nothing like a bell. Add up thirty such terms, and the sums "
            "are Gaussian all the same. This is the central limit theorem, and it needs each term "
            "to have a finite variance. Classes made that way look like these tidy clouds.",
            replace(_SCENE, tail=2),
            (),
            Formula(
                f"sum of {charts.TERMS} terms ÷ √{charts.TERMS} ≈ Gaussian",
                _flat_rows,
                r"$(X_1 + \dots + X_n) / \sqrt{n} \to N(0, 1)$",
            ),
            (
                Claim(
                    "One term here is flat",
                    lambda look: (
                        np.ptp(sums.histogram(sums.flat_sums(1, look().settings.seed), 1.7, 6)[1])
                        < 0.03
                    ),
                ),
                Claim(
                    "the sums are Gaussian",
                    lambda look: abs(_flat_share(look()) - sums.share_beyond(2, 2)) < 0.006,
                ),
            ),
            reach=_REACH,
            editable=False,
            plain=True,
            chart=charts.flat_sums,
        ),
        Step(
            "heavy-sums",
            "Heavy terms give stable sums",
            "Now the terms have heavy tails, and one of them can outweigh all the rest. Their "
            "sums approach a stable law, with far more extreme values than the Gaussian allows. "
            "Lower the tail index to fatten the tails. Near 2, the sums need many more terms to "
            "reach their limit.",
            _SCENE,
            ("tail",),
            Formula(
                "far out, the chance beyond ±t falls as a power of t",
                _heavy_rows,
                r"$\Pr(|X| > t) \sim c \, t^{-\alpha}$",
            ),
            (
                Claim("one of them can outweigh all the rest", _one_term_outweighs),
                Claim(
                    "approach a stable law",
                    lambda look: 0.75 < _heavy_share(look()) / sums.share_beyond(1.3, 5) < 1.33,
                ),
                Claim(
                    "Near 2, the sums need many more terms",
                    lambda look: _heavy_share(look(tail=1.9)) / sums.share_beyond(1.9, 5) > 3,
                ),
                Claim(
                    "fatten the tails",
                    lambda look: _heavy_share(look(tail=1)) > _heavy_share(look()),
                ),
            ),
            reach=_REACH,
            editable=False,
            plain=True,
            chart=charts.heavy_sums,
        ),
        Step(
            "variance",
            "A variance that never settles",
            "Below a tail index of 2 the variance is infinite. The sample variance jumps whenever "
            "a far row arrives, and one row in 2,000 can supply much of it, while a spread taken "
            "from the quartiles settles. Press New sample a few times, then slide to 2, where "
            "both settle.",
            _SCENE,
            ("tail",),
            Formula(
                "variance = mean of (x − mean)²",
                _variance_rows,
                r"$\hat\sigma^2 = \frac1n \sum_i (x_i - \hat\mu)^2$",
            ),
            (
                Claim(
                    "one row in 2,000 can supply much of it", lambda look: _largest(look()) > 0.15
                ),
                Claim("a spread taken from the quartiles settles", _quartiles_settle),
                Claim(
                    "where both settle",
                    lambda look: abs(read.across(look(tail=2), A).var() - 1) < 0.12,
                ),
            ),
            reach=_REACH,
            editable=False,
            plain=True,
            chart=charts.running_variance,
        ),
    ),
)
