"""The Playground's table of settings, which makes its controls and the plain keys of its link."""

from typing import Any

from stableqda.core.spec import ALPHA_RANGE
from stableqda.live.palette import ESTIMATOR_NAMES, LIKELIHOOD_NAMES, MODEL_NAMES
from stableqda.live.plane.shapes import MOST_CLUSTERS, MOST_ROWS
from stableqda.live.setting_table import Buttons, Control, Menu, Number, Several, Slider, Switch

_SIZES = (3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 250, 300, 400, 500, 750, 1000)
_DATA: dict[str, Any] = {"generated_only": True}
_CLASS: dict[str, Any] = {"generated_only": True, "per_class": True}
_TYPED: dict[str, Any] = _CLASS | {
    "fold": "Type the spread",
    "help": "These are the class's own at a tail index of 2. Below 2 they describe its scatter.",
}
_SHAPED: dict[str, Any] = _CLASS | {"fold": "Clusters and skew"}

# The first three groups stand open; the others fold away.
OPEN_GROUPS = ("Data", "Stable-QDA", "Regularized QDA")
ALONG_THE_LINE = "Along the line"  # this group stands beside its chart
# fmt: off
_TABLE = (
    Slider("tail", "a", "Tail index of the data", "Data", 0.6, 2, 0.02, **_DATA,
           help="2 is Gaussian and 1 is Cauchy. The lower, the heavier the tails."),
    Slider("contamination", "c", "Contaminated training rows", "Data", 0, 0.4, 0.01, "%", **_DATA,
           help="These rows are replaced by strays from one wide cloud, whatever their class."),

    Buttons("likelihood", "l", "Likelihood", "Stable-QDA", LIKELIHOOD_NAMES,
            help="Stable is the poster's closed-form surrogate. Exact is the stable density."),
    Menu("estimator", "e", "Estimator", "Stable-QDA", ESTIMATOR_NAMES,
           help="How each class's centre and scatter are found."),
    Slider("model_tail", "ma", "Tail index of the model", "Stable-QDA", *ALPHA_RANGE, 0.02),
    Buttons("components", "co", "Components", "Stable-QDA",
            {"1": "1", "2": "2", "3": "3", "auto": "Automatic"}, fold="Components and skew",
            help="How many heavy-tailed ellipses the model may give each class."),
    Switch("model_skew", "ms", "Skew", "Stable-QDA", fold="Components and skew",
           help="Lets the model give each class a long side and a short one."),

    Slider("pooling", "po", "Pooling", "Regularized QDA", 0, 1, 0.01,
           help="0 keeps each class's own scatter, as QDA does. 1 shares one, as LDA does."),
    Slider("shrinkage", "sh", "Shrinkage", "Regularized QDA", 0, 1, 0.01,
           help="Pulls the shared scatter towards a circle."),

    Slider("count", None, "Number of classes", "Classes", 2, 5, 1, **_DATA),
    Slider("size", None, "Training rows", "Classes", 3, MOST_ROWS, 1,
           stops=(*_SIZES, 1500, MOST_ROWS), **_CLASS),
    Slider("x", None, "Centre across", "Classes", -10, 10, 0.05, **_CLASS),
    Slider("y", None, "Centre up", "Classes", -10, 10, 0.05, **_CLASS),
    Slider("scale", None, "Scale", "Classes", 0.1, 5, 0.02, **_CLASS),
    Slider("stretch", None, "Stretch", "Classes", 1, 10, 0.05, **_CLASS),
    Slider("angle", None, "Angle", "Classes", -90, 90, 1.0, "°", **_CLASS),
    Number("seed", "s", "Seed", "Classes", 0, 999_999, 1, **_DATA),
    Number("sd_x", None, "Standard deviation across", "Classes", 0.03, 16, 0.01, **_TYPED),
    Number("sd_y", None, "Standard deviation up", "Classes", 0.03, 16, 0.01, **_TYPED),
    Number("correlation", None, "Correlation", "Classes", -0.99, 0.99, 0.01, **_TYPED),
    Slider("cluster_count", None, "Clusters", "Classes", 1, MOST_CLUSTERS, 1, **_SHAPED),
    Slider("skew", None, "Skewness", "Classes", 0, 20, 0.5, **_SHAPED),
    Slider("towards", None, "Skewed towards", "Classes", -180, 180, 1, "°", **_SHAPED),

    Buttons("priors", "pr", "Priors", "Priors and fitting",
            {"shares": "Class shares", "equal": "Equal", "chosen": "Chosen"}),
    Slider("prior", None, "Prior", "Priors and fitting", 0.01, 0.99, 0.01, "%", per_class=True),
    Menu("gaussian_estimator", "ge", "Estimator of the three Gaussian models",
           "Priors and fitting", ESTIMATOR_NAMES),
    Menu("tail_source", "ts", "The model takes its tail index from", "Priors and fitting",
           {"slider": "Its slider", "data": "The data's true index", "fit": "A fit to the rows"}),

    Buttons("layout", "ly", "Layout", "View", {"panels": "Panels", "overlay": "Overlay"}),
    Several("models", "m", "Models", "View", MODEL_NAMES),
    Buttons("fill", "f", "Background", "View",
            {"regions": "Regions", "posterior": "Posterior", "none": "None"}),
    Buttons("points", "pt", "Points", "View",
            {"training": "Training", "held-out": "Held-out", "none": "None"}),
    Slider("mass", "el", "Fitted ellipses hold", "View", 0, 0.99, 0.01, "%",
           help="The probability inside each class's ellipse, under each model's own law."),
    Menu("against", "d", "Hatch disagreement with", "View",
           {"none": "Nothing", **MODEL_NAMES, "bayes": "The Bayes rule"}),
    Switch("bayes", "b", "True Bayes boundary", "View", **_DATA),
    Switch("errors", "er", "Mark errors", "View"),
    Switch("tails", "tp", "Mark tail points", "View"),
    Switch("compressed", "z", "Compressed axes (asinh)", "View"),
    Slider("tail_share", "t", "Share of rows in the tail", "View", 0.01, 0.5, 0.01, "%",
           help="Tail recall is scored on this share of each class: its farthest held-out rows."),

    Menu("line_model", "lm", "Model", ALONG_THE_LINE, {**MODEL_NAMES, "bayes": "The Bayes rule"}),
    Switch("line_log", "lg", "Log scale", ALONG_THE_LINE),
)
# fmt: on
CONTROLS: dict[str, Control] = {control.name: control for control in _TABLE}
SLIDERS = {control.name: control for control in _TABLE if isinstance(control, Slider)}
