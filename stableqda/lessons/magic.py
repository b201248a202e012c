"""What the Your data page finds on the MAGIC telescope data, as the lessons read it."""

from typing import NamedTuple

from stableqda.lessons.results import result
from stableqda.live import Scene

DATA_SET = "magic"
MEASURE = "roc_auc"  # its makers say that accuracy is not meaningful for it
ESTIMATORS = ("standard", "robust", "robust-scaled")
BASELINES = ("LDA", "QDA", "Logistic regression")


class TailFindings(NamedTuple):
    features: list[str]
    tails: dict[str, dict[str, list[float]]]  # by class, then measure: a value for each feature
    median_index: float
    ratio: str
    rule_column: int
    rule_estimator: str


class Ranking(NamedTuple):
    """Each mapping goes by the model's name, the best first."""

    areas: dict[str, float]  # under the ROC curve
    gaps: dict[str, list[float]]  # to the best, and the ends of its interval
    standings: dict[str, str]
    names: dict[str, str]  # by likelihood and estimator
    rule_agrees: bool | None
    tied: list[str]
    headline: str

    def chosen(self, scene: Scene) -> str:
        """The name of the model that the controls choose."""
        return self.names[f"{scene.settings.likelihood} {scene.settings.estimator}"]


def diagnosis() -> TailFindings:
    return TailFindings(**result("magic-diagnosis"))


def ranking() -> Ranking:
    return Ranking(**result("magic-comparison"))
