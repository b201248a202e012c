"""Can these classes be told apart, and by what model?"""

from functools import partial

import streamlit as st

from stableqda.analysis import Conclusion, decide, display
from stableqda.analysis.comparison import Contender
from stableqda.analysis.exports import Disagreement
from stableqda.analysis.measures import METRICS
from stableqda.analysis.picture import FlatView, class_picture
from stableqda.charts.study.models import gaps_chart, picture_caption, picture_chart, scores_chart
from stableqda.charts.study.tables import confusion_html, ranking_html
from stableqda.charts.text import markdown_text
from stableqda.hosts.streamlit.your_data.choices import USUAL_MODELS, Choices
from stableqda.hosts.streamlit.your_data.parts import (
    chart,
    download_csv,
    explained,
    fold,
    grid,
    headline,
    kept,
    pick,
    show_notes,
    table,
)
from stableqda.hosts.streamlit.your_data.plane import show_plane
from stableqda.hosts.streamlit.your_data.roles import set_aside_notes, show_column_notes
from stableqda.hosts.streamlit.your_data.work import Answer, Once, Work
from stableqda.tables.dataset import Choice

MOST_ROWS_SHOWN = 500
_HEIGHT = 385


def picture_of(work: Work, answer: Answer | None) -> FlatView:
    """With a quick model's boundary, until that of the page's model has been found."""
    study = work.study
    if answer and work.job.done:
        asked = (answer.model, answer.choices.decision)
        draw = partial(class_picture, study, *asked)
        if done := work.finished("picture", asked, lambda: Once("the boundary", draw)):
            return done.value
    return work.keep("picture", study, lambda: class_picture(study))


def show_first_screen(
    work: Work,
    choices: Choices,
    choice: Choice,
    verdict: Conclusion | None,
    answer: Answer | None,
    is_done: bool,
) -> None:
    """One sentence and two pictures, which fill in as the models finish."""
    study = work.study
    if verdict:
        headline(verdict.sentence if is_done else f"So far: {verdict.sentence}")
    elif not is_done:
        headline("Comparing the models…")
    left, right = st.columns(2, gap="medium")
    with right:
        best = [verdict.best] if verdict else []
        names = list(dict.fromkeys([*USUAL_MODELS, *best]))
        chart("scores", scores_chart(study.comparison, verdict, names), _HEIGHT)
        show_notes([study.held_out_sentence])
    with left, explained():
        place = st.container()  # above any progress bar
        picture = picture_of(work, answer)
        with place:
            chart("picture", picture_chart(picture, study.data, study.comparison.positive), _HEIGHT)
            show_notes([picture_caption(picture)])
    said = show_column_notes(choices, choice)
    notes = [note for note in study.notes if note not in said]
    show_notes([display.setting_sentence(study), *notes, *set_aside_notes(choice)[:6]])


def show_more(answer: Answer) -> None:
    """What lies under the first screen, each part computed when it is opened."""
    sections = {
        "measures": ("Every measure, and how sure the ranking is", _show_measures),
        "grid": ("The grid of likelihoods and estimators", _show_grid),
        "rival": ("Where two models disagree", _show_rival),
        "plane": ("Try the models live, in two dimensions", show_plane),
    }
    for name, (title, show) in sections.items():
        if box := fold(answer.choices, name, title):
            with box, explained():
                show(answer)


def _show_measures(answer: Answer) -> None:
    verdict, choices = answer.verdict, answer.choices
    st.markdown(markdown_text(f"{verdict.certainty} {verdict.advice}"))
    st.html(ranking_html(display.comparison_table(answer.study.comparison, verdict)))
    st.caption(display.INTERVALS)
    key = choices.gap_metric or verdict.metric
    st.segmented_control(
        "Paired intervals for",
        list(METRICS),
        required=True,
        format_func=lambda key: METRICS[key].name,
        **kept(choices, "gap_metric", key),
    )
    chart("gaps", gaps_chart(verdict, key))


def _show_grid(answer: Answer) -> None:
    comparison = answer.study.comparison
    table(display.grid_table(comparison), "Likelihoods and estimators")
    st.caption(
        f"{display.grid_caption(comparison)} While this is open, these models "
        "join the ranking and can be chosen as the page's model."
    )


def _show_rival(answer: Answer) -> None:
    study, model = answer.study, answer.model
    if not (others := [name for name in answer.finished if name != model.name]):
        st.caption("This needs a second model.")
        return
    rival = study.model(pick(answer.choices, "rival", f"{model.name} against", others, width=300))
    for column, each in zip(st.columns(2), (model, rival), strict=True):
        counts = decide(each, answer.choices.decision).confusion
        column.markdown(f"**{each.name}**")
        column.html(confusion_html(counts, study.data.classes))
    show_disagreement(answer, model, rival, (model.name, rival.name))


def show_disagreement(
    answer: Answer, first: Contender, second: Contender, names: tuple[str, str]
) -> None:
    """Both under the page's decision rule."""
    asked = (first, second, answer.choices.decision)
    found = answer.work.keep("disagreement", asked, lambda: Disagreement(answer.study, *asked))
    if not found.count:
        st.markdown("**The two give every held-out row the same class.**")
        return
    st.markdown(
        f"**They disagree on {found.count:,} held-out rows.** {names[0]} is right on "
        f"{found.right[0]:,} of them, {names[1]} on {found.right[1]:,}."
    )
    grid(found.frame(names, MOST_ROWS_SHOWN), 8)
    label = f"All {found.count:,} rows (CSV)"
    download_csv(label, "disagreements.csv", lambda: found.frame(names))
