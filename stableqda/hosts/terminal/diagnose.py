"""`stableqda diagnose`: the answer of the Your data page, for one file."""

import json
import os
import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from stableqda.analysis import Decision, Importance, Plan, Settings, Study, suggest_settings
from stableqda.analysis.comparison import Contender
from stableqda.analysis.summary import Findings, summary_data
from stableqda.bundled import BUNDLED, load_bundled
from stableqda.core.stopping import only_while
from stableqda.errors import InputError
from stableqda.hosts.terminal.output import print_notes, print_text, show_progress
from stableqda.hosts.terminal.text import summary_text
from stableqda.tables import Table, read_table
from stableqda.tables.dataset import suggest
from stableqda.tables.phrases import named, quoted
from stableqda.threads import serial_blas

_AS_GIVEN = ("missing", "order_by", "pooling", "shrinkage", "symmetrize", "calibrate", "hold_out")
MOST_SET_ASIDE = 30


def diagnose(options: Namespace, reading: dict[str, Any]) -> None:
    """On Ctrl+C it prints what is finished, and passes the interruption on."""
    decision = _decision(options)
    if options.save_model:
        _check_target(options.save_model, Path(options.data))
    try:
        show_progress("Reading the file")
        study, notes = _study(options, reading)
        name = _model_name(study, options.model)
        findings = Findings(study, notes, decision)
        try:
            with _stopped_by_ctrl_c():
                findings = _run(findings, name, options.importance)
                if options.save_model:
                    _save(study, study.model(name), decision, options.save_model)
        except KeyboardInterrupt:
            with suppress(InputError):  # that no model has finished
                finished = name if name in study.comparison.results else None
                _print(findings._replace(model=study.model(finished)), options.json)
            raise
        _print(findings, options.json)
    finally:
        show_progress("")


@contextmanager
def _stopped_by_ctrl_c() -> Iterator[None]:
    """Ctrl+C reaches only the main thread, which would then wait for the others to finish."""
    pressed = Event()

    def interrupt(*_: object) -> None:
        pressed.set()
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        with only_while(lambda: not pressed.is_set()):
            yield
    finally:
        signal.signal(signal.SIGINT, before)


@serial_blas
def _run(findings: Findings, name: str | None, with_importance: bool) -> Findings:
    study = findings.study
    for share, what in study.steps():
        show_progress(f"{share:4.0%}  {what}. Ctrl+C prints what is finished.")
    model = study.model(name)
    importance = Importance(study, model) if with_importance else None
    for share, what in importance.steps() if importance else ():
        show_progress(f"{share:4.0%}  {what}")
    return findings._replace(model=model, importance=importance)


def _print(findings: Findings, as_json: bool) -> None:
    show_progress("")
    if as_json:
        print(json.dumps(summary_data(findings), indent=2, allow_nan=False))
    else:
        print_text(summary_text(findings))


def _check_target(target: Path, data: Path) -> None:
    """Before the work, which may take minutes."""
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError(
            f"Cannot write {quoted(str(target), 200)}. Name a file in a folder of yours."
        )
    if target.exists() and data.exists() and target.samefile(data):
        raise InputError("--save-model names the data file, which it would overwrite.")


def _save(study: Study, model: Contender, decision: Decision, target: Path) -> None:
    from stableqda.analysis.saved_model import final_model

    show_progress(f"Fitting {model.name} on all the rows")
    saved = final_model(study, model, decision)
    try:
        target.write_bytes(saved.to_bytes())
    except OSError as error:
        raise InputError(f"Cannot write {quoted(str(target), 200)}: {error.strerror}.") from None
    show_progress("")
    print_notes([f"Saved {target}: {saved.description}"])


def _decision(options: Namespace) -> Decision:
    if options.threshold is not None:
        return Decision.at_probability(options.threshold)
    if options.costs:
        return Decision("costs", miss=options.costs[0], false_alarm=options.costs[1])
    return Decision() if options.budget is None else Decision("budget", budget=options.budget)


def _model_name(study: Study, wanted: str | None) -> str | None:
    names = {name.casefold(): name for name in study.comparison.listed}
    if wanted is not None and wanted.casefold() not in names:
        raise InputError(f"--model is one of {named(study.comparison.listed, 30)}.")
    return wanted and names[wanted.casefold()]


def _study(options: Namespace, reading: dict[str, Any]) -> tuple[Study, list[str]]:
    bundled = options.data if options.data in BUNDLED and not Path(options.data).exists() else None
    table = load_bundled(bundled) if bundled else read_table(options.data, **reading)
    settings = _settings(table, options, bundled)
    guessed = (
        options.target is None and not bundled and "label" not in dict(settings.roles).values()
    )
    choice = suggest(table, None if guessed else settings.label, settings.overrides)
    if guessed and choice.rivals:
        raise InputError(
            f"Which column is the label: {named(choice.rivals)}? Name it with --target."
        )
    aside = [
        f"{'Used as asked' if name in settings.features else 'Set aside'}: {quoted(name)} ({why})."
        for name, why in (choice.leaks | choice.set_aside).items()
    ]
    if not settings.features:
        raise InputError(" ".join(["No feature is left. Name some with --features.", *aside[:5]]))
    if len(aside) > MOST_SET_ASIDE:
        aside[MOST_SET_ASIDE:] = [
            f"And {len(aside) - MOST_SET_ASIDE:,} more columns are set aside."
        ]
    guess = f"The label is guessed to be {quoted(choice.label)}; --target chooses it."
    study = Study(table, settings)
    return study, [*table.notes, *([guess] if guessed else []), *aside, *study.notes]


def _settings(table: Table, options: Namespace, bundled: str | None) -> Settings:
    usual = suggest_settings(table, options.target, _overrides(table, options), bundled)
    chosen, dropped, logged = (
        [table.column_name(name) for name in names]
        for names in (options.features or usual.features, options.drop, options.log)
    )
    in_time = options.time_ordered or bool(options.order_by) or usual.plan.time_ordered
    return replace(
        usual,
        features=tuple(name for name in chosen if name not in dropped),
        positive=usual.positive if options.positive is None else options.positive,
        plan=Plan(options.folds, in_time, options.seed, tuple(logged)),
        metric=options.metric or usual.metric,
        priors=options.priors and tuple(options.priors),
        grid=options.all,
        **{name: getattr(options, name) for name in _AS_GIVEN},
    )


def _overrides(table: Table, options: Namespace) -> dict[str, Any]:
    pairs = [*options.role, (options.group, "group"), (options.split, "split")]
    roles = {table.column_name(name): role for name, role in pairs if name is not None}
    gap_codes = {}
    for name, *codes in options.gap_codes:
        try:
            gap_codes[table.column_name(name)] = [float(code) for code in codes]
        except InputError:
            raise
        except ValueError:
            raise InputError(
                "--gap-codes takes a column and numbers; --gaps takes words."
            ) from None
    return {"roles": roles, "gap_codes": gap_codes}
