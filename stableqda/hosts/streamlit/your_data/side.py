"""The column of choices that hold for the whole page."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from stableqda.analysis import Conclusion, Settings
from stableqda.analysis.measures import METRICS
from stableqda.analysis.plan import FOLD_RANGE
from stableqda.charts.text import shortened
from stableqda.hosts.streamlit.your_data.choices import Choices, Variation
from stableqda.hosts.streamlit.your_data.parts import kept, name_writer, show_notes
from stableqda.tables.dataset import Choice
from stableqda.tables.holding_out import HoldOut

SYMMETRIZE_HELP = "A Yeo-Johnson transform of each column, learnt on training rows alone."
CALIBRATE_HELP = "Refits the scores' temperature and intercepts, on training rows alone."
_MISSING = {"keep": "Keep the row", "drop": "Drop the row"}
_IN_TIME, _BEST = "time", "best"


def choose_label(choices: Choices, labels: Sequence[str], choice: Choice, is_open: bool) -> None:
    """`is_open` says that the label is a toss-up which the visitor has yet to settle."""
    left, right = st.columns(2, gap="xsmall")
    labels = list(dict.fromkeys([*labels, choice.label]))
    binding = kept(choices, "label", None if is_open else choice.label, choices.choose_label)
    index = None if is_open else 0
    left.selectbox("Label", labels, index, name_writer(labels), placeholder="Choose", **binding)
    if not is_open:
        with right:
            classes = choice.classes
            shown = choices.positive if choices.positive in classes else choice.positive
            binding = kept(choices, "positive", shown)
            st.selectbox("Class of interest", classes, 0, name_writer(classes), **binding)


def choose_held_out(choices: Choices, settings: Settings, ways: Sequence[HoldOut]) -> None:
    titles = {way.key: shortened(way.title, 60) for way in ways}
    titles[_IN_TIME] = "Later rows, in time order"
    usual = settings.hold_out if settings.hold_out in titles else next(iter(titles))

    def store(key: str) -> None:
        choices.in_time, choices.hold_out = key == _IN_TIME, None if key == _IN_TIME else key

    binding = kept(choices, "hold_out", _IN_TIME if settings.plan.time_ordered else usual, store)
    st.selectbox("Held out", list(titles), format_func=titles.__getitem__, **binding)


def choose_options(choices: Choices, settings: Settings, columns: Sequence[str]) -> None:
    if settings.plan.time_ordered:
        others = [name for name in columns if name != settings.label]
        binding = kept(choices, "order_by", settings.order_by)
        hint = "The file's order"
        st.selectbox("Time column", others, None, name_writer(others), placeholder=hint, **binding)
    with st.popover("More options", width="stretch", key="your_data_options"):
        st.selectbox(
            "Judge by",
            list(METRICS),
            None,
            lambda key: METRICS[key].name,
            placeholder="Error; PR-AUC for a rare class",
            **kept(choices, "metric", settings.metric),
        )
        st.segmented_control(
            "A row with a missing value",
            list(_MISSING),
            required=True,
            format_func=_MISSING.__getitem__,
            **kept(choices, "missing"),
        )
        st.slider("Number of folds", *FOLD_RANGE, **kept(choices, "folds"))
        st.toggle("Symmetrize columns", help=SYMMETRIZE_HELP, **kept(choices, "symmetrize"))
        st.toggle("Recalibrate scores", help=CALIBRATE_HELP, **kept(choices, "calibrate"))


def choose_model(choices: Choices, verdict: Conclusion, names: Sequence[str]) -> None:
    """The page's one model: the best, until the visitor names another of those compared."""
    titles = {_BEST: f"The best: {verdict.best}"} | {name: name for name in names}
    shown = choices.model if choices.model in titles else _BEST

    def store(name: str) -> None:
        choices.choose_model(None if name == _BEST else name)

    st.selectbox(
        "Model",
        list(titles),
        format_func=titles.__getitem__,
        help="This model and its decision rule hold for every question, and for every download.",
        # The browser keeps showing an option's old text, so the widget changes with it.
        **kept(choices, f"model_{verdict.best}", shown, store),
    )


def show_rule(changes: str, rule: str) -> None:
    show_notes([changes and f"In use: {changes}.", rule])


def offer_undo(choices: Choices) -> None:
    undo = partial(setattr, choices, "variation", Variation())
    st.button("Undo the changes", on_click=undo, type="tertiary", icon=":material/undo:")
