"""How things look and what they are called: colour and marker mean class, line style model."""

from colorsys import hls_to_rgb

from stableqda.core.catalogue import MODELS

# Okabe and Ito's colour-blind safe set, in an order that reads on light and dark backgrounds.
_OKABE_ITO = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#8C8C8C")
_COLOURS = (*_OKABE_ITO, "#A8326B", "#999933", "#6A5ACD", "#8C510A", "#33CCBB", "#EE3355")
_GOLDEN_TURN = 0.381966  # steps round the colour wheel without ever coming back to a hue
# Plotly's names.
_MARKERS = ("circle", "triangle-up", "square", "diamond", "triangle-down", "cross")

MODEL_NAMES = {key: model.name for key, model in MODELS.items()}
MODEL_NAMES |= {"logistic": "Logistic regression", "naive": "Naive Bayes"}
MODEL_DASHES = {"lda": "longdash", "qda": "dash", "rda": "dashdot", "stable": "solid"}
MODEL_DASHES |= {"logistic": "longdashdot", "naive": "dashdotdot"}
BAYES_DASH = "dot"

LIKELIHOOD_NAMES = {"gaussian": "Gaussian", "surrogate": "Stable", "exact": "Exact stable"}
ESTIMATOR_NAMES = {
    "sample": "Sample mean and covariance",
    "standard": "Standard (Ledoit-Wolf)",
    "robust": "Robust (Tyler)",
    "robust-scaled": "Robust with scale",
    "mle": "Maximum likelihood",
    "rule": "The poster's rule",
    "auto": "Automatic",
    "mixed": "Sample, or standard in small classes",
    "true": "True parameters",
}


def model_title(key: str) -> str:
    """A model's name inside a sentence."""
    return MODEL_NAMES.get(key, "the Bayes rule")


def class_colour(k: int) -> str:
    """No two classes share a colour."""
    if k < len(_COLOURS):
        return _COLOURS[k]
    shares = hls_to_rgb(k * _GOLDEN_TURN % 1, (0.35, 0.5, 0.65)[k % 3], 0.6)
    return "#" + bytes(round(255 * share) for share in shares).hex().upper()


def class_marker(k: int) -> str:
    return _MARKERS[k % len(_MARKERS)]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity:g})"
