"""The numbers beside each panel and the key under them, already worded."""

from typing import Any

from stableqda.core.posteriors import posterior
from stableqda.live.palette import (
    BAYES_DASH,
    ESTIMATOR_NAMES,
    LIKELIHOOD_NAMES,
    MODEL_DASHES,
    MODEL_NAMES,
)
from stableqda.live.picture import Picture
from stableqda.live.plane.trial import FOLDS
from stableqda.live.scene import Outcome, Scene


def card(scene: Scene, key: str) -> dict[str, Any]:
    head = {"key": key, "name": MODEL_NAMES[key], "dash": MODEL_DASHES[key]}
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
        "terms": _terms(outcome, scene.settings.probe) if scene.settings.probe else None,
    }


def legend(scene: Scene, picture: Picture) -> list[dict[str, str]]:
    """What the marks mean, and what the numbers were measured on."""
    settings, trial, entries = scene.settings, scene.trial, []
    held_out = len(trial.held_out.codes)
    if scene.generated:
        rate = f"{scene.outcomes['bayes'].score.accuracy:.1%} of {held_out:,} held-out rows"
        dash = {"dash": BAYES_DASH} if settings.bayes else {}
        entries.append({"text": f"Bayes rule, the best possible: {rate}"} | dash)
    else:
        entries.append({"text": f"Refitted on two columns; {FOLDS}-fold cross-validated numbers"})
    total, drawn = len(trial.rows(settings.points == "held-out").codes), len(picture.codes)
    if drawn:
        count = f"{drawn:,}" if drawn == total else f"{drawn:,} of {total:,}"
        edge = f", {outside:,} off the frame" if (outside := picture.outside.sum()) else ""
        entries.append({"text": f"{count} {settings.points} rows{edge}"})
    marks = {"×  error": settings.errors, "○  tail point": settings.tails}
    entries += [{"text": text} for text, on in marks.items() if on and drawn]
    return entries


def _detail(key: str, outcome: Outcome) -> str:
    model, recipe = outcome.fit.model, outcome.recipe
    spec = model.spec
    if key == "stable":
        index = "" if spec.likelihood == "gaussian" else f" {model.alphas[0]:.3g}"
        parts = [LIKELIHOOD_NAMES[spec.likelihood] + index]
    elif key == "rda":
        parts = [f"Pooling {spec.pooling:g}"]
        parts += [f"shrinkage {spec.shrinkage:g}"] if spec.shrinkage and spec.pooling else []
    else:
        parts = ["One shared scatter" if key == "lda" else "A scatter for each class"]
    estimator = "true" if recipe.known else spec.estimator
    if key == "stable" or estimator != "sample":
        parts.append(ESTIMATOR_NAMES[estimator])
    return " · ".join(parts)


def _gap(gap: float | None) -> str:
    if gap is None:
        return ""
    if abs(gap) < 5e-4:
        return "level with Bayes"
    return f"{100 * abs(gap):.1f} below Bayes" if gap > 0 else f"{-100 * gap:.1f} above, by luck"


def _terms(outcome: Outcome, probe: tuple[float, ...]) -> list[dict[str, Any]]:
    model = outcome.fit.model
    prior, volume, (distance,) = model.terms([probe])
    (shares,) = posterior(model.scores([probe]))
    return [
        {"cells": [*map(_term, terms), f"{share:.0%}"], "wins": bool(share == shares.max())}
        for *terms, share in zip(prior, volume, distance, shares, strict=True)
    ]


def _term(value: float) -> str:
    text = f"{value:.1f}" if abs(value) < 100 else f"{value:.0f}" if abs(value) < 1e4 else None
    return (
        (text or f"{value:.0e}".replace("e+0", "e").replace("+", ""))
        .replace("-0.0", "0.0")
        .replace("-", "−")
    )
