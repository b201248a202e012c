"""Real data: diagnose, compare, conclude."""

from dataclasses import replace

from stableqda.core.estimation.rule import RULE_ALPHA_LIMITS
from stableqda.lessons import charts, magic
from stableqda.lessons.formulas import number
from stableqda.lessons.results import Plane
from stableqda.lessons.step import Claim, Formula, Lesson, Look, Row, Step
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


def _areas(scene: Scene) -> list[Row]:
    ranking = magic.ranking()
    return [
        ("This model, on all ten features", number(ranking.areas[ranking.chosen(scene)], 3)),
        ("QDA, on all ten", number(ranking.areas["QDA"], 3)),
    ]


def _behind(scene: Scene) -> list[Row]:
    ranking = magic.ranking()
    name = ranking.chosen(scene)
    value, high, low = (number(-each, 4) for each in ranking.gaps[name])
    return [
        (f"{max(ranking.areas.values()):.4f} − {ranking.areas[name]:.4f}", value),
        ("95% interval", f"{low} to {high}"),
        ("So this model is", ranking.standings[name]),
    ]


def _lead(name: str, other: str) -> float:
    return magic.ranking().areas[name] - magic.ranking().areas[other]


def _bars_tell_the_standing(_look: Look) -> bool:
    ranking = magic.ranking()
    return all(
        (low <= 0 <= high) == (ranking.standings[name] != "behind")
        for name, (_, low, high) in ranking.gaps.items()
    )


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
                Claim("by ten features", lambda _: len(magic.diagnosis().features) == 10),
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
            "A diagnosis is a hint; cross-validation is a measurement. The telescope’s makers "
            "judge by ROC curves, so the chart ranks twelve models by that area, on all ten "
            "features. The stable likelihood beats QDA here. Switch to a robust estimator, "
            "against the rule’s advice, and it gains a little more.",
            _SCENE,
            _CONTROLS,
            magic.area_formula(_areas),
            (
                Claim("twelve models", lambda _: len(magic.ranking().areas) == 12),
                Claim("beats QDA here", lambda _: _lead("Stable-QDA (standard)", "QDA") > 0.01),
                Claim(
                    "it gains a little more",
                    lambda _: 0 < _lead("Stable-QDA (robust)", "Stable-QDA (standard)") < 0.01,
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
            "of leaders among these twelve, and that QDA and logistic regression are clearly "
            "behind. Another table may rank them the other way: the Your data page runs this "
            "study on yours.",
            replace(_SCENE, estimator="robust"),
            _CONTROLS,
            Formula(
                "behind by = the highest area − this model’s",
                _behind,
                r"$\max_m \text{AUC}_m - \text{AUC}$",
            ),
            (
                Claim("whose bar crosses the line is within chance", _bars_tell_the_standing),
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
