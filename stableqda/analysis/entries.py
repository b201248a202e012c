"""The rows of the comparison: which models, under what names, and in what order of work."""

from dataclasses import dataclass, replace

from stableqda.core.spec import Spec

RECOMMENDED = "Recommended"
LOGISTIC = "Logistic regression"
_FAMILIES = {"gaussian": "QDA", "surrogate": "Stable-QDA", "exact": "Exact stable"}
_CLOSED_FORM = ("sample", "standard")


@dataclass(frozen=True)
class Aim:
    """DiscriminantCV, choosing by a measure. A comparison fills in its own measure and class."""

    metric: str = "error"
    positive: int = 0  # the position of the class of interest, for PR-AUC


Recipe = Spec | Aim | str


@dataclass(frozen=True)
class Entry:
    """A model to compare: a `Spec`, an `Aim`, "logistic", or "recommended" (`DiscriminantCV()`).

    `priors` are applied to the fitted scores, so changing them refits nothing.
    """

    name: str
    model: Recipe
    priors: tuple[float, ...] | None = None

    @property
    def stage(self) -> int:
        """Entries of one stage are fitted together, fold by fold. Earlier stages are quicker."""
        if not isinstance(self.model, Spec):
            return 1 if self.model == "logistic" else 3
        return 0 if self.model.estimator in _CLOSED_FORM and self.model.alpha != "fit" else 2


def model_name(likelihood: str, estimator: str) -> str:
    if (likelihood, estimator) == ("gaussian", "sample"):
        return "QDA"
    return f"{_FAMILIES[likelihood]} ({estimator})"


def describe(spec: Spec) -> str:
    """A spec in a few words."""
    words = [f"{spec.likelihood} likelihood", f"{spec.estimator} estimator"]
    if spec.likelihood != "gaussian":
        fitted = isinstance(spec.alpha, str)
        words.append("fitted tail index" if fitted else f"tail index {spec.alpha:.3g}")
    words += [f"pooling {spec.pooling:g}"] * (spec.pooling > 0)
    words += [f"shrinkage {spec.shrinkage:g}"] * (spec.shrinkage > 0)
    words += ["symmetrized"] * spec.symmetrize + ["recalibrated"] * bool(spec.calibrate)
    return ", ".join(words)


def standard_entries(
    pooling: float = 0.0,
    shrinkage: float = 0.0,
    symmetrize: bool = False,
    calibrate: bool = False,
    priors: tuple[float, ...] | None = None,
) -> list[Entry]:
    """Every likelihood with every estimator, LDA, the compromise, and the two that are no Spec.

    The options apply to every Spec; `pooling` to those that have none of their own.
    """
    base = Spec(pooling=pooling, shrinkage=shrinkage, symmetrize=symmetrize, calibrate=calibrate)
    models: dict[str, Recipe] = {
        "LDA": replace(base, pooling=1.0),
        "LDA (standard)": replace(base, pooling=1.0, estimator="standard"),
        "Regularized QDA": replace(base, pooling=0.5),
    }
    for estimator in (*_CLOSED_FORM, "robust", "robust-scaled"):
        for likelihood in _FAMILIES:
            spec = replace(base, likelihood=likelihood, estimator=estimator)
            models[model_name(likelihood, estimator)] = spec
    for estimator in ("mle", "rule", "auto"):
        spec = replace(base, likelihood="surrogate", estimator=estimator)
        models[model_name("surrogate", estimator)] = spec
    exact = replace(base, likelihood="exact", estimator="mle", alpha="fit")
    models |= {model_name("exact", "mle"): exact, LOGISTIC: "logistic", RECOMMENDED: Aim()}
    return [Entry(name, model, priors) for name, model in models.items()]
