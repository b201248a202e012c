"""Named starting points. A caption says what to try; the numbers say how it turns out."""

from stableqda.live.layout import Layout, Preset
from stableqda.live.plane.shapes import ClassShape, Cluster
from stableqda.live.settings import Settings

_WITH_RIVALS = ("lda", "qda", "logistic", "naive")


def _gaussian(size: int, *centre_and_spread: float) -> ClassShape:
    return ClassShape(size, 0, 0).with_clusters(Cluster.of_spread(*centre_and_spread))


# The first six stand in the toolbar, and the rest in a menu beside them.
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
    Preset(
        "XOR",
        "Each class holds two opposite corners, so no straight line helps. Set Components to 1 "
        "and compare the ellipses.",
        Settings(
            tail=1.8,
            classes=(
                ClassShape(500, -2, -2, 1.3, 3, 0, others=(Cluster(2, 2, 1.3, 3, 0),)),
                ClassShape(500, -2, 2, 0.5, 3, 90, others=(Cluster(2, -2, 0.5, 3, 90),)),
            ),
            components="2",
            mass=0.5,
        ),
    ),
    Preset(
        "A class in two places",
        "One ellipse for class A must cover the gap where B lives. Drag either A, then set "
        "Components to 1.",
        Settings(
            tail=1.7,
            classes=(
                ClassShape(500, -3, -1.5, 0.8, 1.8, 70, others=(Cluster(2.5, 2.5, 0.7, 2, 0),)),
                ClassShape(500, 0, 0, 1.3, 2, 20),
            ),
            components="2",
            mass=0.5,
        ),
    ),
    Preset(
        "A skewed class",
        "Class A has a sharp edge on the left and a long tail on the right, which no ellipse "
        "has. Switch Skew off.",
        Settings(
            tail=1.7,
            classes=(
                ClassShape(500, 0, 0, 1.8, 1.5, 90, skew=20, towards=-90),
                ClassShape(500, -1, 0, 1.8, 2, 0),
            ),
            model_skew=True,
        ),
    ),
    # After chapter 4 of An Introduction to Statistical Learning. The draws are our own.
    Preset(
        "Textbook: one covariance",
        "As in ISL's Figure 4.9, left: a correlation of 0.7 in both classes, so the Bayes boundary "
        "is straight. What does QDA's freedom cost?",
        Settings(
            tail=2.0,
            classes=(_gaussian(20, -1, -1, 1, 1, 0.7), _gaussian(20, 1, -1, 1, 1, 0.7)),
            models=("lda", "qda"),
            layout="overlay",
        ),
    ),
    Preset(
        "Textbook: opposite correlations",
        "As in ISL's Figure 4.9, right: correlations of 0.7 and −0.7, so the Bayes boundary "
        "curves. Can LDA follow it?",
        Settings(
            tail=2.0,
            classes=(_gaussian(20, -1, -1, 1, 1, 0.7), _gaussian(20, 1, -1, 1, 1, -0.7)),
            models=("lda", "qda"),
            layout="overlay",
        ),
    ),
    Preset(
        "Textbook: independent features",
        "As in scenario 1 of ISL's section 4.5: twenty rows a class and no correlation. Press New "
        "sample to see how the ranking varies.",
        Settings(
            tail=2.0,
            classes=(_gaussian(20, -0.5, -0.5, 1, 1, 0), _gaussian(20, 0.5, 0.5, 1, 1, 0)),
            models=_WITH_RIVALS,
        ),
    ),
    Preset(
        "Textbook: correlated features",
        "As in scenario 2 of ISL's section 4.5: a correlation of −0.5, which naive Bayes assumes "
        "away. Compare the ellipses.",
        Settings(
            tail=2.0,
            classes=(_gaussian(20, -0.75, 0, 1, 1, -0.5), _gaussian(20, 0.75, 0, 1, 1, -0.5)),
            models=_WITH_RIVALS,
            mass=0.5,
        ),
    ),
)
PLAYGROUND = Layout(presets=PRESETS, address=True)
