"""Every column's role in one table, and the notes on columns that need the visitor's eye."""

from functools import partial

import pandas as pd
import streamlit as st

from stableqda.charts.text import markdown_text, plain_text, shortened
from stableqda.errors import InputError
from stableqda.hosts.streamlit.your_data.choices import Choices
from stableqda.hosts.streamlit.your_data.parts import headline, show_notes, warn
from stableqda.tables import Table
from stableqda.tables.dataset import Choice, suggest
from stableqda.tables.phrases import listed, quoted
from stableqda.tables.roles import GROUP, LABEL, ROLES, SPLIT, Column

_ROLES, _EDITS, _COMPLAINT = "roles", "your_data_role_edits", "your_data_role_complaint"
_MOST_SHOWN = 4
_CODES = "Read as gaps"


def ask_for_label(choices: Choices, choice: Choice, table: Table) -> None:
    headline("Which column do you want to predict?")
    st.markdown("More than one could be the label, and the answer depends on which.")
    for name in choice.rivals:
        classes = listed([quoted(each) for each in table.labels(name).categories], 4)
        st.button(
            f"**{markdown_text(shortened(name))}**: {markdown_text(classes)}",
            key=f"your_data_rival_{name}",
            on_click=partial(choices.choose_label, name),
        )
    st.caption("Or choose any other under Label.")


def offer_roles(choices: Choices, choice: Choice) -> None:
    used, unused = len(choice.features), len(choice.columns) - len(choice.features) - 1
    is_open = choices.opened.get(_ROLES, False)
    st.button(
        f"Columns: {used:,} used" + (f", {unused:,} not" if unused else ""),
        icon=":material/table_edit:",
        type="primary" if is_open else "secondary",
        width="stretch",
        on_click=partial(choices.opened.__setitem__, _ROLES, not is_open),
    )


def show_roles(choices: Choices, choice: Choice, table: Table) -> None:
    """The table of roles, while it is open. An edit that cannot hold is refused with its reason."""
    if not choices.opened.get(_ROLES):
        return
    columns = list(choice.columns.values())
    before = pd.DataFrame(
        {
            "Column": [shortened(column.name, 60) for column in columns],
            "Role": [column.role for column in columns],
            _CODES: ["; ".join(f"{code:.15g}" for code in column.gap_codes) for column in columns],
            "Why": [plain_text(column.reason) for column in columns],
        }
    )
    with st.container(border=True, key="roles"):
        st.markdown("**What each column is used for.** Double-click a role to change it.")
        after = st.data_editor(
            before,
            hide_index=True,
            row_height=30,
            height=min(30 * len(before) + 38, 340),
            disabled=["Column", "Why"],
            column_config={
                "Role": st.column_config.SelectboxColumn(options=ROLES, required=True, width=130),
                _CODES: st.column_config.TextColumn(help="Numbers that stand for a missing value"),
                "Why": st.column_config.TextColumn(width="large"),
            },
            key=f"your_data_roles_{id(choices)}_{st.session_state.get(_EDITS, 0)}",
        ).fillna("")
        if complaint := st.session_state.get(_COMPLAINT):
            st.error(markdown_text(complaint))
        st.button("Done", on_click=partial(choices.opened.__setitem__, _ROLES, False))
    for position in (after != before).any(axis=1).to_numpy().nonzero()[0][:1]:
        st.session_state[_EDITS] = st.session_state.get(_EDITS, 0) + 1
        st.session_state[_COMPLAINT] = ""
        try:
            _edit(
                choices, choice, table, columns[position], *after.iloc[position][["Role", _CODES]]
            )
        except InputError as error:
            st.session_state[_COMPLAINT] = str(error)
        st.rerun()


def _edit(
    choices: Choices, choice: Choice, table: Table, column: Column, role: str, codes: str
) -> None:
    name, overrides = column.name, choices.overrides
    if role == column.role:
        overrides["gap_codes"][name] = _numbers_in(codes)
    elif column.role == LABEL:
        raise InputError(f"{quoted(name)} is the label. Make another column the label first.")
    elif role == LABEL:
        overrides["roles"].pop(name, None)
        suggest(table, name, overrides)
        return choices.choose_label(name)
    else:
        overrides["roles"][name] = role
    suggest(table, choice.label, overrides)
    choices.roles, choices.gap_codes = overrides["roles"], overrides["gap_codes"]
    choices.label = choice.label
    if role != column.role and {role, column.role} & {GROUP, SPLIT}:
        choices.hold_out, choices.in_time = None, False
    return None


def _numbers_in(text: str) -> list[float]:
    try:
        return [float(part) for part in text.replace("−", "-").replace(";", " ").split()]
    except ValueError as error:
        raise InputError(
            f"{quoted(text)} is not a list of numbers such as -999; 9999. A word that marks a gap "
            'goes under "How the file was read".'
        ) from error


def leak_notes(choice: Choice) -> list[str]:
    return [
        f"{quoted(name)} is left out, since it gives away the label: {reason}."
        for name, reason in choice.leaks.items()
    ]


def kept_leak_notes(choice: Choice) -> list[str]:
    return [
        f"{quoted(name)} gives away the label: {reason}. It is in use, so the scores are too good."
        for name, reason in choice.kept_leaks.items()
    ]


def set_aside_notes(choice: Choice) -> list[str]:
    """The sentence on what is held out speaks for a group or a split."""
    holding = choice.having(GROUP, SPLIT)
    unused = {name: why for name, why in choice.set_aside.items() if name not in holding}
    return [f"{quoted(name)} is not used ({why})." for name, why in unused.items()]


def show_column_notes(choices: Choices, choice: Choice) -> list[str]:
    """Leaks, and each missing code with the click that overrules it. Returns the codes' notes."""
    leaks = leak_notes(choice)
    for note in leaks[:2]:
        warn(note)
    show_notes(leaks[2:])
    coded = [choice.columns[name] for name in choice.features]
    coded = [column for column in coded if column.gap_codes or column.doubtful_codes]
    coded.sort(key=lambda column: not column.gap_codes)
    for column in coded[:_MOST_SHOWN]:
        _offer_codes(choices, column)
    if rest := coded[_MOST_SHOWN:]:
        with st.expander(f"Possible missing codes in {len(rest):,} more columns"):
            for column in rest[: 10 * _MOST_SHOWN]:
                _offer_codes(choices, column)
    return [column.note for column in coded]


def _offer_codes(choices: Choices, column: Column) -> None:
    def button(action: str, about: tuple[float, ...], codes: list[float]) -> None:
        title = action.format(listed([f"{code:.15g}" for code in about], 3))
        store = partial(choices.choose_gap_codes, column.name, codes)
        row.button(markdown_text(title), f"your_data_codes_{action}_{column.name}", on_click=store)

    row = st.container(horizontal=True, vertical_alignment="center")
    row.caption(markdown_text(column.note), width="stretch")
    if column.gap_codes:
        button("Keep {} as a value", column.gap_codes, [])
    if column.doubtful_codes:
        doubtful = column.doubtful_codes
        button("Read {} as a gap", doubtful, [*column.gap_codes, *doubtful])
