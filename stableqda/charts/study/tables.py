"""A study's tables as HTML, for the page and the report alike. Every cell stays text."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from stableqda.charts.study.looks import labels
from stableqda.charts.text import html_text, shortened
from stableqda.core.arrays import Ints

_ACCENT = "99,102,241"
_LONGEST_CELL = 60
STYLE = f"""
.study-table {{ overflow: auto; max-height: 34rem; }}
.study-table table {{ border-collapse: collapse; font-size: 0.85rem;
  font-variant-numeric: tabular-nums; }}
.study-table th, .study-table td {{ padding: 0.2rem 0.55rem; text-align: right;
  white-space: nowrap; border: 0; unicode-bidi: isolate; }}
.study-table tbody {{ border-top: 1px solid rgba(128,128,128,0.22); }}
.study-table thead th {{ font-weight: 600; }}
.study-table tbody th {{ font-weight: 500; }}
.study-table tr > :first-child, .ranking tr > :nth-child(2) {{ text-align: left; }}
.study-table .marked, .ranking [data-standing$="best"] {{ background: rgba({_ACCENT},0.22); }}
.ranking table {{ width: 100%; }}
.ranking td[colspan] {{ white-space: normal; text-align: left; opacity: 0.75; }}
.ranking .remark td {{ padding: 0 0.5rem 0.2rem 1.2rem; font-size: 0.78rem; }}
.ranking [data-standing="within chance"] {{ background: rgba({_ACCENT},0.08); }}
.ranking [data-standing="to come"] {{ opacity: 0.55; }}
.confusion td {{ min-width: 2.6rem; }}
"""


def table_html(frame: pd.DataFrame, name: str, marked: str = "\0") -> str:
    """`name` is read out for the table. Cells that end in `marked` are highlighted."""

    def cell(value: object) -> str:
        look = ' class="marked"' if str(value).endswith(marked) else ""
        return f"<td{look}>{_short(value)}</td>"

    bodies = [
        f'<tbody><tr><th scope="row">{_short(first)}</th>{"".join(map(cell, rest))}</tr></tbody>'
        for first, *rest in frame.to_numpy()
    ]
    return _framed(frame.columns, bodies, name)


def ranking_html(table: pd.DataFrame) -> str:
    """From `display.comparison_table`. A remark or a reason runs the width of its row."""
    titles, bodies = table.columns[:-1], []
    for line in table.to_numpy():
        name, standing, *figures, remark = map(html_text, line)
        cells = "".join(f"<td>{figure}</td>" for figure in figures)
        if not any(figures):
            cells = f'<td colspan="{len(figures)}">{remark}</td>'
        elif remark:
            cells += f'</tr><tr class="remark"><td colspan="{len(titles)}">{remark}</td>'
        bodies.append(
            f'<tbody data-standing="{standing}"><tr><th scope="row">{name}</th>'
            f"<td>{standing}</td>{cells}</tr></tbody>"
        )
    return _framed(titles, bodies, "Models, best first", "ranking")


def confusion_html(counts: Ints, classes: Iterable[object]) -> str:
    """Shaded by the share of each true class, so that a rare class still shows."""
    names, bodies = labels(classes), []
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    for name, line, shades in zip(names, counts, shares, strict=True):
        cells = "".join(
            f'<td style="background: rgba({_ACCENT},{0.5 * share:.2f})">{count:,}</td>'
            for count, share in zip(line, shades, strict=True)
        )
        bodies.append(f'<tbody><tr><th scope="row">{html_text(name)}</th>{cells}</tr></tbody>')
    return _framed(["True ↓, predicted →", *names], bodies, "Confusion matrix", "confusion")


def _short(value: object) -> str:
    return html_text(shortened(value, _LONGEST_CELL))


def _framed(titles: Sequence[object], bodies: Sequence[str], name: str, kind: str = "") -> str:
    head = "".join(f'<th scope="col">{_short(title)}</th>' for title in titles)
    return (
        f'<div class="study-table {kind}" tabindex="0" role="region" aria-label="{name}">'
        f"<table><thead><tr>{head}</tr></thead>{''.join(bodies)}</table></div>"
    )
