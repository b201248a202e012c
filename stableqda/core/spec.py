"""The settings of one model, checked once for every interface."""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from stableqda.errors import InputError

LIKELIHOODS = ("gaussian", "surrogate", "exact")
# `auto` may also pick "mixed": `sample`, but `standard` for the classes with too few rows.
ESTIMATORS = ("sample", "standard", "robust", "robust-scaled", "mle", "rule", "auto")
PLAIN_ESTIMATORS = ("sample", "standard", "mixed")  # they give every row the same weight
ALPHA_RANGE = (0.5, 2.0)
FITTED_ALPHAS = ("fit", "per-class", "auto")
USUAL_ALPHA = 1.5  # the poster's
SCATTERS = ("auto", "full", "diagonal", "factor")
CATEGORIES = ("auto", "indicators", "shares")
MOST_COMPONENTS = 64


@dataclass(frozen=True)
class Spec:
    """One model's settings. `StableQDA(**dataclasses.asdict(spec))` is the same model."""

    likelihood: str = "gaussian"
    alpha: float | str = USUAL_ALPHA
    estimator: str = "sample"
    pooling: float = 0.0
    shrinkage: float = 0.0
    priors: tuple[float, ...] | None = None
    symmetrize: bool | str = False
    calibrate: bool | str = False
    components: int | str = 1
    skew: bool = False
    scatter: str = "auto"
    categories: str = "auto"

    def __post_init__(self) -> None:
        _check_choice("likelihood", self.likelihood, LIKELIHOODS)
        _check_choice("estimator", self.estimator, (*ESTIMATORS, "mixed"))
        _check_choice("symmetrize", self.symmetrize, (False, True, "normal-scores"))
        _check_choice("skew", self.skew, (False, True))
        _check_choice("scatter", self.scatter, SCATTERS)
        _check_choice("categories", self.categories, CATEGORIES)
        _check_components(self.components)
        _check_choice("calibrate", self.calibrate, (False, True, "matrix"))
        if isinstance(self.alpha, str):
            _check_choice("alpha, if not a number,", self.alpha, FITTED_ALPHAS)
        else:
            check_range("alpha", self.alpha, *ALPHA_RANGE)
        check_range("pooling", self.pooling, 0, 1)
        check_range("shrinkage", self.shrinkage, 0, 1)
        if self.priors is not None:
            object.__setattr__(self, "priors", _checked_priors(self.priors))

    @property
    def is_gaussian(self) -> bool:
        return self.likelihood == "gaussian" or (self.likelihood, self.alpha) == ("exact", 2)

    @property
    def is_flexible(self) -> bool:
        """Whether a class may be more than one symmetric ellipsoid."""
        return self.components != 1 or bool(self.skew)


def check_range(name: str, value: object, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")


def _check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if not np.isscalar(value) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def _check_components(value: object) -> None:
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not (1 <= int(value) <= MOST_COMPONENTS if whole else str(value) == "auto"):  # type: ignore[call-overload]
        raise InputError(
            f"components must be a whole number from 1 to {MOST_COMPONENTS}, or 'auto', "
            f"not {value!r}."
        )


def _checked_priors(priors: object) -> tuple[float, ...]:
    remedy = "Give one positive number for each class, in sorted class order, with a sum of 1."
    try:
        values = np.asarray(priors, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"The priors {priors!r} are not a list of numbers. {remedy}") from None
    if values.ndim != 1 or not (values > 0).all():
        raise InputError(f"The priors {values.tolist()} are not all positive. {remedy}")
    if abs(values.sum() - 1) > 1e-5:
        raise InputError(f"The priors sum to {values.sum():g}. {remedy}")
    return tuple(values.tolist())
