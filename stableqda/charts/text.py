"""Keep users' text as text where Streamlit, Plotly or a browser would read it as markup."""

import html
import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes and arrows after it has undone escapes. An invisible word
# joiner inside each such pattern keeps it from matching.
_FOUND_AFTER_ESCAPES = re.compile(r"(:(?=\S)|@|www(?=\.)|[<>-](?=[->=]\s)|<(?=->)|~(?==))", re.I)
# One of these in a name would reverse the rest of the sentence around it.
_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def plain_text(text: object) -> str:
    """The text without the invisible characters that change the direction of writing."""
    return _DIRECTION_CONTROLS.sub("", str(text))


def shortened(text: object, most: int = 40) -> str:
    """A name that fits a label. The middle goes, since long names often differ at one end only."""
    line = " ".join(plain_text(text).split())
    end = most // 3
    return line if len(line) <= most else f"{line[: most - end - 1]}…{line[-end:]}"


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
