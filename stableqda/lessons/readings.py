"""Numbers read off a scene, for formulas, claims and goals alike."""

from functools import lru_cache

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.laws.likelihoods import Likelihood
from stableqda.core.metrics.tails import recall_counts
from stableqda.core.model import Model
from stableqda.core.posteriors import posterior
from stableqda.live import Scene
from stableqda.live.plane.refits import Refits
from stableqda.live.plane.scenario import Scenario

A, B, C = range(3)


def model(scene: Scene, key: str) -> Model:
    return scene.outcomes[key].fit.model


def accuracy(scene: Scene, key: str) -> float:
    return scene.outcomes[key].score.accuracy


def lead(scene: Scene, key: str, other: str) -> float:
    """In points of accuracy, rounded so that a lead exactly on a limit meets it."""
    return round(100 * (accuracy(scene, key) - accuracy(scene, other)), 9)


def gap(scene: Scene, key: str) -> float:
    """Points of accuracy below the Bayes rule."""
    return lead(scene, "bayes", key)


def agreement(scene: Scene, key: str, other: str) -> float:
    first, second = (scene.outcomes[each].fit.predicted for each in (key, other))
    return float(np.mean(first == second))


def found(scene: Scene, key: str, k: int) -> tuple[int, int]:
    """How many of class k's held-out rows the model gets right, and how many there are."""
    codes, predicted = scene.trial.held_out.codes, scene.outcomes[key].fit.predicted
    right, total = recall_counts(codes, predicted, codes == k, len(scene.trial.names))
    return int(right[k]), int(total[k])


def recall(scene: Scene, key: str, k: int) -> float:
    right, total = found(scene, key, k)
    return right / total


def tail_recall(scene: Scene, key: str, k: int) -> float:
    score = scene.outcomes[key].score
    return float(score.tail_correct[k] / score.tail_total[k])


def cross(scene: Scene) -> Floats:
    """The inspected point as one row, or the origin while there is none."""
    return np.array([scene.settings.probe or (0.0, 0.0)])


def chances(scene: Scene, key: str) -> Floats:
    return posterior(model(scene, key).scores(cross(scene)))[0]


def squared_distances(scene: Scene, key: str) -> Floats:
    return model(scene, key).distances(cross(scene))[0]


def scales(scene: Scene, key: str) -> Floats:
    """Each class's fitted scale: the geometric mean of its two axes."""
    return np.linalg.det(model(scene, key).scatters) ** 0.25


def shares_one_scatter(scene: Scene, key: str) -> bool:
    return bool(np.allclose(np.diff(model(scene, key).scatters, axis=0), 0))


def knows_the_truth(scene: Scene, key: str) -> bool:
    fitted, true = model(scene, key), model(scene, "bayes")
    return np.allclose(fitted.locations, true.locations) and np.allclose(
        fitted.scatters, true.scatters
    )


def penalty(law: Likelihood, squared: Floats) -> Floats:
    """How much lower the score is at these squared distances than at the centre."""
    return law.log_g(np.zeros(1)) - law.log_g(squared)


def across(scene: Scene, k: int) -> Floats:
    """The first coordinate of class k's training rows."""
    X, codes = scene.trial.training
    return X[codes == k, 0]


def refits(scene: Scene) -> Refits:
    return _refits(scene.settings.scenario)


def mean_error(scene: Scene, key: str) -> float:
    """Over the refits, in percent."""
    return 100 * refits(scene).mean_error(scene.outcomes[key].recipe.spec)


def swing(scene: Scene, key: str) -> float:
    """The chance that two of the refits give a held-out row different classes, of two."""
    X = scene.trial.held_out.X
    votes = np.mean(
        [m.predict(X) for m in refits(scene).models(scene.outcomes[key].recipe.spec)], 0
    )
    return float(np.mean(2 * votes * (1 - votes)))


# Keyed by generated scenarios alone, so nothing private is shared between visitors.
@lru_cache(maxsize=32)
def _refits(scenario: Scenario) -> Refits:
    return Refits(scenario)
