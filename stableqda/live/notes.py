"""Sentences for whatever in a scene would otherwise look like a fault."""

from itertools import combinations

import numpy as np

from stableqda.live.names import shortened
from stableqda.live.palette import MODEL_NAMES, model_title
from stableqda.live.scene import Outcome, Scene

_SAME = 0.998  # the share of the frame on which two boundaries cannot be told apart
_MOST_NAMED = 4


def explain(scene: Scene) -> list[str]:
    notes = (_fallbacks, _missing_regions, _coincidences, _disagreement)
    return [sentence for about in notes for sentence in about(scene)]


def _fallbacks(scene: Scene) -> list[str]:
    return [
        f"{name}: {model.fallbacks[0]}" for name, model in scene.models.items() if model.fallbacks
    ]


def _missing_regions(scene: Scene) -> list[str]:
    by_cause: dict[tuple[str, str], list[str]] = {}
    for key, outcome in scene.shown.items():
        seen = np.bincount(outcome.map.winners(), minlength=len(scene.trial.names))
        absent = np.flatnonzero(seen == 0)
        if absent.size:
            names = ", ".join(shortened(scene.trial.names[k]) for k in absent[:_MOST_NAMED])
            more = f" and {absent.size - _MOST_NAMED} more" if absent.size > _MOST_NAMED else ""
            who = f"Class {names} has" if absent.size == 1 else f"Classes {names}{more} have"
            cause = _why_absent(outcome, absent[0]) if absent.size == 1 else _OUTSCORED
            by_cause.setdefault((who, cause), []).append(MODEL_NAMES[key])
    return [
        f"{who} no region in view under {' or '.join(models)}: {cause}."
        for (who, cause), models in by_cause.items()
    ]


_OUTSCORED = "other classes score higher all over the frame"


def _why_absent(outcome: Outcome, k: int) -> str:
    model = outcome.fit.model
    if not outcome.is_plain:
        return _OUTSCORED
    centre = model.locations[k : k + 1]
    winner = model.predict(centre)[0]
    if winner == k:
        return "it wins only outside the frame, or in a patch too small to draw"
    prior, volume, _ = model.terms(centre)
    if prior[winner] - prior[k] > max(volume[winner] - volume[k], 0):
        bounded = "" if model.laws[k].is_gaussian else ", as heavy tails cap the likelihood ratio"
        return f"even at its centre it cannot make up for its smaller prior{bounded}"
    if volume[winner] > volume[k]:
        return "its fitted scatter is so wide that a tighter class wins even at its centre"
    return _OUTSCORED


def _coincidences(scene: Scene) -> list[str]:
    notes, explained = [], set()
    for (a, first), (b, second) in combinations(scene.shown.items(), 2):
        winners = first.map.winners()
        same = np.mean(winners == second.map.winners()) >= _SAME and np.ptp(winners) > 0
        if same and b not in explained:
            explained.add(b)
            cause = _why_same(first, second)
            notes.append(f"{MODEL_NAMES[a]} and {MODEL_NAMES[b]} coincide: {cause}.")
    return notes


def _why_same(first: Outcome, second: Outcome) -> str:
    a, b = first.fit.model, second.fit.model
    if not (first.is_plain and second.is_plain) or "diagonal" in (a.spec.scatter, b.spec.scatter):
        return "they are different models, which happen to agree on these rows"
    if a.laws[0].is_gaussian != b.laws[0].is_gaussian:
        constants = np.log(b.priors) - b.log_determinants / 2
        if np.ptp(constants) < 0.1:
            return "with equal priors and volumes, every likelihood picks the nearest class"
        return "here the two likelihoods rank the classes alike"
    if b.spec.likelihood == "exact":
        return "at a tail index of 2 the stable law is the Gaussian"
    if (a.spec.pooling, a.spec.shrinkage) == (b.spec.pooling, b.spec.shrinkage) and a.spec.pooling:
        return "full pooling gives all classes one scatter"
    if a.spec.pooling == b.spec.pooling == 0:
        return "both are Gaussian with no pooling"
    return "their fitted scatters are nearly the same"


def _disagreement(scene: Scene) -> list[str]:
    against = scene.settings.against
    if against == "none":
        return []
    if against not in scene.outcomes:
        return [f"Nothing is hatched. {scene.failures.get(against, 'A table has no Bayes rule.')}"]
    reference = scene.outcomes[against].fit.predicted
    shares = [
        f"{MODEL_NAMES[key]} {np.mean(outcome.fit.predicted != reference):.1%}"
        for key, outcome in scene.shown.items()
        if key != against
    ]
    name = model_title(against)
    return [f"Held-out rows that differ from {name}: {', '.join(shares)}."] if shares else []
