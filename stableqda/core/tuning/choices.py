"""Decide by the training rows what a spec leaves to them: "auto", "rule", and any fallback."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from numpy.typing import NDArray

from stableqda.core.arrays import Floats
from stableqda.core.fitting.defaults import settled
from stableqda.core.fitting.densities import DensityFitter
from stableqda.core.holdout.folds import thin
from stableqda.core.holdout.held_out import HeldOut, Trainer
from stableqda.core.model import Model, class_priors
from stableqda.core.spec import Spec
from stableqda.core.tuning.criteria import loss
from stableqda.errors import InputError

AUTO_CHOICES = ("sample", "standard", "robust-scaled", "mle", "robust")
FALLBACKS = ("sample", "standard")
AUTO_ROWS = 6000
CLEARLY = 0.95
AMPLE_ROWS_PER_FEATURE = 10


class Judge(Trainer, Protocol):
    """The rows that decide, as `TrainingSet` holds them."""

    fall_back: bool
    fitter: DensityFitter

    def thinned(self, most_rows: int, /) -> "Judge": ...

    def held_out(self) -> HeldOut: ...


def chosen_model(table: Judge, asked: Spec) -> Model:
    """The model of a spec with no transform or calibration, once its open settings are decided."""
    spec = settled(asked, table.fitter.numbers, table.fitter.has_numbers)
    if spec.is_flexible:
        model = (
            _better_mixture(table, spec) if spec.estimator == "auto" else table.fit_as_given(spec)
        )
        if spec.components == "auto" and not spec.skew and len(model.owners) == len(table.shares):
            return chosen_model(table, replace(asked, components=1))
        return model
    if spec.estimator == "auto":
        few = table.fitter.full().estimates.few_rows()
        choices = AUTO_CHOICES + (("mixed",) if few.any() and not few.all() else ())
        # An estimate that won on the rows needs no apology for how it was reached.
        return replace(_best_model(table, spec, choices), fallbacks=())
    if spec.estimator == "rule":
        spec = replace(spec, estimator=table.fitter.rule().estimator)
    model = table.fit_as_given(spec)
    return _fallen_back(table, model) if model.fallbacks and table.fall_back else model


def degeneracy(spec: Spec, labels: NDArray) -> tuple[str, ...]:
    """The note for the classes, if any, in which the spec's estimator degenerated."""
    if not len(labels):
        return ()
    where = f"class '{labels[0]}'" + (f" and {len(labels) - 1} more" if len(labels) > 1 else "")
    return (
        f"The estimator '{spec.estimator}' degenerates or does not converge in {where}, "
        "as it does where many values are tied.",
    )


def _fallen_back(table: Judge, degenerate: Model) -> Model:
    asked = degenerate.spec.estimator
    model = _best_model(table, degenerate.spec, (*FALLBACKS, asked))
    remedy = f"The estimator '{model.spec.estimator}' does better here, and is used instead."
    if model.spec.estimator == asked:
        remedy = "It is kept, with a ridge where it needs one, as no other does better here."
    return replace(model, fallbacks=(*degenerate.fallbacks, remedy))


def _best_model(table: Judge, spec: Spec, choices: tuple[str, ...]) -> Model:
    full, tried = table.fitter.full(), spec
    if spec.alpha == "fit":
        tried = replace(spec, alpha=full.alphas(spec.alpha, spec.likelihood)[0])
    best = _best_estimator(table.thinned(AUTO_ROWS), tried, choices, full.estimates.p)
    return table.fit_as_given(replace(spec, estimator=best))


def _best_estimator(judge: Judge, spec: Spec, choices: tuple[str, ...], p: int) -> str:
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


def _better_mixture(table: Judge, spec: Spec) -> Model:
    """Of fits that do and do not discount far rows. The second must be clearly better."""
    heavy, light = (table.fit_as_given(replace(spec, estimator=name)) for name in ("mle", "sample"))
    rows = table.rows.subset(thin(table.rows.codes, AUTO_ROWS))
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
