"""How things look and what they are called: colour and marker mean class, line style model."""

# Okabe and Ito's colour-blind safe set, in an order that reads on light and dark backgrounds.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#8C8C8C")
# Plotly's names. Seven colours and six markers give 42 different pairs before one repeats.
_MARKERS = ("circle", "triangle-up", "square", "diamond", "triangle-down", "cross")
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")

MODEL_NAMES = {"lda": "LDA", "qda": "QDA", "rda": "Regularized QDA", "stable": "Stable-QDA"}
MODEL_DASHES = {"lda": "longdash", "qda": "dash", "rda": "dashdot", "stable": "solid"}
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


def class_colour(k: int) -> str:
    return _COLOURS[k % len(_COLOURS)]


def class_marker(k: int) -> str:
    return _MARKERS[k % len(_MARKERS)]


def line_dash(position: int) -> str:
    """Plotly's dash for the model at this position in a list of any length."""
    return _DASHES[position % len(_DASHES)]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity:g})"
