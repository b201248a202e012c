"""The classifiers under test, and their scores on one generated sample."""

from collections.abc import Mapping

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.known import known_model
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import score_together
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.evidence.generator import held_out_sample, parameters, training_sample
from stableqda.evidence.settings import Settings

GAUSSIAN = "Gaussian QDA"
STANDARD = "Stable-QDA, standard"
ROBUST = "Stable-QDA, robust"
RULE = "Stable-QDA, by the rule"
EXACT = "Exact likelihood"
BAYES = "Bayes rule"

# The poster's own configuration: the surrogate likelihood at a fixed index of 1.5.
POSTER = {
    STANDARD: Spec("surrogate", 1.5, "standard"),
    ROBUST: Spec("surrogate", 1.5, "robust"),
    RULE: Spec("surrogate", 1.5, "rule"),
}
# Like the poster's, the exact model is told nothing about the data: it fits its own index.
METHODS = {GAUSSIAN: Spec(), **POSTER, EXACT: Spec("exact", "fit", "mle")}


def scores_on_sample(
    settings: Settings,
    seed: int,
    fitted: Mapping[str, Spec],
    known: Mapping[str, Spec] | None = None,
    rows: int | None = None,
) -> tuple[dict[str, Floats], Ints]:
    """Each method's scores on the test rows, and those rows' classes.

    The `known` methods get the generator's true parameters; the Bayes rule is always one of them.
    """
    training = TrainingSet(
        LabelledRows.of(*training_sample(settings, seed, rows)),
        standardize=False,
        copies_together=False,
        fall_back=False,
    )
    models = {name: training.fit(spec) for name, spec in fitted.items()}
    truth = parameters(settings)
    for name, spec in {**(known or {}), BAYES: Spec("exact", settings.alpha)}.items():
        models[name] = known_model(*truth, [0.5, 0.5], spec)
    X, codes = held_out_sample(settings, seed)
    return dict(zip(models, score_together(list(models.values()), X), strict=True)), codes


def error_rows(scores: Mapping[str, Floats], codes: Ints, **labels: float) -> list[dict]:
    """One tidy row a method: `labels`, then its error as a percentage."""
    return [
        {**labels, "method": name, "error": 100 * np.mean(each.argmax(axis=1) != codes)}
        for name, each in scores.items()
    ]
