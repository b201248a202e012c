"""Keep users' text as text where Streamlit or Plotly would read it as markup."""

import html
import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes and arrows after it has undone escapes. An invisible word
# joiner inside each such pattern keeps it from matching.
_FOUND_AFTER_ESCAPES = re.compile(r"(:(?=\S)|@|www(?=\.)|[<>-](?=[->=]\s)|<(?=->)|~(?==))", re.I)


def markdown_text(text: object) -> str:
    """For labels, messages, metrics and `st.table`, all of which read Markdown."""
    line = _FOUND_AFTER_ESCAPES.sub("\\1\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def plotly_text(text: object) -> str:
    """For names, titles and hover text, which read tags, `%{...}` templates and `$...$`."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")
