"""How an upload was read, and the controls that overrule each guess."""

from collections import Counter
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stableqda.charts.text import markdown_text, shortened
from stableqda.errors import InputError
from stableqda.hosts.streamlit.binding import bound
from stableqda.hosts.streamlit.uploads.tab import File, LoadedTable, Tab
from stableqda.tables import Reading, Table
from stableqda.tables.dialect import SEPARATORS
from stableqda.tables.encodings import readings
from stableqda.tables.phrases import counted
from stableqda.tables.reader import DECIMAL_MARKS

_GUESS = "Guess"
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 60
_MOST_WORDS = 12


def panel(label: str, key: str) -> DeltaGenerator:
    """Opens over the page, since a table needs more width than a column of controls has."""
    return st.popover(label, key=key, width="stretch").container(width=660)


def show_rows(table: Table) -> None:
    n_rows, n_columns = table.frame.shape
    st.caption(f"{counted(n_rows, 'row')} and {counted(n_columns, 'column')}, starting with:")
    st.dataframe(
        table.frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS], hide_index=True, placeholder=""
    )


def show_reading(tab: Tab, table: Table) -> None:
    remarks = len(table.notes) - 1
    suffix = f" ({counted(remarks, 'note')})" if remarks else ""
    with panel(f"How the file was read{suffix}", "table_reading"):
        _show_overrides(tab, "table", table.reading)
        _show_encodings(tab, "table", table.reading.encoding, "panel")
        _show_gap_marks(tab, table)
        if tab.refusal and "refused" not in tab.files:
            st.error(markdown_text(f"{tab.refusal} The last good reading is still in use."))
        st.markdown("\n".join(f"- {markdown_text(note)}" for note in table.notes))
        show_rows(table)


def show_refusal(tab: Tab, kept: LoadedTable | None) -> None:
    if file := tab.files.get("refused"):
        still = f" Still showing {shortened(kept.name)}." if kept else ""
        st.error(markdown_text(f"{shortened(file.name)} was not used. {tab.refusal}{still}"))
        _show_encodings(tab, "refused", file.overrides.get("encoding"), "page")
        with st.expander("Say how to read it"):
            _show_overrides(tab, "refused", None)
        if kept:
            st.button("Dismiss", on_click=tab.show, args=(tab.showing,), type="tertiary")
    elif tab.refusal and not tab.upload:
        st.error(markdown_text(tab.refusal))
    elif kept and kept.table.reading.guessed_encoding:
        _show_encodings(tab, "table", kept.table.reading.encoding, "page")


def _show_encodings(tab: Tab, slot: str, in_use: str | None, place: str) -> None:
    """The file's words as each likely encoding reads them. A click on one settles the guess."""
    found = _readings(tab, tab.files[slot])
    if len(found) < 2:
        return
    st.caption(
        "The file does not say how its letters are encoded. Click the reading that is right."
    )
    row = st.container(horizontal=True, gap="xsmall")
    for encoding, words in found.items():
        row.button(
            f"{markdown_text(shortened(words))} :small[({markdown_text(encoding)})]",
            key=f"encoding_{place}_{slot}_{encoding}",
            type="primary" if encoding == in_use else "secondary",
            on_click=partial(tab.read_again, slot, encoding=encoding),
        )


def _readings(tab: Tab, file: File) -> dict[str, str]:
    """None are worth offering if the file is in UTF, or is not text."""
    slot = f"readings {id(file.data)} {tab.version}"
    if slot not in tab.derived:
        try:
            found = readings(file.data)
        except InputError:
            found = {}
        is_text = b"\0" not in file.data[:4096] or file.data[:2] == b"\x1f\x8b"
        is_open = is_text and not next(iter(found), "UTF").startswith("UTF")
        tab.derived[slot] = found if is_open else {}
    return tab.derived[slot]


def _show_gap_marks(tab: Tab, table: Table) -> None:
    marks = list(table.reading.overrides.get("gaps", ()))
    words = Counter(word for cells in table.strays.values() for word in cells.values())
    st.multiselect(
        "Further marks for a missing value",
        list(dict.fromkeys([*marks, *(word for word, _ in words.most_common(_MOST_WORDS))])),
        accept_new_options=True,
        placeholder="Choose a word that stands among numbers, or type one such as k.A.",
        **bound(
            f"table_gaps_{tab.version}",
            marks,
            lambda chosen: tab.read_again("table", gaps=chosen or None),
        ),
    )


def _show_overrides(tab: Tab, slot: str, reading: Reading | None) -> None:
    """One box for each guess that applies; all those of text if the file was never read."""
    overrides, version = tab.files[slot].overrides, tab.version
    last_line = max(30, (reading.header or 0) if reading else 0)
    boxes: dict[str, tuple[str, dict[Any, str]]] = {
        "sheet": ("Sheet", {name: name for name in reading.sheets} if reading else {}),
        "separator": ("Separator", SEPARATORS | {":": "colon"}),
        "header": ("Header", {0: "none"} | {n: f"line {n}" for n in range(1, last_line + 1)}),
        "decimal": ("Decimal mark", DECIMAL_MARKS),
    }

    def override(option: str, value: Any) -> None:
        if version == tab.version:
            tab.read_again(slot, **{option: None if value in (_GUESS, "") else value})

    row = st.container(horizontal=True)
    for option, (label, names) in boxes.items():
        used = getattr(reading, option, None)
        if not names or (reading and used is None):
            continue
        guessed = reading and option not in overrides
        names = {_GUESS: f"Guess: {names.get(used, used)}" if guessed else _GUESS, **names}
        # The options' text is part of the key, since the browser keeps showing the old text.
        key = f"table_{option}_{version}_{slot}_{names[_GUESS]}"
        binding = bound(key, overrides.get(option, _GUESS), partial(override, option))
        row.selectbox(label, list(names), format_func=names.__getitem__, width=152, **binding)
    if reading is None or reading.encoding:
        key, typed = f"table_encoding_{version}_{slot}", overrides.get("encoding", "")
        hint = f"Guess: {reading.encoding}" if reading else _GUESS
        binding = bound(key, typed, partial(override, "encoding"))
        row.text_input("Encoding", placeholder=hint, width=152, **binding)
