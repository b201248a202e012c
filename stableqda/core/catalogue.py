"""The models that have names: what each is called, and which spec it is."""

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
