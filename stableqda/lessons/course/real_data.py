"""Real data: diagnose, compare, conclude."""

from dataclasses import replace

from stableqda.core.estimation.rule import RULE_ALPHA_LIMITS
from stableqda.lessons import charts, magic
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import number
from stableqda.lessons.results import Plane
from stableqda.lessons.step import Claim, Formula, Lesson, Row, Step
from stableqda.live import Scene, Settings

_SCENE = Settings(models=("stable",), estimator="standard")
_PLANE = Plane(magic.DATA_SET, "fAlpha", "fWidth")
_CONTROLS = ("likelihood", f"estimator={','.join(magic.ESTIMATORS)}")


def _rule(_scene: Scene) -> list[Row]:
    diagnosis = magic.diagnosis()
    return [
        ("Median tail index", number(diagnosis.median_index)),
        (
            f"Limit at determinant ratio {diagnosis.ratio}",
            f"{RULE_ALPHA_LIMITS[diagnosis.rule_column]:.1f}",
        ),
        ("So the rule picks", diagnosis.rule_estimator),
    ]


def _errors(scene: Scene) -> list[Row]:
    ranking = magic.ranking()
    return [
        ("This model, on the two columns drawn", f"{1 - read.accuracy(scene, 'stable'):.1%}"),
        ("This model, on all ten", f"{ranking.errors[ranking.chosen(scene)]:.1%}"),
        ("QDA, on all ten", f"{ranking.errors['QDA']:.1%}"),
    ]


def _behind(scene: Scene) -> list[Row]:
    ranking = magic.ranking()
    name = ranking.chosen(scene)
    value, low, high = (number(100 * each, 1) for each in ranking.gaps[name])
    return [
        (f"{ranking.errors[name]:.2%} − {min(ranking.errors.values()):.2%}", value),
        ("95% interval", f"{low} to {high}"),
        ("So this model is", ranking.standings[name]),
    ]


def _heaviest_class() -> str:
    tails = magic.diagnosis().tails
    return max(tails, key=lambda name: sum(index < 1.5 for index in tails[name]["tail_index"]))


LESSON = Lesson(
    "real-data",
    "Real data",
    (
        Step(
            "diagnose",
            "Diagnose",
            "The MAGIC telescope must tell simulated gamma rays from hadrons by ten features, two "
            "of which are drawn here. Look at the tails before choosing a model. Most features "
            "look Gaussian by their tail index, but a few are heavy, above all for hadrons. The "
            "poster’s rule sees only the median.",
            replace(_SCENE, fill="none"),
            (),
            Formula(
                "the rule: robust if the tail index is below a limit, else standard",
                _rule,
                r"robust if $\hat\alpha < \alpha_{\text{limit}}$, else standard",
            ),
            (
                Claim(
                    "Most features look Gaussian", lambda _: magic.diagnosis().median_index > 1.8
                ),
                Claim(
                    "a few are heavy, above all for hadrons",
                    lambda _: _heaviest_class() == "hadron",
                ),
            ),
            reach=None,
            plain=True,
            plane=_PLANE,
            chart=charts.tail_indices,
        ),
        Step(
            "compare",
            "Compare",
            "A diagnosis is a hint; cross-validation is a measurement. The chart scores twelve "
            "models on all ten features, while the panel refits your choice on two. The stable "
            "likelihood beats QDA here. Switch to a robust estimator, against the rule’s advice, "
            "and on ten features it gains again.",
            _SCENE,
            _CONTROLS,
            Formula(
                "error = rows wrong ÷ held-out rows",
                _errors,
                r"$\text{Err} = \frac{1}{n} \sum_i I(y_i \ne \hat y_i)$",
            ),
            (
                Claim("twelve models", lambda _: len(magic.ranking().errors) == 12),
                Claim(
                    "beats QDA here",
                    lambda _: (
                        magic.ranking().errors["Stable-QDA (standard)"]
                        < magic.ranking().errors["QDA"] - 0.01
                    ),
                ),
                Claim(
                    "against the rule’s advice",
                    lambda _: magic.ranking().rule_agrees is False,
                ),
            ),
            reach=None,
            plane=_PLANE,
            chart=charts.comparison,
        ),
        Step(
            "conclude",
            "Conclude",
            "A model whose bar crosses the line is within chance of the best. So report a group "
            "of leaders, and that QDA and logistic regression are clearly behind on this data "
            "set. Another table may rank them the other way: the Your data page runs this study "
            "on yours.",
            replace(_SCENE, estimator="robust"),
            _CONTROLS,
            Formula(
                "points behind = this model’s error − the lowest error",
                _behind,
                r"$\text{Err} - \min_m \text{Err}_m$",
            ),
            (
                Claim("a group of leaders", lambda _: magic.ranking().tied),
                Claim(
                    "QDA and logistic regression are clearly behind",
                    lambda _: (
                        {magic.ranking().standings[name] for name in magic.BASELINES} == {"behind"}
                    ),
                ),
            ),
            reach=None,
            plane=_PLANE,
            chart=charts.comparison,
            finding=lambda _: magic.ranking().headline,
        ),
    ),
)
