"""The poster's claims about real data, on every CSV file in a folder.

    python -m benchmarks.real_data FOLDER

The last column of each file is the class. The tests are those of the Evidence page, and the table
adds LDA and `DiscriminantBlend` (Recommended).
"""

import argparse
from pathlib import Path

import pandas as pd

from stableqda.analysis import Entry, Plan
from stableqda.analysis.entries import RECOMMENDED
from stableqda.analysis.measures import METRICS
from stableqda.core.spec import Spec
from stableqda.errors import InputError
from stableqda.evidence.claims import real_data
from stableqda.evidence.experiment import Replicate, run_trials
from stableqda.evidence.report import markdown_table, verdict_report
from stableqda.tables import read_table

ENTRIES = (*real_data.ENTRIES, Entry("LDA", Spec(pooling=1.0)), Entry(RECOMMENDED, "recommended"))


def trial(path: Path) -> list[dict]:
    try:
        table = read_table(path)
        data = real_data.measurements_of(table, table.frame.columns[-1])
        return real_data.compare_on(path.stem, data, Plan(), ENTRIES)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def report(results: pd.DataFrame) -> str:
    parts = [verdict_report(real_data.CLAIM.title, real_data.judge(results))]
    for metric, rows in results.groupby("metric", sort=False):
        marks = (rows["low"] > 0).map({True: " +", False: ""}).mask(rows["high"] < 0, " −")
        cells = rows.assign(text=rows["value"].map("{:.2f}".format) + marks)
        table = cells.pivot(index="method", columns="data_set", values="text")
        table = table.reindex([entry.name for entry in ENTRIES]).fillna("cannot be fitted")
        parts += [markdown_table(table.reset_index(names=f"{METRICS[metric].name}, %")), ""]
    parts += ["+ and − mark results clearly better and worse than the Gaussian baseline.", ""]
    for each in results.drop_duplicates("data_set").itertuples():
        parts.append(
            f"- {each.data_set}: tail index {each.tail_index:.2f}, determinant ratio "
            f"10^{each.log10_ratio:.1f}, so the rule picks {each.rule_picks}. "
            f"The baseline is {each.baseline}. {each.why_stand_in}".strip()
        )
    return "\n".join(parts)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="The real-data claims, on a folder of CSV files.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int, default=-1, help="default: one for each core")
    options = parser.parse_args(arguments)
    paths = sorted(options.folder.glob("*.csv"))
    if not paths:
        parser.error(f"There is no .csv file in {options.folder}.")
    try:
        print(report(run_trials((Replicate(trial, (path,)) for path in paths), options.jobs)))
    except InputError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
