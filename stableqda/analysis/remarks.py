"""What a model that chooses for itself chose, in a sentence."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from stableqda.analysis.entries import Entry
from stableqda.core.spec import Spec

MEMBERS_NAMED = 3


def remark_on(entry: Entry, fitted: Sequence[Any]) -> str:
    """`fitted` has the entry's model in each fold."""
    if entry.model == "recommended":
        weights: Counter[str] = Counter()
        for blend in fitted:
            weights.update(dict(zip(blend.names, blend.weights, strict=True)))
        heaviest = "; ".join(name for name, _ in weights.most_common(MEMBERS_NAMED))
        return " ".join([f"A blend, led by: {heaviest}.", *_first_fallback(fitted)])
    if not isinstance(entry.model, Spec):
        return ""
    sentences = []
    estimator, folds = Counter(model.spec.estimator for model in fitted).most_common(1)[0]
    if estimator != entry.model.estimator:
        sentences.append(f"Chose {estimator} in {folds} of {len(fitted)} folds.")
    return " ".join([*sentences, *_first_fallback(fitted)])


def _first_fallback(fitted: Sequence[Any]) -> tuple[str, ...]:
    return next((model.fallbacks for model in fitted if model.fallbacks), ())
