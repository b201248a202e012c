"""The report: one HTML file with no script, which needs no server and no network."""

from collections.abc import Iterator, Sequence

from stableqda.analysis import Conclusion, Study, display, judge
from stableqda.analysis.comparison import Contender
from stableqda.analysis.decision import LIKELIEST, Decision, cut_curve, decide
from stableqda.analysis.distributions import column_distribution
from stableqda.analysis.explanation import explain_row
from stableqda.analysis.importance import Importance
from stableqda.analysis.picture import class_picture
from stableqda.charts.study import columns, models, tails
from stableqda.charts.study.cuts import cut_chart
from stableqda.charts.study.looks import height_of
from stableqda.charts.study.tables import STYLE, confusion_html, ranking_html, table_html
from stableqda.charts.text import html_text, shortened
from stableqda.live.charts import Chart, Size, chart_payload
from stableqda.tables.phrases import named

_WIDTH, _TALL = 1000, 385
_DISTRIBUTIONS = 4
_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: #1f2430; max-width: {width}px;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }}
h2 {{ margin-top: 2.4rem; break-after: avoid; }}
.answer {{ background: #eef0ff; border-radius: 8px; padding: 0.8rem 1.2rem; font-size: 1.15rem; }}
.charts {{ display: grid; gap: 1rem 2rem; margin: 1rem 0;
  grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)); }}
figure {{ margin: 0; break-inside: avoid; }}
figcaption {{ font-weight: 600; font-size: 0.9rem; }}
svg {{ max-width: 100%; height: auto; }}
.study-table {{ margin: 1rem 0; }}
{style}
@media print {{ .study-table {{ max-height: none; }} }}
</style></head>
<body><h1>{title}</h1>
{body}
</body></html>"""


def html_report(
    study: Study,
    name: str,
    notices: Sequence[str] = (),
    model: Contender | None = None,
    decision: Decision = LIKELIEST,
    row: int | None = None,
    changes: str = "",
) -> str:
    """The study as it stands, explained for `model` (the best) under `decision`, and one `row`.

    `changes` says how the model differs from those that were compared.
    """
    verdict = judge(study.comparison, study.diagnosed())
    model = model or study.model(verdict.best)
    body = [
        *_comparison(study, verdict, model, decision, changes),
        *_columns(study, model),
        *_row(study, model, decision, row),
        *_decision(study, model, decision),
        *_diagnostic(study, verdict),
        "<h2>The data</h2>",
        _text(display.setting_sentence(study), f"Features: {named(study.data.features, 60)}."),
        _text(*study.table.notes, *notices, *study.notes),
    ]
    title = html_text(f"Discriminant analysis of {shortened(name, 60)}")
    return _PAGE.format(title=title, width=_WIDTH, style=STYLE, body="\n".join(body))


def _comparison(
    study: Study, verdict: Conclusion, model: Contender, decision: Decision, changes: str
) -> Iterator[str]:
    comparison, picture = study.comparison, class_picture(study, model, decision)
    yield f'<p class="answer">{html_text(verdict.sentence)}</p>'
    if waiting := comparison.pending:
        yield _text(f"Not yet fitted when this was made: {'; '.join(waiting)}.")
    yield _text(study.warning or "", study.held_out_sentence)
    used = changes or model.name
    yield _text(f"The model that is explained below: {used}.")
    yield "<h2>Can these classes be told apart, and by what model?</h2>"
    scores = models.scores_chart(comparison, verdict, list(comparison.listed))
    height = max(_TALL, height_of(scores) or 0)
    yield _charts(
        models.picture_chart(picture, study.data, study.comparison.positive), scores, height=height
    )
    yield _text(models.picture_caption(picture), f"{verdict.certainty} {verdict.advice}")
    yield ranking_html(display.comparison_table(comparison, verdict))
    yield _text(display.INTERVALS)


def _columns(study: Study, model: Contender) -> Iterator[str]:
    importance = Importance(study, model).run()
    first = importance.table["column"][:_DISTRIBUTIONS]
    found = [column_distribution(study, model, name) for name in first]
    yield "<h2>Which columns matter?</h2>"
    yield _text(f"{importance.sentence} {importance.caveat}")
    yield _charts(columns.importance_chart(importance.table, importance.metric))
    yield _charts(
        *(columns.distribution_chart(each, study.data, study.comparison.positive) for each in found)
    )
    yield _text(*dict.fromkeys(each.caption for each in found))


def _row(study: Study, model: Contender, decision: Decision, row: int | None) -> Iterator[str]:
    if row is None:
        row = int(model.comparison.folds.rows[model.predictions.odds.argmax()])
    found = explain_row(study, model, row, decision=decision)
    yield "<h2>Why this row?</h2>"
    yield _text(f"{found.sentence} {found.unlike_sentence}")
    yield _charts(columns.contributions_chart(found))


def _decision(study: Study, model: Contender, decision: Decision) -> Iterator[str]:
    outcome = decide(model, decision)
    yield "<h2>Where is the cut?</h2>"
    yield _text(outcome.sentence, outcome.caveat)
    yield confusion_html(outcome.confusion, study.data.classes)
    if model.comparison.marker().truth.any():
        yield _charts(cut_chart(cut_curve(model, decision), outcome, title=model.name))
        yield _charts(models.curves_chart(study.comparison, study.comparison.ranking()[:3]))


def _diagnostic(study: Study, verdict: Conclusion) -> Iterator[str]:
    diagnosis, comparison = study.diagnosed(), study.comparison
    names = list(verdict.gaps[verdict.metric])
    yield "<h2>The poster's diagnostic</h2>"
    yield _text(diagnosis.tails_sentence, f"{diagnosis.rule_sentence} {verdict.rule}")
    yield table_html(display.rule_table(diagnosis), "The poster's rule", "yours")
    yield table_html(display.class_table(study), "The classes")
    yield _charts(tails.tail_index_chart(diagnosis), tails.bands_chart(comparison, names[:2]))
    yield _charts(tails.distances_chart(diagnosis))
    yield _text(display.TAIL_RECALL)
    yield table_html(display.tail_recall_table(comparison, names), "Tail recall")
    yield _text(display.TAILS)
    yield table_html(display.tails_table(diagnosis), "Every class and feature")


def _text(*paragraphs: str) -> str:
    return "".join(f"<p>{html_text(each)}</p>" for each in paragraphs if each)


def _charts(*charts: Chart | None, height: int | None = None) -> str:
    """Two to a row, or one across the page."""
    drawn = [chart for chart in charts if chart]
    width = _WIDTH if len(drawn) == 1 else _WIDTH / 2 - 16
    figures = (
        f"<figure><figcaption>{html_text(chart.title)}</figcaption>"
        f"{chart_payload(chart, Size(width, height or height_of(chart)))['svg']}</figure>"
        for chart in drawn
    )
    return f'<div class="charts">{"".join(figures)}</div>'
