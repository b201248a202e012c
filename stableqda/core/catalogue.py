"""The models that have names: what each is called, which spec it is, and how to write it."""

from dataclasses import fields
from typing import NamedTuple

from stableqda.core.spec import Spec


class NamedModel(NamedTuple):
    """`spec` is what the classifier `class_name` is with no arguments."""

    key: str
    name: str
    class_name: str
    spec: Spec


MODELS = {
    model.key: model
    for model in (
        NamedModel("lda", "LDA", "LDA", Spec(pooling=1.0)),
        NamedModel("qda", "QDA", "QDA", Spec()),
        NamedModel("rda", "Regularized QDA", "RegularizedQDA", Spec(pooling=0.5)),
        NamedModel("stable", "Stable-QDA", "StableQDA", Spec("surrogate", "auto", "auto")),
    )
}
_FAMILIES = {"gaussian": "QDA", "surrogate": "Stable-QDA", "exact": "Exact stable"}


def model_name(likelihood: str, estimator: str) -> str:
    """The name of one cell of the grid of likelihoods and estimators."""
    if (likelihood, estimator) == ("gaussian", "sample"):
        return "QDA"
    return f"{_FAMILIES[likelihood]} ({estimator})"


def family(spec: Spec) -> NamedModel:
    """The simplest named model that can take all of a spec's settings."""
    if spec.likelihood != "gaussian":
        return MODELS["stable"]
    if spec.pooling == 1:
        return MODELS["lda"]
    return MODELS["rda" if spec.pooling or spec.shrinkage else "qda"]


def constructor(spec: Spec) -> str:
    """Python for the classifier that is this spec, such as `QDA(estimator='robust')`."""
    named = family(spec)
    changed = [
        f"{field.name}={getattr(spec, field.name)!r}"
        for field in fields(spec)
        if getattr(spec, field.name) != getattr(named.spec, field.name)
        and (field.name != "alpha" or named.key == "stable")
    ]
    return f"{named.class_name}({', '.join(changed)})"


def describe(spec: Spec) -> str:
    """A spec in a few words."""
    tail = "fitted tail index" if isinstance(spec.alpha, str) else f"tail index {spec.alpha:.3g}"
    count = "a fitted number of" if spec.components == "auto" else f"up to {spec.components}"
    phrases = {
        f"{spec.likelihood} likelihood": True,
        f"{spec.estimator} estimator": True,
        tail: spec.likelihood != "gaussian",
        f"{count} components a class": spec.components != 1,
        "skewed": spec.skew,
        f"{spec.scatter} scatter": spec.scatter in ("diagonal", "factor"),
        f"pooling {spec.pooling:g}": spec.pooling > 0,
        f"shrinkage {spec.shrinkage:g}": spec.shrinkage > 0,
        f"categories as {spec.categories}": spec.categories != "auto",
        "normal scores" if spec.symmetrize == "normal-scores" else "symmetrized": spec.symmetrize,
        "recalibrated": spec.calibrate,
    }
    return ", ".join(phrase for phrase, applies in phrases.items() if applies)
