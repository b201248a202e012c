"""Predictions for a second file: one line for each of its rows, before its own columns as typed."""

from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from stableqda.analysis.exports import beside
from stableqda.analysis.saved_model import SavedModel
from stableqda.core.posteriors import log_odds, posterior
from stableqda.errors import InputError
from stableqda.tables import Table
from stableqda.tables.phrases import quoted
from stableqda.tables.reader import read_companion
from stableqda.tables.treatment import Treatment


class Scored(NamedTuple):
    """`warnings` name the columns that are unlike the training ones; `notes` the stray cells."""

    frame: pd.DataFrame
    notes: list[str]
    warnings: list[str]


def score_file(model: SavedModel, source: str | PathLike[str] | bytes, **reading: Any) -> Scored:
    """The keywords are those of `read_table`."""
    table = read_companion(source, model.reading, **reading)
    treatment = _treatment_for(model, table)
    treated = treatment.apply(table)
    scores, classes = model.scores(treated.X), model.classes
    names = (f"probability of {label}" for label in classes)
    ours = {
        "predicted class": pd.Categorical.from_codes(model.decided(scores), pd.Index(classes)),
        f"log-odds of {classes[model.positive]}": log_odds(scores, model.positive),
        **dict(zip(names, posterior(scores).T, strict=True)),
        "values filled in": np.isnan(treated.X).sum(axis=1),
    }
    frame = beside(pd.DataFrame(ours), table.as_typed().reset_index(drop=True))
    return Scored(frame, [*_reading_notes(table, treatment), *treated.notes], treated.warnings)


def _reading_notes(table: Table, treatment: Treatment) -> list[str]:
    """Less those on columns that pass through, and on stray cells, which the treatment names."""
    used = {name.casefold() for name in treatment.names}
    silent = [name for name in table.frame if name.casefold() not in used or name in table.strays]
    openings = tuple(f"In {quoted(name)}:" for name in silent)
    return [note for note in table.notes if not note.startswith(openings)]


def _treatment_for(model: SavedModel, table: Table) -> Treatment:
    """A file with no header has the first file's columns in order, with or without the label."""
    theirs = list(table.frame.columns)
    if theirs != [f"column {j}" for j in range(len(theirs))]:
        return model.treatment
    unlabelled = [name for name in model.file_columns if name != model.label]
    for ours in (unlabelled, model.file_columns):
        if len(ours) == len(theirs):
            renamed = dict(zip(ours, theirs, strict=True))
            return Treatment(
                tuple(replace(f, name=renamed[f.name]) for f in model.treatment.features)
            )
    raise InputError(
        f"The file has no header, so it needs the first file's {len(unlabelled):,} columns "
        f"besides the label, in the same order. It has {len(theirs):,}."
    )
