"""Each claim's charts, by the name on their switch, and how to read them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go

from stableqda.analysis.measures import METRICS
from stableqda.charts.evidence.curves import error_curves, reliability_chart
from stableqda.charts.evidence.set_panels import set_panels
from stableqda.charts.evidence.winner_map import winner_map
from stableqda.evidence.claims import (
    calibration,
    consistency,
    contamination,
    fixed_alpha,
    likelihood_first,
    real_data,
    winners,
)
from stableqda.evidence.methods import BAYES, EXACT, GAUSSIAN, ROBUST, RULE, STANDARD

Chart = Callable[[pd.DataFrame], go.Figure]


class ClaimCharts(NamedTuple):
    charts: dict[str, Chart]
    caption: str = "Lines are means over seeds, and bands their 95% intervals."


def _curves(x: str, *shown: str, minus: str | None = None) -> Chart:
    return partial(error_curves, x=x, shown=shown, minus=minus)


VIEWS = {
    winners.CLAIM.key: ClaimCharts(
        {
            "The poster's three": partial(winner_map, contenders=winners.CONTENDERS),
            "With the exact likelihood": partial(
                winner_map, contenders=[*winners.CONTENDERS, EXACT]
            ),
        },
        "Each cell names the lowest error, and its lead over the next in points, with a 95% "
        "interval over seeds. A faint cell has no clear winner.",
    ),
    likelihood_first.CLAIM.key: ClaimCharts(
        {
            "Error": _curves(
                "alpha", GAUSSIAN, STANDARD, likelihood_first.GAUSSIAN_ROBUST, ROBUST, EXACT, BAYES
            )
        }
    ),
    consistency.CLAIM.key: ClaimCharts(
        {
            "Error": _curves("rows", GAUSSIAN, STANDARD, ROBUST, EXACT, BAYES),
            "Close to the Bayes rate": _curves(
                "rows", ROBUST, consistency.TRUE_SURROGATE, EXACT, minus=BAYES
            ),
        }
    ),
    fixed_alpha.CLAIM.key: ClaimCharts(
        {
            "Against 1.5": _curves(
                "alpha",
                fixed_alpha.TRUE,
                fixed_alpha.FITTED,
                fixed_alpha.PER_CLASS,
                minus=fixed_alpha.FIXED,
            ),
            "Error": _curves("alpha", GAUSSIAN, fixed_alpha.FIXED, EXACT, BAYES),
            "Exact likelihood": _curves("alpha", fixed_alpha.EXACT_FIXED, EXACT, minus=BAYES),
        }
    ),
    contamination.CLAIM.key: ClaimCharts(
        {
            "Error on clean test rows": _curves(
                "contamination", GAUSSIAN, STANDARD, ROBUST, RULE, EXACT, BAYES
            )
        }
    ),
    calibration.CLAIM.key: ClaimCharts(
        {
            "The poster's": partial(reliability_chart, shown=(GAUSSIAN, STANDARD, RULE)),
            "Two remedies": partial(
                reliability_chart, shown=(RULE, calibration.RECALIBRATED, EXACT)
            ),
        }
    ),
    real_data.CLAIM.key: ClaimCharts(
        {METRICS[key].name: partial(set_panels, metric=key) for key in real_data.JUDGED_METRICS},
        "★ marks the rule's pick. A whisker is the 95% interval of the difference from Gaussian "
        "QDA, or its stand-in: the difference is clear if it misses the end of that bar.",
    ),
}
