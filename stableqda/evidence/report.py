"""Results and verdicts as Markdown, for the terminal and the docs."""

import pandas as pd

from stableqda.evidence.verdicts import Verdict


def markdown_table(cells: pd.DataFrame) -> str:
    rows = [list(cells.columns), ["---"] * cells.shape[1], *cells.to_numpy()]
    texts = ([str(cell).replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in texts)


def verdict_report(title: str, verdict: Verdict) -> str:
    checks = pd.DataFrame(verdict.checks).set_axis(["Test", "Found", "Outcome"], axis=1)
    heading = f"### {title}: {verdict.outcome.lower()}"
    return f"{heading}\n\n{verdict.summary}\n\n{markdown_table(checks)}\n\n{verdict.remark}\n"
