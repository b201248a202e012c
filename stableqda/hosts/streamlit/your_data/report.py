"""The report: one HTML file that needs no server and no network."""

from collections.abc import Sequence
from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from stableqda.analysis import Study, display, judge
from stableqda.charts import findings as figures
from stableqda.hosts.streamlit.your_data.parts import finished, usual_models
from stableqda.hosts.streamlit.your_data.ranking import ranking_html

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: #1f2430; max-width: 1080px;
  margin: 2rem auto; padding: 0 1rem; }}
h2 {{ margin-top: 2.2rem; }}
.answer {{ background: #eef0ff; border-radius: 8px; padding: 0.5rem 1.2rem; }}
.answer h2 {{ margin-top: 0.6rem; }}
.table {{ overflow: auto; max-height: 48rem; margin: 1rem 0; }}
table {{ border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }}
th, td {{ padding: 3px 10px; text-align: left; border-bottom: 1px solid #e3e5ea; }}
.charts {{ display: grid; gap: 1rem; margin: 1rem 0;
  grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); }}
@media print {{ .table {{ max-height: none; }} }}
</style>
<script>{plotly}</script></head>
<body><h1>{title}</h1>
{body}
</body></html>"""


def html_report(study: Study, name: str, notices: Sequence[str] = ()) -> str:
    diagnosis, comparison = study.diagnosed(), study.comparison
    verdict = judge(comparison, diagnosis)
    shown, table = usual_models(verdict), display.comparison_table(comparison, verdict)
    waiting = comparison.pending
    body = [
        f'<div class="answer"><h2>{escape(verdict.headline)}</h2>',
        _text(f"{verdict.certainty} {verdict.advice}", diagnosis.tails_sentence, verdict.rule),
        _text(f"Not yet fitted when this was made: {'; '.join(waiting)}.") if waiting else "",
        "</div><h2>Data</h2>",
        _text(display.setting_sentence(study), f"Features: {', '.join(study.data.features)}."),
        _text(*study.table.notes, *notices, *study.notes),
        "<h2>Comparison</h2>",
        ranking_html(table),
        _text(display.INTERVALS),
        _charts(figures.gaps_figure(verdict, verdict.metric)),
        f"<h2>Curves for {escape(study.positive)} against the rest</h2>",
        _charts(*figures.curve_figures(comparison, shown)),
        "<h2>Errors</h2>",
        _charts(*(figures.confusion_figure(comparison, each) for each in shown)),
        _charts(figures.bands_figure(comparison, shown)),
        _text(display.TAIL_RECALL),
        _table(display.tail_recall_table(comparison, finished(verdict))),
        "<h2>Diagnosis</h2>",
        _table(display.class_table(study)),
        _charts(figures.tail_index_figure(diagnosis)),
        _charts(figures.qq_figure(diagnosis), figures.tail_figure(diagnosis)),
        _text(diagnosis.rule_sentence),
        _table(display.rule_table(diagnosis)),
        _text(display.TAILS),
        _table(display.tails_table(diagnosis)),
    ]
    title = escape(f"Discriminant analysis of {name}")
    return _PAGE.format(title=title, plotly=get_plotlyjs(), body="\n".join(body))


def _text(*paragraphs: str) -> str:
    return "".join(f"<p>{escape(each)}</p>" for each in paragraphs)


def _table(frame: pd.DataFrame) -> str:
    return f'<div class="table">{frame.to_html(index=False, border=0, escape=True)}</div>'


def _charts(*drawn: go.Figure) -> str:
    divs = (
        figure.update_layout(template="plotly_white").to_html(
            {"displaylogo": False, "showSendToCloud": False},
            include_plotlyjs=False,
            full_html=False,
        )
        for figure in drawn
    )
    return f'<div class="charts">{"".join(divs)}</div>'
