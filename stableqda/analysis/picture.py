"""The first picture: the classes in two dimensions, with a boundary between them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stableqda.analysis.comparison import Contender
from stableqda.analysis.decision import LIKELIEST, Decision, decide
from stableqda.analysis.entries import STABLE, Entry
from stableqda.analysis.fitting import fit_one
from stableqda.analysis.plan import Plan
from stableqda.analysis.projection import SAMPLE_ROWS, Projection
from stableqda.analysis.study import Study
from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import thin
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.core.posteriors import log_odds
from stableqda.core.spec import Spec
from stableqda.errors import InputError
from stableqda.tables.phrases import shown

MOST_POINTS = 1500
GRID = 90
FARTHEST, MARGIN = 4, 0.06  # the view's reach in widths of a class's middle half, and its border
JITTER = 0.012
HUGE = 1e30  # in place of infinity, which has no contours
_FIRST = Entry(STABLE, Spec("surrogate", estimator="standard", pooling=0.1))


class FlatView(NamedTuple):
    """`regions` (y, x) has the class at each grid point, and `margins` (K, y, x) its lead there.

    `rows` are the points' positions in the study's data. In a `flat` picture y is only jitter.
    """

    names: tuple[str, str]
    points: Floats
    codes: Ints
    rows: Ints
    xs: Floats
    ys: Floats
    regions: Ints
    margins: Floats
    caption: str
    flat: bool


def class_picture(
    study: Study, model: Contender | None = None, decision: Decision = LIKELIEST
) -> FlatView:
    """One or two measurements are shown as they are, and more on their discriminant axes."""
    data, (rows, plane) = study.data, _plane(study)
    own_axes, flat = _has_own_axes(data), plane.X.shape[1] == 1
    xs, ys, grid = _grid(plane)
    if own_axes and model:
        scores = model.in_fold(model.comparison.folds.count - 1).scores(grid)
        caption = f"The boundary is that of {model.name}."
    else:
        entry, scores = _refitted(study, model.entry if model else _FIRST)
        caption = f"The boundary is that of {entry.name}, refitted on these points."
    if model and decision.kind != "likeliest":
        scores = _at_cut(scores, model.comparison.positive, decide(model, decision).cut)
        caption += " It is drawn at your cut."
    if not own_axes:
        caption = (
            f"A flat view of {data.X.shape[1]:,} features, each row placed by axes that were "
            f"learnt without it. {caption}"
        )
    if len(rows) < len(data):
        caption += f" It shows {len(rows):,} of the {len(data):,} rows."
    rng, points = np.random.default_rng(0), plane.X
    if flat:
        points = np.column_stack(
            [points, (plane.codes + rng.uniform(0.15, 0.85, len(rows))) / len(data.classes)]
        )
    if not data.numeric.size:  # or all the rows of one kind would hide under one point
        points = points + rng.normal(size=points.shape) * JITTER * [np.ptp(xs), np.ptp(ys)]
    names = [*map(shown, plane.column_names), ""] if own_axes else [*plane.column_names, ""]
    regions = scores.argmax(axis=1).reshape(len(ys), len(xs))
    margins = _margins(scores).T.reshape(-1, len(ys), len(xs))
    return FlatView(
        (names[0], names[1]), points, plane.codes, rows, xs, ys, regions, margins, caption, flat
    )


def with_row(study: Study, picture: FlatView, row: int) -> FlatView:
    """The picture with one more of a long table's rows, unless a gap leaves it no place."""
    data = study.data
    if row in picture.rows:
        return picture
    (point,) = data.X[[row]] if _has_own_axes(data) else _placed(study, np.array([row]))
    if np.isnan(point).any():
        return picture
    if picture.flat:
        point = np.append(point, (data.codes[row] + 0.5) / len(data.classes))
    return picture._replace(
        points=np.vstack([picture.points, point]),
        codes=np.append(picture.codes, data.codes[row]),
        rows=np.append(picture.rows, row),
    )


def _has_own_axes(data: LabelledRows) -> bool:
    return data.X.shape[1] <= 2 and not data.levels


@memo
def _plane(study: Study) -> tuple[Ints, LabelledRows]:
    """The rows that are shown, and their one or two coordinates."""
    return _own_columns(study.data) if _has_own_axes(study.data) else _projected(study)


