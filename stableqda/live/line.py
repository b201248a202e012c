"""The chart of one model's densities along the line that was drawn across a panel."""

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.posteriors import log_posterior
from stableqda.live.charts import Axis, Chart
from stableqda.live.names import shortened
from stableqda.live.palette import model_title
from stableqda.live.plane.section import Section, section_plot
from stableqda.live.plane.viewport import point_text
from stableqda.live.scene import Scene

END_LETTERS = ("P", "Q")
_STEPS = np.linspace(0, 1, 241)
_LABELLED_STEPS = (60, 120, 180)


def line_points(scene: Scene) -> Floats:
    """(n, 2) even steps from one end to the other, in data units."""
    start, end = np.reshape(scene.settings.line, (2, 2))
    return start + _STEPS[:, None] * (end - start)


def line_chart(scene: Scene) -> Chart | None:
    """None without a line, or if the model cannot be fitted."""
    key = scene.settings.line_model
    if not scene.settings.line or key not in scene.outcomes:
        return None
    model, X = scene.outcomes[key].fit.model, line_points(scene)
    if scene.outcomes[key].recipe.logistic:  # it has no densities
        logs, up = log_posterior(model.scores(X)).T, "posterior"
    else:
        logs, up = np.log(model.priors)[:, None] + model.log_prob(X), "prior × density"
    between = [(_STEPS[i], point_text(X[i], 3)) for i in _LABELLED_STEPS]
    ticks = [(0.0, END_LETTERS[0]), *between, (1.0, END_LETTERS[1])]
    across = Axis(limits=(0, 1), ticks=ticks, strong=END_LETTERS)
    section = Section(_STEPS, np.maximum(logs, -1e300))
    names = list(map(shortened, scene.trial.names))
    plot = section_plot(section, names, None, scene.settings.line_log, across, up)
    return Chart(f"From P to Q, under {model_title(key)}", [plot])
