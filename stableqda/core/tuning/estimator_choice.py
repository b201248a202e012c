"""Choose among estimators by their loss on the training rows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from stableqda.core.arrays import Floats
from stableqda.core.holdout.held_out import HeldOut, Trainer
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import Model, class_priors
from stableqda.core.spec import Spec
from stableqda.core.tuning.criteria import loss
from stableqda.errors import InputError

AUTO_CHOICES = ("sample", "standard", "robust-scaled", "mle", "robust")
AUTO_ROWS = 6000
CLEARLY = 0.95
AMPLE_ROWS_PER_FEATURE = 10


class Judge(Trainer, Protocol):
    """The rows that decide, as `TrainingSet` holds them."""

    fall_back: bool

    def held_out(self) -> HeldOut: ...


def best_estimator(judge: Judge, spec: Spec, choices: tuple[str, ...], p: int) -> str:
    """The one of least loss, cross-validated if the rows are few for their p columns."""
    candidates = [replace(spec, estimator=estimator) for estimator in choices]
    codes, weights = judge.rows.codes, judge.rows.weights_for(class_priors(spec, judge.shares))
    if judge.rows.counts.min() >= AMPLE_ROWS_PER_FEATURE * p:
        scored = _own_scores(judge, candidates)
    else:
        try:
            held_out = judge.held_out()
        except InputError:
            return "standard"
        codes, weights = held_out.codes, weights[held_out.rows]
        scored = held_out.scores(candidates, as_given=True)
    losses, errors = {}, {}
    for each, scores in scored:
        losses[each.estimator] = loss(scores, codes, weights)
        errors[each.estimator] = round(weights @ (scores.argmax(axis=1) != codes), 6)
    ranked = sorted(losses, key=losses.__getitem__)
    if judge.fall_back:
        # A degenerate fit can have the least loss just by being unsure. It must also err no more.
        sound = next((name for name in ranked if _is_sound(judge, spec, name)), None)
        ranked = [name for name in ranked if sound is None or errors[name] <= errors[sound]]
    return ranked[0] if ranked else "standard"


def better_mixture(heavy: Model, light: Model, rows: LabelledRows) -> Model:
    """Of fits that do and do not discount far rows. The second must be clearly better."""
    weights = rows.weights_for(heavy.priors)
    heavy_loss, light_loss = (loss(m.scores(rows.X), rows.codes, weights) for m in (heavy, light))
    # Light tails take more components, and each flatters the loss on its own rows.
    extra = max(len(light.owners) - len(heavy.owners), 0) * (heavy.n_columns + 1) / len(rows)
    return light if light_loss + extra < CLEARLY * heavy_loss else heavy


def _is_sound(judge: Judge, spec: Spec, estimator: str) -> bool:
    try:
        return not judge.fit_as_given(replace(spec, estimator=estimator)).fallbacks
    except InputError:  # over a tiny class that no fold was trained on
        return False


def _own_scores(judge: Judge, specs: list[Spec]) -> Iterator[tuple[Spec, Floats]]:
    """Scores of the training rows themselves, under each spec that can be fitted."""
    for spec in specs:
        with suppress(InputError):
            yield spec, judge.fit_as_given(spec).scores(judge.rows.X)