def _grid(plane: LabelledRows) -> tuple[Floats, Floats, Floats]:
    width = plane.X.shape[1]
    xs, ys = _view(plane, 0), _view(plane, 1) if width == 2 else np.linspace(0, 1, 2)
    return xs, ys, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)[:, :width]


def _own_columns(data: LabelledRows) -> tuple[Ints, LabelledRows]:
    complete = np.flatnonzero(~np.isnan(data.X).any(axis=1))
    if not complete.size:
        raise InputError("No row has both values, so there is nothing to draw.")
    rows = complete[thin(data.codes[complete], MOST_POINTS)]
    return rows, LabelledRows(data.X[rows], data.codes[rows], data.classes, data.columns)


def _projected(study: Study) -> tuple[Ints, LabelledRows]:
    data, rows, names = study.data, _held_out_sample(study), _axes(study)[0][0].names
    return rows, LabelledRows(_placed(study, rows), data.codes[rows], data.classes, names)


def _placed(study: Study, rows: Ints) -> Floats:
    """Each row on its own fold's axes: any learnt from it would part the classes of pure noise."""
    axes = _axes(study)
    folds, points = study.comparison.folds.number[rows], np.empty((len(rows), axes[0][1].shape[1]))
    for fold in np.unique(folds):
        projection, turn = axes[fold]  # a row that no fold holds out takes the last one's
        points[folds == fold] = projection(study.data.X[rows[folds == fold]]) @ turn
    return points


@memo
def _axes(study: Study) -> list[tuple[Projection, Floats]]:
    """Each fold's projection, and the turn that makes it match the first fold's."""
    X, folds = study.data.X[_held_out_sample(study)], range(study.comparison.folds.count)
    projections = [Projection.fit(_training_sample(study, fold)) for fold in folds]
    bounded = [np.tanh(projection(X) / 3) for projection in projections]
    turns = (np.linalg.svd(own.T @ bounded[0], full_matrices=False) for own in bounded)
    return [(each, turn.U @ turn.Vh) for each, turn in zip(projections, turns, strict=True)]


def _held_out_sample(study: Study) -> Ints:
    held = study.comparison.folds.rows
    return held[thin(study.data.codes[held], MOST_POINTS)]


def _training_sample(study: Study, fold: int) -> LabelledRows:
    rows = study.comparison.folds.training(fold)
    return study.data.subset(rows[thin(study.data.codes[rows], SAMPLE_ROWS)])


@memo
def _refitted(study: Study, entry: Entry) -> tuple[Entry, Floats]:
    """The entry, or the first model if it cannot be fitted here, and its scores on the grid."""
    plane = _plane(study)[1]
    present, grid = plane.counts > 0, _grid(plane)[2]
    scores = np.full((len(grid), len(present)), -np.inf)
    priors = study.data.shares if entry.priors is None else np.array(entry.priors)
    try:
        predictor = fit_one(plane.without_empty_classes(), Plan(), entry.model)
    except InputError:
        if entry.model == _FIRST.model:
            return entry, np.tile(np.log(priors), (len(grid), 1))
        return _refitted(study, replace(_FIRST, priors=entry.priors))
    scores[:, present] = predictor.scores(grid) + predictor.prior_shift(priors[present])
    return entry, scores


def _view(plane: LabelledRows, axis: int) -> Floats:
    """The bulk of every class, without the far rows that would shrink it to a dot."""
    values, ends = plane.X[:, axis], []
    for own in (values[rows] for rows in plane.class_rows() if len(rows)):
        first, third = np.quantile(own, [0.25, 0.75])
        reach = FARTHEST * ((third - first) or own.std())
        ends += [own[own >= first - reach].min(), own[own <= third + reach].max()]
    border = MARGIN * (max(ends) - min(ends)) or 1.0
    return np.linspace(
        min(ends) - border, max(ends) + border, GRID if plane.X.shape[1] > 1 else GRID * 5
    )


def _at_cut(scores: Floats, positive: int, cut: float) -> Floats:
    """Scores in which the class of interest leads by as much as its log-odds pass the cut."""
    moved, lead = scores.copy(), log_odds(scores, positive) - np.clip(cut, -HUGE, HUGE)
    moved[:, positive] = np.delete(scores, positive, axis=1).max(axis=1) + lead
    return moved


def _margins(scores: Floats) -> Floats:
    """Each class's score less the best of the others."""
    scores = np.maximum(scores, -HUGE)
    second, best = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
    return scores - np.where(scores == best, second, best)
