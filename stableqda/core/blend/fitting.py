"""Fit the blend: score each member on held-out rows, weigh them, and refit those that count."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blend.encoding import Encoding
from stableqda.core.blend.lineup import lineup
from stableqda.core.blend.member import Audition, Material
from stableqda.core.blend.model import Blend
from stableqda.core.blend.weighing import evidence, member_weights
from stableqda.core.estimation.columns import ALL_CONSTANT
from stableqda.core.holdout.folds import Split, enough_folds, stratified_splits, thin, within
from stableqda.core.holdout.merging import merged
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import Model, with_reach
from stableqda.core.spec import Spec
from stableqda.core.stopping import stop_if_unwanted
from stableqda.core.training import INNER_FOLDS, TrainingSet
from stableqda.core.validation import refuse_infinity
from stableqda.errors import InputError

MOST_ROWS = 60_000
MOST_VALUES = 20_000_000
AMPLE_ROWS, AMPLE_RATIO = 9_000, 20  # more of one class add little, beside few of all others
CLUSTERED_OUTLINE = Spec("surrogate", "auto", "mle", pooling=0.02, components=6)
PLAIN_OUTLINE = Spec("exact", "fit", "mle", pooling=0.1, shrinkage=0.02)
OUTLINE_ROWS = 1500
ROWS_PER_COLUMN_TO_CLUSTER = 25  # in the average class
UNWEIGHED = "Too few rows or groups could be held out to weigh the members, so all count alike."


def fit_blend(
    rows: LabelledRows,
    splits: Sequence[Split] | None = None,
    seed: int = 0,
    run: Callable[..., Iterable[Any]] = map,
) -> Blend:
    """`splits` default to stratified folds that keep groups and copies whole.

    `run` is a `map`, which may spread the members over threads.
    """
    training = TrainingSet(rows, fall_back=False)
    if splits is None:
        splits = stratified_splits(training.rows.codes, INNER_FOLDS, seed, training.groups())
    elif rows.weights is not None:
        splits = within(splits, np.flatnonzero(rows.weights))
    return fit_blend_to(training, splits, seed, run)


def fit_blend_to(
    training: TrainingSet, splits: Sequence[Split], seed: int, run: Callable[..., Iterable[Any]]
) -> Blend:
    refuse_infinity(training.rows.X, training.rows.columns)
    kept = thin(training.rows.codes, _most_rows(training.rows), seed)
    rows = training.rows.subset(kept)
    rows, splits = merged(rows, enough_folds(within(splits, kept), rows.codes))
    assert rows.weights is not None
    encoding = Encoding.fit(rows)
    if not encoding.telling_gaps.size:
        raise InputError(ALL_CONSTANT)
    material = Material(encoding(rows.X), rows.codes, rows.weights, len(rows.classes), splits, seed)

    offered = dict(ChainMap(*run(_if_wanted, lineup(material))))
    auditions: list[Audition] = list(offered.values())
    codes, weights = rows.codes[material.held], rows.weights[material.held]
    evidences = np.array([evidence(each.held_out) for each in auditions])
    slopes, intercepts = member_weights(evidences, codes, weights)
    chosen = np.argsort(-slopes, kind="stable")[: np.count_nonzero(slopes)]
    # Thinning cuts the large classes, and the members have learnt the thinned shares.
    restored = training.shares / rows.shares
    return Blend(
        encoding,
        tuple(run(_if_wanted, [auditions[m].fitted for m in chosen])),
        tuple(list(offered)[m] for m in chosen),
        slopes[chosen],
        np.array([_error(auditions[m].held_out, restored, codes, weights) for m in chosen]),
        intercepts + np.log(restored),
        training.shares,
        _outline(rows, training.shares),
        () if len(np.unique(codes)) > 1 else (UNWEIGHED,),
    )


def _most_rows(rows: LabelledRows) -> int:
    ample = max(AMPLE_ROWS, AMPLE_RATIO * int(len(rows) - rows.counts.max()))
    return min(MOST_ROWS, MOST_VALUES // rows.X.shape[1], ample)


def _if_wanted(job: Callable[[], Any]) -> Any:
    stop_if_unwanted()
    return job()


def _error(scores: Floats, restored: Floats, codes: Ints, weights: Floats) -> float:
    wrong = (scores + np.log(restored)[:, None]).argmax(axis=0) != codes
    return float(np.average(wrong, weights=weights * restored[codes])) if len(codes) else np.nan


def _outline(rows: LabelledRows, shares: Floats) -> Model:
    p = rows.X.shape[1]
    few = rows.subset(thin(rows.codes, max(OUTLINE_ROWS, 10 * p)))
    ample = few.counts.mean() >= ROWS_PER_COLUMN_TO_CLUSTER * max(p, 4)
    training = TrainingSet(few, shares=shares, fall_back=False)
    return with_reach(training.fit(CLUSTERED_OUTLINE if ample else PLAIN_OUTLINE), training.rows)
