"""Which columns matter: how much worse the held-out score gets when one is shuffled."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stableqda.analysis.comparison import Contender
from stableqda.analysis.intervals import Measure, paired_interval
from stableqda.analysis.measures import METRICS
from stableqda.analysis.screening import separations
from stableqda.analysis.study import Study
from stableqda.core.arrays import Ints
from stableqda.core.holdout.folds import thin
from stableqda.tables.phrases import named, quoted

MOST_ROWS, MOST_VALUES = 8000, 1_000_000
MOST_COLUMNS, SHORTLIST = 100, 25
SHUFFLED_ROWS, MOST_SHUFFLES = 3000, 5


class Importance:
    """Permutation importance, by the comparison's measure. `steps()` fills in `table`.

    Each fold's own model scores that fold's rows, with one column shuffled among them. Of more
    than MOST_COLUMNS, each fold tries only the SHORTLIST that part its training rows best.
    """

    caveat = "Columns that can stand in for each other may each seem to matter little."

    def __init__(self, study: Study, model: Contender) -> None:
        self._data, self._model = study.data, model
        comparison = model.comparison
        self.metric, folds = comparison.metric, comparison.folds
        most_rows = min(MOST_ROWS, max(MOST_VALUES // self._data.X.shape[1], 200))
        sample = thin(comparison.marker().codes, most_rows)
        self._marker = comparison.marker().of_sample(sample)
        self._rows, self._folds = folds.rows[sample], folds.number[folds.rows[sample]]
        self._intact = model.predictions.of_rows(sample)
        self._found: dict[str, tuple[float, float, float]] = {}
        self._shortlisted = len(comparison.plan.used(self._data.column_names)) > MOST_COLUMNS

    @property
    def table(self) -> pd.DataFrame:
        """column, value, low, high: the loss in the measure with its 95% interval, most first."""
        lines = [(name, *figures) for name, figures in self._found.copy().items()]
        table = pd.DataFrame(lines, columns=["column", "value", "low", "high"])
        return table.sort_values("value", ascending=False, kind="stable", ignore_index=True)

    @property
    def sentence(self) -> str:
        table, metric = self.table, METRICS[self.metric]
        clear = table[table["low"] > 0]
        if clear.empty:
            text = f"Shuffling any one column does not clearly worsen the {metric.phrase}."
        else:
            first, *others = clear["column"]
            loss = metric.show_gap(clear["value"].iloc[0], "") + metric.unit
            text = (
                f"{quoted(first)} matters most: shuffling it worsens the {metric.phrase} by {loss}."
            )
            if others:
                text += f" Next come{'s' if len(others) == 1 else ''} {named(others, 3)}."
        if self._shortlisted:
            text += (
                f" Each fold tried only the {SHORTLIST} columns that part its training rows best."
            )
        return text

    def steps(self) -> Iterator[tuple[float, str]]:
        yield 0.0, "which columns matter"
        folds_by_column, names = self._folds_by_column(), self._data.column_names
        intact, sign = self._marker.measure(self.metric, self._intact), METRICS[self.metric].sign
        shuffles = int(np.clip(SHUFFLED_ROWS // len(self._rows), 1, MOST_SHUFFLES))
        for done, (column, folds) in enumerate(folds_by_column.items()):
            if names[column] not in self._found:
                yield done / len(folds_by_column), f"the importance of {quoted(names[column])}"
                shuffled = self._shuffled(column, folds, shuffles)
                low, value, high = sorted(sign * each for each in paired_interval(intact, shuffled))
                self._found[names[column]] = (value + 0, low + 0, high + 0)

    def run(self) -> "Importance":
        for _ in self.steps():
            pass
        return self

    def _folds_by_column(self) -> dict[int, list[int]]:
        comparison = self._model.comparison
        used = comparison.plan.positions(self._data.column_names)
        found: dict[int, list[int]] = {}
        for fold in np.unique(self._folds).tolist():
            columns: Ints = used
            if self._shortlisted:
                merits = separations(self._data, comparison.folds.training(fold))[used]
                columns = used[np.argsort(-merits, kind="stable")[:SHORTLIST]]
            for column in columns.tolist():
                found.setdefault(column, []).append(fold)
        return found

    def _shuffled(self, column: int, folds: list[int], shuffles: int) -> Measure:
        """The mean measure over several shuffles, which are scored in one call a fold."""
        rng, marker = np.random.default_rng(column), self._marker
        tries = [self._intact.of_rows(np.arange(len(self._rows))) for _ in range(shuffles)]
        for fold in folds:
            at = np.flatnonzero(self._folds == fold)
            X = np.tile(self._data.X[self._rows[at]], (shuffles, 1))
            # A sample has too many of the rare classes, so the values come from the whole fold.
            donors = self._model.comparison.folds.held_out(fold)
            drawn = np.concatenate([rng.permutation(donors)[: len(at)] for _ in tries])
            X[:, column] = self._data.X[drawn, column]
            scores = np.split(self._model.in_fold(fold).scores(X), shuffles)
            for predictions, own in zip(tries, scores, strict=True):
                predictions.fill(at, own, marker.codes[at], marker.positive)
        values, parts = zip(*(marker.measure(self.metric, each) for each in tries), strict=True)
        return Measure(float(np.mean(values)), np.mean(parts, axis=0))
