"""The one widget that picks a bundled data set or takes an upload, and keeps it per session."""

import hashlib
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from stableqda.bundled import BUNDLED, load_bundled
from stableqda.charts.text import markdown_text
from stableqda.errors import InputError
from stableqda.tables import Reading, Table, limits, read_table
from stableqda.tables.dialect import SEPARATORS
from stableqda.tables.phrases import counted
from stableqda.tables.reader import DECIMAL_MARKS

_STATE = "table_source"
_UPLOAD = "upload"
_GUESS = "Guess"
_MORE_ENCODINGS = ("UTF-16-LE", "Windows-1250", "Windows-1251", "MacRoman", "Shift-JIS", "GB18030")
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 60


@dataclass(frozen=True, eq=False)
class LoadedTable:
    name: str
    table: Table
    digest: str  # changes with the file's bytes and with the way they are read
    bundled: str | None = None


@dataclass
class _File:
    name: str
    data: bytes
    overrides: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


@dataclass
class _Source:
    """Kept outside the widgets' own state, which a change of page discards."""

    choice: str | None
    upload: LoadedTable | None = None
    file: _File | None = None  # the one that `upload` was read from
    refused: _File | None = None  # a later one that could not be read yet
    uploads: int = 0

    @property
    def picker_key(self) -> str:
        return f"table_choice_{self.uploads}"


def choose_table(default: str | None = None) -> LoadedTable | None:
    """Show the picker, the uploader and the preview, and return the visitor's table.

    `default` is the bundled set to start from.
    """
    source: _Source = st.session_state.setdefault(_STATE, _Source(None))
    titles = {key: f"{about.title} ({about.field.lower()})" for key, about in BUNDLED.items()}
    if source.upload:
        titles = {_UPLOAD: f"Your file: {source.upload.name}", **titles}
    source.choice = source.choice or default
    picker_key = source.picker_key
    st.session_state[picker_key] = source.choice
    picker = st.container()
    picker.selectbox(
        "Data set",
        list(titles),
        index=0 if source.choice else None,
        format_func=titles.__getitem__,
        placeholder="Choose a data set",
        key=picker_key,
        on_change=_pick,
        args=(source, picker_key),
    )
    uploader_key = f"table_upload_{source.uploads}"
    st.file_uploader(
        "Or upload a table: CSV, text, gzip, XLSX or Parquet",
        key=uploader_key,
        max_upload_size=limits.MAX_BYTES // 2**20,
        on_change=lambda: _receive(source, st.session_state.get(uploader_key)),
        help=f"Up to {limits.MAX_ROWS:,} rows, {limits.MAX_COLUMNS:,} columns and "
        f"{limits.MAX_CLASSES} classes. The file stays in this session's memory, and nowhere else.",
    )

    loaded = source.upload if source.choice == _UPLOAD else _bundled(source.choice)
    if source.refused:
        _show_refusal(source, source.refused, loaded)
    if loaded and loaded.bundled:
        picker.caption(markdown_text(BUNDLED[loaded.bundled].note))
        _show_credits(loaded.bundled, loaded.table)
    elif loaded and source.file:
        picker.button(
            "Forget my file",
            on_click=_forget,
            args=(source,),
            type="tertiary",
            icon=":material/delete:",
        )
        _show_reading(source, source.file, loaded.table)
    return loaded


def preselect_table(bundled: str) -> None:
    st.session_state.setdefault(_STATE, _Source(None)).choice = bundled


@cache  # public data, so every visitor can share one copy
def _bundled(key: str | None) -> LoadedTable | None:
    return LoadedTable(BUNDLED[key].title, load_bundled(key), key, key) if key else None


def _pick(source: _Source, key: str) -> None:
    if key == source.picker_key:  # a rerun that set out before an upload must not undo it
        source.choice, source.refused = st.session_state[key], None


def _forget(source: _Source) -> None:
    source.choice = source.upload = source.file = source.refused = None
    source.uploads += 1


def _receive(source: _Source, upload: object) -> None:
    # A rerun that was already on its way reports the same upload again, as a deleted file.
    if isinstance(upload, UploadedFile):
        source.uploads += 1  # a fresh uploader, and fresh overrides
        _read(source, _File(upload.name, upload.getvalue()))
        # Streamlit would hold every upload until the session ends, even a forgotten one.
        context = get_script_run_ctx()
        if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)


