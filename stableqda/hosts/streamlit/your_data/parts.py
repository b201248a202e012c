"""Small pieces that several questions use."""

import hashlib
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stableqda.charts.study.looks import height_of
from stableqda.charts.study.tables import table_html
from stableqda.charts.text import markdown_text, shortened
from stableqda.errors import InputError
from stableqda.hosts.streamlit.binding import bound
from stableqda.hosts.streamlit.live.component import mount
from stableqda.hosts.streamlit.uploads.tab import Drawing
from stableqda.hosts.streamlit.uploads.widgets import download_button, this_tab
from stableqda.hosts.streamlit.your_data.choices import Choices
from stableqda.live.charts import Chart
from stableqda.tables.spreadsheet import to_csv

_ROW_HEIGHT = 30
_MOST_NOTES = 40


def chart(name: str, drawn: Chart, height: int | None = None) -> None:
    movable_chart(name, lambda _: drawn, height)


def movable_chart(
    name: str,
    draw: Drawing,
    height: int | None = None,
    chosen: Callable[[float], object] | None = None,
) -> None:
    """`draw(value)` follows a drag of the chart's grip, and `chosen(value)` hears where it ends."""
    this_tab().charts[name] = draw
    at_rest = draw(None)
    version = hashlib.sha256(pickle.dumps(at_rest)).hexdigest()[:16]
    data = {"name": name, "version": version, "height": height or height_of(at_rest)}
    dropped = mount("your_data/chart.js", f"chart-{name}", data, "chosen").get("chosen")
    if chosen and dropped:
        chosen(float(dropped["value"]))
        st.rerun()


def table(frame: pd.DataFrame, name: str) -> None:
    st.html(table_html(frame, name))


def grid(frame: pd.DataFrame, most_rows: int = 10, **options: Any) -> None:
    """A table that scrolls and sorts, for many rows."""
    height: Any = "content" if len(frame) <= most_rows else _ROW_HEIGHT * (most_rows + 1) + 18
    st.dataframe(frame, hide_index=True, row_height=_ROW_HEIGHT, height=height, **options)


def headline(sentence: str) -> None:
    with st.container(key="headline"):
        st.subheader(markdown_text(sentence), anchor=False)


def show_notes(notes: Sequence[str]) -> None:
    lines = [note for note in notes if note]
    if len(lines) > _MOST_NOTES:
        lines[_MOST_NOTES:] = [f"And {len(lines) - _MOST_NOTES:,} more."]
    if lines:
        st.caption("  \n".join(map(markdown_text, lines)))


def warn(text: str) -> None:
    st.warning(markdown_text(text), icon=":material/warning:")


@contextmanager
def explained() -> Iterator[None]:
    """Bad input inside ends in a message here, and the rest of the page is still drawn."""
    try:
        yield
    except InputError as error:
        st.error(markdown_text(error))


def fold(choices: Choices, name: str, title: str) -> DeltaGenerator | None:
    """A section that is computed only once it has been opened. None while it is shut."""
    is_open = choices.opened.get(name, False)
    store = partial(choices.opened.__setitem__, name)
    box = st.expander(title, is_open, **bound(_key(choices, f"fold_{name}"), is_open, store))
    return box if is_open else None


def kept(
    owner: object, name: str, shown: Any = None, store: Callable[[Any], object] | None = None
) -> dict[str, Any]:
    """Keywords that bind a widget to `owner.name`. `shown` and `store` replace get and set."""
    value = getattr(owner, name, None) if shown is None else shown
    return bound(_key(owner, name), value, store or partial(setattr, owner, name))


def pick(owner: object, name: str, title: str, options: Sequence[str], **more: Any) -> str:
    """A box of the user's own names, at `owner.name` or else at the first."""
    chosen = getattr(owner, name)
    value = chosen if chosen in options else options[0]
    binding = kept(owner, name, value, more.pop("store", None))
    st.selectbox(title, options, format_func=name_writer(options), **binding, **more)
    return value


def name_writer(names: Sequence[str]) -> Callable[[str], str]:
    """Short forms, unless two would then be the same."""
    short = {name: shortened(name, 60) for name in names}
    return (
        short.__getitem__
        if len(set(short.values())) == len(short)
        else partial(shortened, most=400)
    )


def download_csv(label: str, file_name: str, build: Callable[[], pd.DataFrame]) -> None:
    download_button(label, file_name, lambda: to_csv(build()))


def _key(owner: object, name: str) -> str:
    """A widget belongs to one value, so that a late change from another table's is ignored."""
    return f"your_data_{name}_{id(owner):x}"
