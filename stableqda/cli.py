"""The `stableqda` command: the dashboard, or the diagnosis and comparison of one file."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from typing import NoReturn

from stableqda.analysis.measures import METRICS
from stableqda.analysis.plan import Plan
from stableqda.analysis.study import Settings, Study
from stableqda.analysis.summary import printable, summary_data, summary_text
from stableqda.errors import InputError
from stableqda.tables import read_table
from stableqda.tables.dataset import suggest
from stableqda.tables.phrases import quoted

BAD_INPUT, INTERRUPTED = 2, 130
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments)
        if options.command == "diagnose":
            _diagnose(options)
        else:
            from stableqda.hosts.streamlit.server import serve

            serve(options.host, options.port)
    except InputError as error:
        print(f"stableqda: {printable(str(error))}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _diagnose(options: argparse.Namespace) -> None:
    study, notes = _study(options)
    study.run()
    if options.json:
        print(json.dumps(summary_data(study, notes), indent=2, allow_nan=False))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(summary_text(study, notes))


def _study(options: argparse.Namespace) -> tuple[Study, list[str]]:
    table = read_table(
        options.data,
        encoding=options.encoding,
        separator=_SEPARATOR_NAMES.get(options.separator, options.separator),
        header=options.header,
        decimal=options.decimal,
        sheet=options.sheet,
    )
    choice = suggest(table, options.target)
    chosen, dropped, logged = (
        [table.column_name(name) for name in names]
        for names in (options.features or choice.features, options.drop, options.log)
    )
    plan = Plan(
        options.folds, options.time_ordered or bool(options.order_by), options.seed, tuple(logged)
    )
    shared = ("missing", "order_by", "metric", "pooling", "shrinkage", "symmetrize", "calibrate")
    settings = Settings(
        choice.label,
        tuple(name for name in chosen if name not in dropped),
        choice.positive if options.positive is None else options.positive,
        plan=plan,
        priors=options.priors and tuple(options.priors),
        **{name: getattr(options, name) for name in shared},
    )
    notes = list(table.notes)
    if options.target is None:
        notes.append(f"The label is guessed to be {quoted(choice.label)}; --target chooses it.")
    for name, reason in (choice.set_aside | choice.leaks).items():
        fate = "Used as asked" if name in settings.features else "Set aside"
        notes.append(f"{fate}: {quoted(name)} ({reason}).")
    if not settings.features:
        raise InputError(" ".join(["No feature is left. Name some with --features.", *notes[1:6]]))
    study = Study(table, settings)
    return study, notes + study.notes


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="stableqda", description="With no command, serve the dashboard.")
    parser.add_argument("--port", type=_port, help="default: the first free one from 8501")
    parser.add_argument("--host", help="default: 127.0.0.1. 0.0.0.0 serves a room, with no login")
    summary = "diagnose the tails of a table, and compare classifiers on it"
    command = parser.add_subparsers(dest="command").add_parser(
        "diagnose", help=summary, description=summary.capitalize() + "."
    )
    add = command.add_argument
    add("--data", required=True, metavar="FILE", help="CSV, TSV, text, gzip, XLSX or Parquet")
    add("--target", metavar="COLUMN", help="the label, by name or position from 0; else guessed")
    add("--json", action="store_true", help="print JSON in place of text")

    add = command.add_argument_group("reading (each is guessed unless given)").add_argument
    add("--encoding", help="such as UTF-8 or Windows-1252")
    add("--separator", metavar="MARK", help="one character, 'tab', or 'space' for aligned columns")
    add("--header", type=int, metavar="LINE", help="the line of the names, from 1; 0 for none")
    add("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','")
    add("--sheet", help="a workbook's sheet")

    add = command.add_argument_group("rows and columns").add_argument
    add("--positive", metavar="CLASS", help="the class of interest; default: the rarest")
    add("--features", nargs="+", metavar="COLUMN", help="use exactly these")
    add("--drop", nargs="+", default=[], metavar="COLUMN", help="do not use these")
    add("--log", nargs="+", default=[], metavar="COLUMN", help="use sign(x) log(1 + |x|) of these")
    add("--missing", choices=("drop", "impute"), default="drop", help="impute: each fold's median")

    add = command.add_argument_group("comparison").add_argument
    add("--folds", type=int, default=5, metavar="N", help="from 2 to 20; default: 5")
    add("--time-ordered", action="store_true", help="train on earlier rows, score later ones")
    add("--order-by", metavar="COLUMN", help="sort by these numbers or dates, for --time-ordered")
    add("--seed", type=int, default=0, metavar="N", help="of the stratified folds; default: 0")
    add("--metric", choices=list(METRICS), help="default: error, or pr_auc for a rare class")
    add("--pooling", type=float, default=0.0, metavar="X", help="0 to 1, for models with none")
    add("--shrinkage", type=float, default=0.0, metavar="X", help="0 to 1, of the pooled scatter")
    add("--priors", type=float, nargs="+", metavar="P", help="one for each class, in sorted order")
    add("--symmetrize", action="store_true", help="apply a Yeo-Johnson transform to each column")
    add("--calibrate", action="store_true", help="recalibrate the scores")
    return parser
