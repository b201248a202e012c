"""What the Your data page finds on the MAGIC telescope data, as the lessons read it."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from stableqda.core.holdout.held_out import FoldModels
from stableqda.core.labelled import LabelledRows
from stableqda.core.metrics.ranking import ranking_curve
from stableqda.core.posteriors import log_odds
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.lessons.results import Plane, result
from stableqda.lessons.step import Formula, Row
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


@lru_cache(maxsize=16)
def roc_area(plane: Plane, spec: Spec) -> float:
    """On a panel's two columns, and on the folds behind the panel's accuracy."""
    trial = plane.trial()
    rows = LabelledRows.of(*trial.training)
    folds = FoldModels.fit(rows, trial.splits, lambda training: TrainingSet(training).fit(spec))
    return ranking_curve(trial.held_out.codes == 1, log_odds(folds.scores(), 1)).roc_auc


def area_formula(rows: Callable[[Scene], list[Row]]) -> Formula:
    rule = "ROC area = chance that a hadron is ranked above a gamma ray"
    return Formula(rule, rows, r"$\text{AUC} = \Pr(\hat p(X_1) > \hat p(X_0))$")
