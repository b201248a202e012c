"""Each claim's results at its stated settings, stored so that the page opens on its verdicts.

`python -m stableqda.evidence --store` writes them, and a test compares them with a fresh run.
"""

from functools import cache
from pathlib import Path

import pandas as pd

from stableqda.evidence import CLAIMS
from stableqda.evidence.verdicts import Verdict

FOLDER = Path(__file__).with_name("results")


def store_results(key: str, results: pd.DataFrame) -> None:
    results.to_csv(
        FOLDER / f"{key}.csv", index=False, float_format="%.8g", na_rep="nan", lineterminator="\n"
    )


def stored_results(key: str) -> pd.DataFrame:
    return pd.read_csv(FOLDER / f"{key}.csv", keep_default_na=False, na_values=["nan"])


@cache
def stored_verdict(key: str) -> Verdict:
    return CLAIMS[key].judge(stored_results(key))
