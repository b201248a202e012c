"""`stableqda predict`: a saved model's predictions for a file."""

from pathlib import Path
from typing import Any

from stableqda.analysis.saved_model import load_model
from stableqda.analysis.scoring import score_file
from stableqda.hosts.terminal.output import print_csv, print_notes
from stableqda.tables.spreadsheet import to_csv


def predict(model: Path, data: str, reading: dict[str, Any]) -> None:
    scored = score_file(load_model(model), data, **reading)
    print_notes([*(f"Warning: {each}" for each in scored.warnings), *scored.notes])
    print_csv(to_csv(scored.frame).decode())
