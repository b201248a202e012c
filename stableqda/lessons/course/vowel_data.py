"""The vowel data, for Fisher's lesson: on its discriminant axes, and from QDA to LDA."""

import numpy as np

from stableqda.lessons import knobs, vowels
from stableqda.lessons.formulas import percent
from stableqda.lessons.results import Plane
from stableqda.lessons.step import Claim, Formula, Look, Row, Step, StepScene
from stableqda.live import Settings
from stableqda.live.charts import Axis, Chart, Curve, Handle, Label, Plot, Points
from stableqda.live.charts.parts import Mark

_VOWELS = Plane(vowels.DATA_SET, "x1", "x2")
_PAIRS = {f"{i} {j}": f"{i} and {j}" for i, j in ((1, 2), (1, 3), (3, 4), (9, 10))}


def _chosen_axes(scene: StepScene) -> list[int]:
    return [int(each) - 1 for each in scene.knobs["axes"].split()]


def _vowel_chart(scene: StepScene) -> Chart:
    rows, pair = vowels.projected("train"), _chosen_axes(scene)
    clouds = [rows.X[own][:, pair] for own in rows.class_rows()]
    marks: list[Mark] = [
        Points(each[:, 0], each[:, 1], "", k, 4.5, 0.5) for k, each in enumerate(clouds)
    ]
    for name, cloud in zip(rows.classes, clouds, strict=True):
        x, y = cloud.mean(axis=0)
        marks.append(Label(x, y, str(name), bold=True))
    across, up = (Axis(f"Discriminant axis {axis + 1}") for axis in pair)
    plot = Plot(marks, across, up)
    return Chart(f"{len(rows)} spoken vowels, each named at its centre", [plot])


def _shares(scene: StepScene) -> list[Row]:
    shares, (_, errors) = vowels.axes().shares, vowels.errors_by_axes()
    return [
        *((f"Axis {axis + 1}", percent(shares[axis])) for axis in _chosen_axes(scene)),
        ("LDA’s test error on axes 1 and 2", percent(errors[1])),
        ("On all ten", percent(errors[-1])),
    ]


def _pooling_chart(scene: StepScene) -> Chart:
    stops, (train, test) = vowels.POOLINGS, vowels.errors_by_pooling()
    marks: list[Mark] = [
        Curve(stops, test, "Test: new speakers", width=3),
        Curve(stops, train, "Training", "grey", "dash"),
        Label(-0.03, test[0] + 0.05, f"QDA, {test[0]:.1%}", anchor="start", bold=True),
        Label(1.03, test[-1] + 0.05, f"LDA, {test[-1]:.1%}", anchor="end", bold=True),
        Handle("vowel_pooling", scene.knobs["vowel_pooling"], stops, stops, test),
    ]
    plot = Plot(marks, Axis("Pooling", (-0.05, 1.05)), Axis("Error", (0, 0.65), percent=True))
    return Chart("The vowel data, from QDA to LDA", [plot])


def _pooling_rows(scene: StepScene) -> list[Row]:
    pooling, (train, test) = scene.knobs["vowel_pooling"], vowels.errors_by_pooling()
    here, lowest = np.argmin(abs(vowels.POOLINGS - pooling)), test.argmin()
    return [
        (f"Training error at {pooling:g}", percent(train[here])),
        (f"Test error at {pooling:g}", percent(test[here])),
        (f"Lowest test error, at {vowels.POOLINGS[lowest]:g}", percent(test[lowest])),
    ]


def _a_little_pooling_wins(_look: Look) -> bool:
    _, test = vowels.errors_by_pooling()
    return vowels.POOLINGS[test.argmin()] < 0.2 and test.min() < min(test[0], test[-1]) - 0.05


STEPS = (
    Step(
        "vowel-axes",
        "Ten features in one picture",
        "Eleven vowels, ten features each. Fisher’s direction and the next best after it are "
        "the first discriminant axes, and they hold nine tenths of the separation. Choose "
        "axes 9 and 10: the centres fall together. On new speakers, two axes beat all ten.",
        Settings(models=("lda",)),
        ("axes",),
        Formula(
            "an axis’s share = the centres’ variance along it ÷ the total",
            _shares,
            r"$B a_l = d_l W a_l$" "\n" r"$\text{share}_l = d_l / \sum_j d_j$",
        ),
        (
            Claim("Eleven vowels", lambda _: len(vowels.rows("train").classes) == 11),
            Claim(
                "nine tenths of the separation",
                lambda _: round(vowels.axes().shares[:2].sum(), 1) == 0.9,
            ),
            Claim("the centres fall together", lambda _: vowels.axes().shares[8:].sum() < 1e-3),
            Claim(
                "two axes beat all ten",
                lambda _: vowels.errors_by_axes()[1, 1] < vowels.errors_by_axes()[1, -1] - 0.03,
            ),
        ),
        reach=None,
        panels=False,
        plane=_VOWELS,
        knobs=(knobs.buttons("axes", "Discriminant axes", _PAIRS, "1 2"),),
        chart=_vowel_chart,
    ),
    Step(
        "vowel-pooling",
        "From QDA to LDA",
        "QDA fits its training speakers almost perfectly, then gets half of the new speakers’ "
        "vowels wrong. LDA is worse on both. Drag the pooling: a little of it beats either "
        "end. We found that lowest point on the test rows, so it flatters the model.",
        Settings(models=("lda",)),
        ("vowel_pooling",),
        Formula(
            "scatter = (1 − pooling) × own + pooling × shared",
            _pooling_rows,
            r"$\hat\Sigma_k(\lambda) = (1 - \lambda) \hat\Sigma_k + \lambda \hat\Sigma$",
        ),
        (
            Claim("almost perfectly", lambda _: vowels.errors_by_pooling()[0, 0] < 0.02),
            Claim(
                "gets half of the new speakers’ vowels wrong",
                lambda _: round(vowels.errors_by_pooling()[1, 0], 1) == 0.5,
            ),
            Claim(
                "LDA is worse on both",
                lambda _: all(vowels.errors_by_pooling()[:, -1] > vowels.errors_by_pooling()[:, 0]),
            ),
            Claim("a little of it beats either end", _a_little_pooling_wins),
        ),
        reach=None,
        panels=False,
        plane=_VOWELS,
        knobs=(knobs.slider("vowel_pooling", "Pooling", 0, 1, 0.05, 0.0),),
        chart=_pooling_chart,
    ),
)
