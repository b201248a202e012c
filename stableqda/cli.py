"""The `stableqda` command. Each subcommand imports its own work, so that `--help` is instant."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from stableqda.errors import InputError

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments)
        options.run(options)
        sys.stdout.flush()
    except InputError as error:
        line = "".join(each if each.isprintable() else " " for each in str(error))
        print(f"stableqda: {line}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would fail again on its last flush
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return 0


def _serve(options: argparse.Namespace) -> None:
    from stableqda.hosts.streamlit.server import serve

    serve(options.host, options.port)


def _diagnose(options: argparse.Namespace) -> None:
    from stableqda.hosts.terminal.diagnose import diagnose

    diagnose(options, _reading(options))


def _predict(options: argparse.Namespace) -> None:
    from stableqda.hosts.terminal.predict import predict

    predict(options.model, options.data, _reading(options))


def _export(options: argparse.Namespace) -> None:
    from stableqda.hosts.site.export import export_site

    export_site(options.folder, options.lesson)


def _grade(options: argparse.Namespace) -> None:
    from stableqda.hosts.terminal.grade import grade

    grade(options.lesson, options.folder)


def _reading(options: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `read_table` that were given."""
    given = {
        key: getattr(options, key) for key in ("encoding", "header", "decimal", "sheet", "gaps")
    }
    given["separator"] = _SEPARATOR_NAMES.get(options.separator, options.separator)
    return {key: value for key, value in given.items() if value is not None}


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="stableqda", description="With no command, serve the dashboard.")
    parser.add_argument("--port", type=_port, help="default: the first free one from 8501")
    parser.add_argument("--host", help="default: 127.0.0.1. 0.0.0.0 serves a room, with no login")
    parser.set_defaults(run=_serve)
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, run: Any, summary: str) -> argparse.ArgumentParser:
        own = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        own.set_defaults(run=run)
        return own

    diagnose = command(
        "diagnose", _diagnose, "compare classifiers on a table, and diagnose its tails"
    )
    add = diagnose.add_argument
    add("--data", required=True, metavar="FILE", help="a table, or the name of a bundled set")
    add("--target", metavar="COLUMN", help="the label, by name or position from 0; else guessed")
    add("--json", action="store_true", help="print JSON in place of text")
    for add_group in (_add_reading, _add_columns, _add_holding_out, _add_comparison, _add_decision):
        add_group(diagnose)

    predict = command("predict", _predict, "print a saved model's predictions for a table, as CSV")
    add = predict.add_argument
    add("--model", required=True, type=Path, metavar="FILE", help="from --save-model, or the page")
    add("--data", required=True, metavar="FILE", help="with the model's columns, in any order")
    _add_reading(predict)

    add = command(
        "export", _export, "write the Playground and the Lessons as a static site"
    ).add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--lesson", type=Path, metavar="FILE", help="a lesson of your own to include")

    add = command(
        "grade", _grade, "mark a folder of hand-ins, and print the gradebook as CSV"
    ).add_argument
    add(
        "--lesson",
        required=True,
        type=Path,
        metavar="FILE",
        help="with its answers, or a ready one by name",
    )
    add("folder", type=Path, metavar="FOLDER")
    return parser


def _add_reading(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("reading (each is guessed unless given)").add_argument
    add("--encoding", help="such as UTF-8 or Windows-1252")
    add("--separator", metavar="MARK", help="one character, 'tab', or 'space' for aligned columns")
    add("--header", type=int, metavar="LINE", help="the line of the names, from 1; 0 for none")
    add("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','")
    add("--sheet", help="a workbook's sheet")
    add("--gaps", nargs="+", metavar="MARK", help="further words for a missing value, such as k.A.")


def _add_columns(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("rows and columns").add_argument
    add("--positive", metavar="CLASS", help="the class of interest; default: the rarest")
    add("--features", nargs="+", metavar="COLUMN", help="use exactly these")
    add("--drop", nargs="+", default=[], metavar="COLUMN", help="do not use these")
    add("--log", nargs="+", default=[], metavar="COLUMN", help="use sign(x) log(1 + |x|) of these")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    roles = "measurement, category, identifier, group, split or 'left out'"
    add("--role", nargs=2, metavar=("COLUMN", "ROLE"), help=roles, **repeated)
    codes = "the numbers that mean a gap there; with none, every number is a value"
    add("--gap-codes", nargs="+", metavar=("COLUMN", "NUMBER"), help=codes, **repeated)
    kept = "rows with a gap; default: keep"
    add(
        "--missing",
        choices=("keep", "drop", "impute"),
        metavar="keep|drop",
        default="keep",
        help=kept,
    )


def _add_holding_out(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group(
        "holding out (chosen from the table unless given)"
    ).add_argument
    add("--group", metavar="COLUMN", help="hold out together the rows that share its value")
    add("--split", metavar="COLUMN", help="the file's own division into training and test rows")
    add("--hold-out", metavar="WAY", help="rows, copies, blocks, or stem:COLUMN")
    add("--time-ordered", action="store_true", help="train on earlier rows, score later ones")
    add("--order-by", metavar="COLUMN", help="sort by these numbers or dates, for --time-ordered")
    add("--folds", type=int, default=5, metavar="N", help="from 2 to 20; default: 5")
    add("--seed", type=int, default=0, metavar="N", help="of the folds; default: 0")


def _add_comparison(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("comparison").add_argument
    add("--all", action="store_true", help="also compare every likelihood with every estimator")
    metrics = "error, balanced_accuracy, pr_auc, roc_auc, log_loss or tail_recall"
    add("--metric", metavar="NAME", help=f"{metrics}; default: error, or pr_auc for a rare class")
    add("--pooling", type=float, default=0.0, metavar="X", help="0 to 1, for models with none")
    add("--shrinkage", type=float, default=0.0, metavar="X", help="0 to 1, of the pooled scatter")
    add("--priors", type=float, nargs="+", metavar="P", help="one for each class, in sorted order")
    add("--symmetrize", action="store_true", help="apply a Yeo-Johnson transform to each column")
    add("--calibrate", action="store_true", help="recalibrate the scores")


def _add_decision(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("one model and its decision rule")
    add = group.add_argument
    add("--model", metavar="NAME", help="a row of the comparison; default: the best")
    add("--importance", action="store_true", help="also measure which columns matter to it")
    add("--save-model", type=Path, metavar="FILE", help="fit it on all rows, and save it")
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "--threshold",
        type=float,
        metavar="P",
        help="name the class of interest from this probability",
    )
    add(
        "--costs",
        type=float,
        nargs=2,
        metavar=("MISS", "FALSE_ALARM"),
        help="cut at the least cost",
    )
    add("--budget", type=int, metavar="N", help="raise at most this many alerts on held-out rows")
