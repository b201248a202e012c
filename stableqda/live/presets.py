"""Named starting points. A caption says what to try; the numbers say how it turns out."""

from stableqda.live.layout import Layout, Preset
from stableqda.live.plane.shapes import ClassShape
from stableqda.live.settings import Settings

PRESETS = (
    Preset(
        "Heavy tails",
        "Drag the tail index, a class's letter or its ellipse. Click anywhere to see why it is "
        "classified so.",
        Settings(),
    ),
    Preset(
        "Gaussian data",
        "Light tails, where QDA is the right model. What does assuming heavy ones cost?",
        Settings(tail=2.0),
    ),
    Preset(
        "Contamination",
        "A fifth of the training rows are strays. Switch the estimator and watch the ellipses.",
        Settings(tail=1.8, contamination=0.2, mass=0.5),
    ),
    Preset(
        "Narrow and wide",
        "Every model knows the true parameters, so only the likelihood differs. Compare the "
        "narrow class's tail recall.",
        Settings(
            tail=1.2,
            classes=(ClassShape(500, -2, 0, 0.6, 1.5, 60), ClassShape(500, 2, 0, 1.3, 1.5, -30)),
            estimator="true",
            gaussian_estimator="true",
            likelihood="exact",
            tails=True,
        ),
    ),
    Preset(
        "Rare class",
        "One row in fifty is of class B. Set equal priors, and see what its recall costs.",
        Settings(
            tail=1.8,
            classes=(ClassShape(1000, -1, 0, 1.2, 1.5, 30), ClassShape(20, 2.2, -0.8, 0.7, 2, 70)),
        ),
    ),
    Preset(
        "Few rows",
        "Six rows a class. Press New sample a few times, then let pooling steady the boundary.",
        Settings(
            tail=2.0,
            classes=(
                ClassShape(6, -1.5, -1, 1, 1.8, 40),
                ClassShape(6, 1.5, -1, 1, 1.8, 20),
                ClassShape(6, 0, 1.8, 1, 1.8, 30),
            ),
            mass=0.5,
        ),
    ),
)
PLAYGROUND = Layout(presets=PRESETS, address=True)
