"""A study's findings as text for a terminal."""

import re
import textwrap

import pandas as pd

from stableqda.analysis import Conclusion, Diagnosis, Study, decide, display, judge
from stableqda.analysis.summary import Findings
from stableqda.analysis.wording import printable
from stableqda.tables.phrases import shown

MOST_TAIL_LINES = 40
MOST_COLUMNS = 20
MOST_CLASSES_ACROSS = 12
WIDTH, WIDEST_CELL = 100, 60
Parts = list[str | pd.DataFrame | None]


def summary_text(findings: Findings) -> str:
    """The answer comes last, where it stays on the screen."""
    study = findings.study
    verdict = judge(study.comparison, study.diagnosis)
    unfinished = [name for name in study.comparison.pending if name in study.comparison.listed]
    sections: dict[str, Parts] = {
        "Data": [display.setting_sentence(study), *findings.notes],
        "Diagnosis": _diagnosis(study, study.diagnosis, verdict) if study.diagnosis else [],
        "Comparison": _comparison(study, verdict),
        "Columns": _columns(findings),
        "Decision": _decision(findings),
        "Answer": [
            f"Interrupted before {', '.join(unfinished)} finished." if unfinished else None,
            verdict.sentence,
            study.held_out_sentence,
            study.warning,
        ],
    }
    blocks = (
        "\n".join(
            [title, "=" * len(title), *(_printed(p) for p in parts if p is not None)]
        ).rstrip()
        for title, parts in sections.items()
        if parts
    )
    return re.sub("\n{3,}", "\n\n", "\n\n".join(blocks))


def _diagnosis(study: Study, diagnosis: Diagnosis, verdict: Conclusion) -> Parts:
    if not diagnosis.features:
        return [diagnosis.tails_sentence]
    tails: Parts = [display.tails_table(diagnosis)]
    if len(diagnosis.tails) > MOST_TAIL_LINES:
        heaviest = diagnosis.tails["tail_index"].to_numpy().argsort(kind="stable")[:MOST_TAIL_LINES]
        some = (
            f"The {len(heaviest)} heaviest tails of {len(diagnosis.tails):,}; --json has them all."
        )
        tails = [some, display.tails_table(diagnosis).iloc[heaviest]]
    rule = [diagnosis.rule_sentence, display.rule_table(diagnosis), verdict.rule]
    return [diagnosis.tails_sentence, display.class_table(study), *tails, *rule]


def _comparison(study: Study, verdict: Conclusion) -> Parts:
    comparison = study.comparison
    table = display.comparison_table(comparison, verdict)
    remarks = table[table["Remark"] != ""].groupby("Remark", sort=False)["Model"].agg(", ".join)
    parts: Parts = [
        table.drop(columns="Remark"),
        display.INTERVALS,
        f"{verdict.headline} {verdict.certainty} {verdict.advice}",
        *(f"{models}: {remark}" for remark, models in remarks.items()),
    ]
    if study.settings.grid:
        parts += ["", display.grid_caption(comparison), display.grid_table(comparison)]
    if comparison.marker().tail_total.any():
        recall = display.tail_recall_table(comparison, comparison.ranking())
        parts += ["", display.TAIL_RECALL, recall.iloc[:, : 2 + MOST_CLASSES_ACROSS]]
    return parts


def _columns(findings: Findings) -> Parts:
    if findings.importance is None:
        return []
    table = display.importance_table(findings.importance)
    return [findings.importance.sentence, table.head(MOST_COLUMNS), findings.importance.caveat]


def _decision(findings: Findings) -> Parts:
    if findings.model is None:
        return []
    outcome, classes = decide(findings.model, findings.decision), findings.study.data.classes
    few = len(classes) <= MOST_CLASSES_ACROSS
    matrix = display.confusion_table(list(classes), outcome.confusion) if few else None
    return [f"{findings.model.name}: {outcome.sentence}", outcome.caveat or None, matrix]


def _printed(part: str | pd.DataFrame) -> str:
    if isinstance(part, str):
        return textwrap.fill(printable(part), WIDTH, subsequent_indent="  ")
    lines = [[_cell(each) for each in line] for line in (part.columns, *part.to_numpy())]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n" + "".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)


def _cell(value: object) -> str:
    return printable(shown(value, WIDEST_CELL))
