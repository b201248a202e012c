"""Keep users' text as text where Streamlit, Plotly or a browser would read it as markup."""

import html
import re

from stableqda.live.names import plain_text, shortened

__all__ = ["html_text", "markdown_text", "plain_text", "plotly_text", "shortened"]

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes and arrows after it has undone escapes. An invisible word
# joiner inside each such pattern keeps it from matching.
_FOUND_AFTER_ESCAPES = re.compile(r"(:(?=\S)|@|www(?=\.)|[<>-](?=[->=]\s)|<(?=->)|~(?==))", re.I)


def markdown_text(text: object) -> str:
    """For labels, messages, metrics and `st.table`, all of which read Markdown."""
    line = _FOUND_AFTER_ESCAPES.sub("\\1\u2060", " ".join(plain_text(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def html_text(text: object) -> str:
    return html.escape(plain_text(text))


def plotly_text(text: object) -> str:
    """For names, titles and hover text, which read tags, `%{...}` templates and `$...$`."""
    escaped = html.escape(plain_text(text), quote=False)
    return escaped.replace("%{", "&#37;{").replace("$", "&#36;")
