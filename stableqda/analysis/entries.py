"""The rows of the comparison: which models, under what names, and in what order of work."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from stableqda.core.catalogue import model_name
from stableqda.core.spec import LIKELIHOODS, Spec
from stableqda.errors import InputError

STABLE = "Stable-QDA"
RECOMMENDED = "Recommended"
LOGISTIC = "Logistic regression"
BOOSTING = "Gradient boosting"
GRID_ESTIMATORS = ("sample", "standard", "robust", "robust-scaled", "mle")
RULE_PAIR = {each: model_name("surrogate", each) for each in ("standard", "robust")}
_STAGES = {"logistic": 2, "boosting": 3, "recommended": 4}

Recipe = Spec | str | Any


@dataclass(frozen=True)
class Entry:
    """A model to compare, under a name.

    Parameters
    ----------
    model : a `Spec`, a scikit-learn classifier, "recommended" (`DiscriminantBlend`), "logistic"
        or "boosting".
    priors : applied to the fitted scores, so that changing them refits nothing.
    listed : False for a model that is scored only to check the poster's rule, and is not ranked.
    """

    name: str
    model: Recipe
    priors: tuple[float, ...] | None = None
    listed: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "priors", Spec(priors=self.priors).priors)
        named = isinstance(self.model, str) and self.model in _STAGES
        if not (named or isinstance(self.model, Spec) or _is_classifier(self.model)):
            raise InputError(
                f"{self.model!r} is not a Spec, a scikit-learn classifier, or one of "
                f"{', '.join(map(repr, _STAGES))}."
            )

    @property
    def stage(self) -> int:
        """Entries of one stage are fitted together, fold by fold. Earlier stages are quicker."""
        model = self.model
        if not isinstance(model, Spec):
            return _STAGES[model] if isinstance(model, str) else max(_STAGES.values()) + 1
        closed_form = model.estimator in ("sample", "standard") and model.alpha != "fit"
        return 0 if closed_form and self.listed else 1

    @property
    def has_probabilities(self) -> bool:
        return isinstance(self.model, Spec | str) or hasattr(self.model, "predict_proba")


def standard_entries(
    pooling: float = 0.0,
    shrinkage: float = 0.0,
    symmetrize: bool = False,
    calibrate: bool = False,
    priors: tuple[float, ...] | None = None,
    grid: bool = False,
) -> list[Entry]:
    """The seven usual rows and, with `grid`, every likelihood with every estimator.

    The options apply to every Spec; `pooling` to those that have none of their own.
    """
    base = Spec(pooling=pooling, shrinkage=shrinkage, symmetrize=symmetrize, calibrate=calibrate)
    usual: dict[str, Recipe] = {
        "LDA": replace(base, pooling=1.0),
        "QDA": base,
        "Regularized QDA": replace(base, pooling=0.5),
        STABLE: replace(base, likelihood="surrogate", estimator="auto"),
        RECOMMENDED: "recommended",
        LOGISTIC: "logistic",
        BOOSTING: "boosting",
    }
    more = _grid_specs(base)
    extra = more if grid else RULE_PAIR.values()
    return [
        *(Entry(name, model, priors) for name, model in usual.items()),
        *(Entry(name, more[name], priors, listed=grid) for name in extra if name not in usual),
    ]


def grid_name(likelihood: str, estimator: str) -> str:
    """A Gaussian's maximum likelihood estimate is the sample's."""
    is_qda = (likelihood, estimator) == ("gaussian", "mle")
    return model_name(likelihood, "sample" if is_qda else estimator)


def as_entries(models: Iterable[Any] | Mapping[str, Any]) -> list[Entry]:
    """From entries, (name, model) pairs, a mapping of names to models, or bare classifiers."""
    if _is_classifier(models):
        models = [models]
    entries = []
    for each in models.items() if isinstance(models, Mapping) else models:
        if not isinstance(each, Entry):
            each = Entry(*each) if isinstance(each, tuple) else Entry(_own_name(each), each)
        entries.append(each)
    names = [entry.name for entry in entries]
    if twice := {name for name in names if names.count(name) > 1}:
        raise InputError(f"Two models are called {min(twice)!r}. Name them: Entry(name, model).")
    return entries


def _own_name(model: Any) -> str:
    return model if isinstance(model, str) else " ".join(repr(model).split()).removesuffix("()")


def _is_classifier(model: Any) -> bool:
    return hasattr(model, "fit") and hasattr(model, "predict") and not isinstance(model, type)


def _grid_specs(base: Spec) -> dict[str, Spec]:
    specs = {"LDA (standard)": replace(base, pooling=1.0, estimator="standard")}
    for estimator in GRID_ESTIMATORS:
        for likelihood in LIKELIHOODS:
            spec = replace(base, likelihood=likelihood, estimator=estimator)
            specs.setdefault(grid_name(likelihood, estimator), spec)
    exact = model_name("exact", "mle")
    rule = replace(base, likelihood="surrogate", estimator="rule")
    return specs | {
        exact: replace(specs[exact], alpha="fit"),
        model_name("surrogate", "rule"): rule,
    }
