"""The column of choices: label, class of interest, features, missing values, folds, options."""

from typing import Any

import streamlit as st

from stableqda.analysis import Plan, Settings
from stableqda.analysis.measures import METRICS
from stableqda.analysis.plan import FOLD_RANGE
from stableqda.bundled import BUNDLED
from stableqda.charts.text import markdown_text
from stableqda.hosts.streamlit.uploads.tab import LoadedTable
from stableqda.tables.dataset import Choice, label_candidates, suggest

SYMMETRIZE_HELP = "A Yeo-Johnson transform of each column, learnt on training rows alone."
CALIBRATE_HELP = "Refits the scores' temperature and intercepts, on training rows alone."
_MISSING = {"drop": "Drop the row", "impute": "Impute"}
_FOLDS = {False: "Stratified", True: "Time-ordered"}
_GUESSES = "your_data_guesses"
_MOST_LISTED = 40


def choose_settings(loaded: LoadedTable) -> tuple[Settings, Choice]:
    """Each control starts at the guess. Raises InputError if the table has no usable label."""
    about = BUNDLED.get(loaded.bundled or "")
    candidates, choices = _guesses(loaded)
    if not candidates:
        suggest(loaded.table)  # raises, saying why

    def kept(name: str, *depends_on: str) -> dict[str, Any]:
        key = "_".join(("your_data", name, loaded.digest, *depends_on))
        return {"key": key, "persist_state": "session"}

    left, right = st.columns(2)
    first = candidates.index(about.label) if about else 0
    label = left.selectbox("Label", candidates, first, **kept("label"))
    choice = choices[label] = choices.get(label) or suggest(loaded.table, label)
    positive = right.selectbox(
        "Class of interest",
        choice.classes,
        choice.classes.index(choice.positive),
        **kept("positive", label),
    )
    numeric = [name for name in loaded.table.numeric_columns if name != label]
    with st.expander("Features and missing values"):
        features = _choose_features(numeric, choice, kept("out", label))
        missing = st.segmented_control(
            "Rows with a missing value",
            list(_MISSING),
            default="drop",
            required=True,
            format_func=_MISSING.__getitem__,
            help="Imputing uses the column's median among each fold's training rows.",
            **kept("missing"),
        )
    with st.expander("Folds and options"):
        in_time = st.segmented_control(
            "Folds",
            list(_FOLDS),
            default=bool(about and about.time_ordered),
            required=True,
            format_func=_FOLDS.__getitem__,
            help="Time-ordered folds train on earlier rows and score later ones.",
            **kept("in_time"),
        )
        order_by = None
        if in_time:
            others = [name for name in loaded.table.frame.columns if name != label]
            order_by = st.selectbox(
                "Time column", others, None, placeholder="The file's order", **kept("order", label)
            )
        folds = st.slider("Number of folds", *FOLD_RANGE, 5, **kept("folds"))
        metric = st.selectbox(
            "Judge by",
            list(METRICS),
            None,
            lambda key: METRICS[key].name,
            placeholder="Error; PR-AUC for a rare class",
            **kept("metric"),
        )
        symmetrize = st.toggle("Symmetrize columns", help=SYMMETRIZE_HELP, **kept("symmetrize"))
        calibrate = st.toggle("Recalibrate scores", help=CALIBRATE_HELP, **kept("calibrate"))
    plan = Plan(folds, bool(in_time))
    settings = Settings(
        label,
        features,
        positive,
        missing or "drop",
        order_by,
        plan,
        metric,
        symmetrize=symmetrize,
        calibrate=calibrate,
    )
    return settings, choice


def column_notices(settings: Settings, choice: Choice) -> tuple[list[str], list[str]]:
    """Warnings about columns that give away the label, and notes on the others set aside."""
    warnings = [
        f'"{name}" gives away the label: {reason}. '
        + ("It is in use, so the scores are too good." if name in settings.features else _OUT)
        for name, reason in choice.leaks.items()
    ]
    unused = [(n, why) for n, why in choice.set_aside.items() if n not in settings.features]
    return warnings, [f'Set aside "{name}": {reason}.' for name, reason in unused]


_OUT = "It is left out."


def show_notes(notes: list[str]) -> None:
    if notes:
        more = [f"And {len(notes) - _MOST_LISTED:,} more."] * (len(notes) > _MOST_LISTED)
        st.caption("  \n".join(map(markdown_text, notes[:_MOST_LISTED] + more)))


def _choose_features(numeric: list[str], choice: Choice, state: dict[str, Any]) -> tuple[str, ...]:
    """By what is left out, which stays a short list even with hundreds of features."""
    suggested = set(choice.features)
    left_out = st.multiselect(
        "Columns left out",
        numeric,
        [name for name in numeric if name not in suggested],
        placeholder="None",
        help="Every other column of numbers is a feature. Remove a name here to use that column.",
        **state,
    )
    features = tuple(name for name in numeric if name not in left_out)
    more = f" and {len(features) - _MOST_LISTED:,} more" * (len(features) > _MOST_LISTED)
    st.caption(markdown_text(f"Features: {', '.join(features[:_MOST_LISTED]) or 'none'}{more}"))
    return features


def _guesses(loaded: LoadedTable) -> tuple[list[str], dict[str, Choice]]:
    if st.session_state.get(_GUESSES, (None,))[0] != loaded.digest:
        st.session_state[_GUESSES] = (loaded.digest, label_candidates(loaded.table), {})
    return st.session_state[_GUESSES][1:]