def _read(source: _Source, file: _File) -> None:
    """Read a file. If that fails, the table in use stays."""
    try:
        table = read_table(file.data, **file.overrides)
    except InputError as error:
        file.error = str(error)
        if file is not source.file:
            source.refused = file
        return
    digest = hashlib.sha256(file.data)
    digest.update(repr(table.reading).encode())
    file.error = None
    source.upload = LoadedTable(file.name, table, digest.hexdigest())
    source.choice, source.file, source.refused = _UPLOAD, file, None


def _panel(label: str, key: str) -> DeltaGenerator:
    """Opens over the page, since a table needs more width than a column of controls has."""
    return st.popover(label, key=key, width="stretch").container(width=660)


def _show_rows(table: Table) -> None:
    n_rows, n_columns = table.frame.shape
    st.caption(f"{counted(n_rows, 'row')} and {counted(n_columns, 'column')}, starting with:")
    st.dataframe(
        table.frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS], hide_index=True, placeholder=""
    )


def _show_credits(key: str, table: Table) -> None:
    about = BUNDLED[key]
    with _panel("Preview and credits", "table_credits"):
        _show_rows(table)
        credits = {
            "Creators": about.creators,
            "Citation": about.citation,
            "Source": about.source,
            "Licence": about.licence,
        }
        st.caption("  \n".join(f"**{k}:** {markdown_text(v)}" for k, v in credits.items() if v))


def _show_refusal(source: _Source, file: _File, kept: LoadedTable | None) -> None:
    still = f" Still showing {kept.name}." if kept else ""
    st.error(markdown_text(f"{file.name} was not read. {file.error}{still}"))
    with st.expander("Say how to read it"):
        _show_overrides(source, file, None)


def _show_reading(source: _Source, file: _File, table: Table) -> None:
    remarks = len(table.notes) - 1
    suffix = f" ({counted(remarks, 'note')})" if remarks else ""
    with _panel(f"How the file was read{suffix}", "table_reading"):
        _show_overrides(source, file, table.reading)
        if file.error:
            st.error(markdown_text(f"{file.error} The last good reading is still in use."))
        st.markdown("\n".join(f"- {markdown_text(note)}" for note in table.notes))
        _show_rows(table)


def _show_overrides(source: _Source, file: _File, reading: Reading | None) -> None:
    """One box for each guess that applies; all those of text if the file was never read."""
    last_line = max(30, (reading.header or 0) if reading else 0)
    boxes: dict[str, tuple[str, dict[Any, str]]] = {
        "sheet": ("Sheet", {name: name for name in reading.sheets} if reading else {}),
        "encoding": (
            "Encoding",
            {name: name for name in ("UTF-8", "Windows-1252", *_MORE_ENCODINGS)},
        ),
        "separator": ("Separator", SEPARATORS | {":": "colon"}),
        "header": ("Header", {0: "none"} | {n: f"line {n}" for n in range(1, last_line + 1)}),
        "decimal": ("Decimal mark", DECIMAL_MARKS),
    }
    row = st.container(horizontal=True)
    for option, (label, names) in boxes.items():
        used = getattr(reading, option, None)
        if not names or (reading and used is None):
            continue
        guessed = reading and option not in file.overrides
        names = {_GUESS: f"Guess: {names.get(used, used)}" if guessed else _GUESS, **names}
        # The options' text is part of the key, since the browser keeps showing the old text.
        key = f"table_{option}_{source.uploads}_{file is source.file}_{names[_GUESS]}"
        st.session_state[key] = file.overrides.get(option, _GUESS)
        row.selectbox(
            label,
            list(names),
            format_func=names.__getitem__,
            key=key,
            on_change=_override,
            args=(source, file, option, key),
            width=152,
        )


def _override(source: _Source, file: _File, option: str, key: str) -> None:
    value = st.session_state.get(key, _GUESS)
    in_use = file is source.file or file is source.refused
    if in_use and value != file.overrides.get(option, _GUESS):
        chosen = file.overrides | {option: value}
        file.overrides = {name: v for name, v in chosen.items() if v != _GUESS}
        _read(source, file)
