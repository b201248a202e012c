"""Real data: diagnose, compare, conclude."""

from dataclasses import replace

from stableqda.analysis.entries import model_name
from stableqda.core.estimation.rule import RULE_ALPHA_LIMITS
from stableqda.lessons import charts, real
from stableqda.lessons import readings as read
from stableqda.lessons.formulas import number
from stableqda.lessons.step import Claim, Formula, Lesson, Row, Step
from stableqda.live import Scene, Settings

_SCENE = Settings(models=("stable",), estimator="standard")
_PLANE = real.Plane("fAlpha", "fWidth")
_CONTROLS = ("likelihood", f"estimator={','.join(real.ESTIMATORS)}")


def _rule(_scene: Scene) -> list[Row]:
    diagnosis = real.diagnosis()
    return [
        ("Median tail index", number(diagnosis.rule.alpha)),
        (
            f"Limit at determinant ratio {diagnosis.ratio_text}",
            f"{RULE_ALPHA_LIMITS[diagnosis.rule.column]:.1f}",
        ),
        ("So the rule picks", diagnosis.rule.estimator),
    ]


def _errors(scene: Scene) -> list[Row]:
    return [
        ("This model, on the two columns drawn", f"{1 - read.accuracy(scene, 'stable'):.1%}"),
        ("This model, on all ten", f"{real.error(model_name(*read.choice(scene))):.1%}"),
        ("QDA, on all ten", f"{real.error('QDA'):.1%}"),
    ]


def _behind(scene: Scene) -> list[Row]:
    verdict, name = real.findings().verdict, model_name(*read.choice(scene))
    value, low, high = (number(100 * each, 1) for each in verdict.gaps["error"][name])
    return [
        (f"{real.error(name):.2%} − {real.error(verdict.best):.2%}", value),
        ("95% interval", f"{low} to {high}"),
        ("So this model is", verdict.standing(name)),
    ]


def _standing(name: str) -> str:
    return real.findings().verdict.standing(name)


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
            Formula("the rule: robust if the tail index is below a limit, else standard", _rule),
            (
                Claim("Most features look Gaussian", lambda _: real.diagnosis().rule.alpha > 1.8),
                Claim(
                    "a few are heavy, above all for hadrons",
                    lambda _: (
                        (real.diagnosis().tails["tail_index"] < 1.5).groupby(level=0).sum().idxmax()
                        == "hadron"
                    ),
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
            Formula("error = rows wrong ÷ held-out rows", _errors),
            (
                Claim("twelve models", lambda _: len(real.findings().comparison.results) == 12),
                Claim(
                    "beats QDA here",
                    lambda _: real.error("Stable-QDA (standard)") < real.error("QDA") - 0.01,
                ),
                Claim(
                    "against the rule’s advice",
                    lambda _: real.findings().verdict.rule_agrees is False,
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
            Formula("points behind = this model’s error − the lowest error", _behind),
            (
                Claim("a group of leaders", lambda _: real.findings().verdict.tied),
                Claim(
                    "QDA and logistic regression are clearly behind",
                    lambda _: {_standing(name) for name in real.BASELINES} == {"behind"},
                ),
            ),
            reach=None,
            plane=_PLANE,
            chart=charts.comparison,
            finding=lambda _: real.findings().verdict.headline,
        ),
    ),
)
