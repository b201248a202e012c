"""A scene's rows as CSV that a spreadsheet opens as data."""

import csv
import io

from stableqda.core.cell_text import without_formula
from stableqda.live.plane.trial import TableTrial
from stableqda.live.scene import Scene


def data_csv(scene: Scene) -> str:
    """A table's two columns and class, or the generated training and held-out rows."""
    trial, file = scene.trial, io.StringIO()
    if isinstance(trial, TableTrial):
        header = [*trial.columns, trial.source.label if trial.source else "class"]
        parts = [(trial.training, list[str]())]
    else:
        header = [*trial.columns, "split", "class"]
        parts = [(trial.training, ["training"]), (trial.held_out, ["held-out"])]
    writer, names = csv.writer(file), list(map(without_formula, trial.names))
    writer.writerow(map(without_formula, header))
    for (X, codes), split in parts:
        rows = zip(X.tolist(), codes.tolist(), strict=True)
        writer.writerows([*point, *split, names[k]] for point, k in rows)
    text = file.getvalue()
    # Excel reads accents as UTF-8 only after a byte-order mark.
    return text if text.isascii() else f"\ufeff{text}"
