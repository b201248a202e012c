"""The numbers beside each panel and the key under them, already worded."""

from typing import Any

import numpy as np

from stableqda.core.posteriors import posterior
from stableqda.live.charts.markup import DASH_PATTERNS
from stableqda.live.palette import (
    BAYES_DASH,
    ESTIMATOR_NAMES,
    LIKELIHOOD_NAMES,
    MODEL_DASHES,
    MODEL_NAMES,
)
from stableqda.live.picture import Picture
from stableqda.live.plane.trial import TableTrial
from stableqda.live.plane.viewport import number_text
from stableqda.live.scene import Outcome, Scene

_ASSUMPTIONS = {
    "lda": "One shared scatter",
    "qda": "A scatter for each class",
    "logistic": "Linear log-odds, with no densities",
    "naive": "No correlation within a class",
}
# The columns of an inspected point: each one's heading, and what it holds.
_PRIOR = ("log prior", "The log of the class's prior")
_VOLUME = ("log volume", "−½ log det of the class's scatter")
_FALLOFF = ("log falloff", "The log of the density's fall with the distance from the centre")
_DENSITY = ("log density", "The log of the class's density at this point")
_LINEAR = ("linear score", "A weighted sum of the two coordinates, plus a constant")
_POSTERIOR = ("posterior", "The probability of the class at this point")


def card(scene: Scene, key: str) -> dict[str, Any]:
    head = {"key": key, "name": MODEL_NAMES[key], "dash": DASH_PATTERNS[MODEL_DASHES[key]]}
    if key in scene.failures:
        return head | {"failure": f"Not fitted. {scene.failures[key]}"}
    outcome = scene.outcomes[key]
    score = outcome.score
    best = max(other.score.accuracy for other in scene.shown.values())
    counts = zip(score.tail_correct.tolist(), score.tail_total.tolist(), strict=True)
    return head | {
        "detail": _detail(key, outcome),
        "accuracy": f"{score.accuracy:.1%}",
        "best": len(scene.shown) > 1 and score.accuracy == best,
        "gap": _gap(scene.bayes_gap(key)),
        "tailRecall": f"{score.tail_recall:.0%}",
        "tails": [
            {"share": correct / total if total else 0, "count": f"{correct}/{total}"}
            for correct, total in counts
        ],
        **(_terms(outcome, scene.settings.probe) if scene.settings.probe else {"terms": None}),
    }


def legend(scene: Scene, picture: Picture) -> list[dict[str, str]]:
    """What the marks mean, and what the numbers were measured on."""
    settings, trial, entries = scene.settings, scene.trial, []
    held_out = len(trial.held_out.codes)
    if not isinstance(trial, TableTrial):
        rate = f"{scene.outcomes['bayes'].score.accuracy:.1%} of {held_out:,} held-out rows"
        dash = {"dash": BAYES_DASH} if settings.bayes else {}
        entries.append({"text": f"Bayes rule, the best possible: {rate}"} | dash)
    else:
        entries.append({"text": _how_scored(trial)})
    total, drawn = len(trial.rows(settings.points == "held-out").codes), len(picture.codes)
    if drawn:
        count = f"{drawn:,}" if drawn == total else f"{drawn:,} of {total:,}"
        edge = f", {outside:,} off the frame" if (outside := picture.outside.sum()) else ""
        entries.append({"text": f"{count} {settings.points} rows{edge}"})
    marks = {"×  error": settings.errors, "○  tail point": settings.tails}
    entries += [{"text": text} for text, on in marks.items() if on and drawn]
    return entries


def _how_scored(trial: TableTrial) -> str:
    plane = "a projection, learnt again in each fold" if trial.projected else "two columns"
    if len(trial.splits) == 1:
        return f"Refitted on {plane}; numbers from {len(trial.held_out.codes):,} held-out rows"
    groups = ", with groups held out whole" if trial.grouped else ""
    return f"Refitted on {plane}; {len(trial.splits)}-fold cross-validated numbers{groups}"


def _detail(key: str, outcome: Outcome) -> str:
    model, recipe = outcome.fit.model, outcome.recipe
    spec = model.spec
    if key == "stable":
        index = "" if spec.likelihood == "gaussian" else f" {model.alphas[0]:.3g}"
        parts = [LIKELIHOOD_NAMES[spec.likelihood] + index]
        if spec.components != 1:
            counts = np.bincount(model.owners).tolist()
            listed = str(counts[0]) if len(set(counts)) == 1 else " + ".join(map(str, counts))
            listed = listed if len(listed) < 20 else f"{min(counts)} to {max(counts)}"
            parts.append(f"{listed} component{'' if listed == '1' else 's'}")
        parts += ["skewed"] if spec.skew else []
    elif key == "rda":
        parts = [f"Pooling {spec.pooling:g}"]
        parts += [f"shrinkage {spec.shrinkage:g}"] if spec.shrinkage and spec.pooling else []
    else:
        parts = [_ASSUMPTIONS[key]]
    estimator = "true" if recipe.known else spec.estimator
    if key == "stable" and not outcome.is_plain and estimator not in ("true", "sample"):
        estimator = "mle"  # components and skew have no other robust fit
    if key == "stable" or estimator != "sample":
        parts.append(ESTIMATOR_NAMES[estimator])
    return " · ".join(parts)


def _gap(gap: float | None) -> str:
    if gap is None:
        return ""
    if abs(gap) < 5e-4:
        return "level with Bayes"
    return f"{100 * abs(gap):.1f} below Bayes" if gap > 0 else f"{-100 * gap:.1f} above, by luck"


def _terms(outcome: Outcome, probe: tuple[float, ...]) -> dict[str, Any]:
    """The parts of each class's score at the point, which add up to it, and its posterior."""
    model = outcome.fit.model
    columns = {_PRIOR: np.log(model.priors)}
    if outcome.recipe.logistic:
        columns[_LINEAR] = model.log_prob([probe])[:, 0]
    elif outcome.is_plain:
        _, volume, (falloff,) = model.terms([probe])
        columns |= {_VOLUME: volume, _FALLOFF: falloff}
    else:
        columns[_DENSITY] = model.log_prob([probe])[:, 0]
    (shares,) = posterior(model.scores([probe]))
    rows = [
        {"cells": [*map(_term, terms), f"{share:.0%}"], "wins": bool(share == shares.max())}
        for *terms, share in zip(*columns.values(), shares, strict=True)
    ]
    return {"heads": [*columns, _POSTERIOR], "terms": rows}


def _term(value: float) -> str:
    if abs(value) >= 1e6:  # too wide for its column
        return f"{value:.0e}".replace("e+0", "e").replace("+", "").replace("-", "−")
    if abs(value) >= 100:
        return number_text(round(value), 6)
    return f"{value:z.1f}".replace("-", "−")
