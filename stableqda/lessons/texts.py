"""Text with maths in it, cut into the parts that are typeset and the parts that stay as typed."""

import re

# Pandoc's rule, so that "$5 or $10" is no formula: the dollars hug it, and no digit follows.
_MATHS = re.compile(
    r"\\(?P<dollar>\$)"
    r"|\$\$(?P<display>.+?)\$\$"
    r"|\\\[(?P<brackets>.+?)\\\]"
    r"|\\\((?P<parentheses>.+?)\\\)"
    r"|\$(?P<inline>(?!\s)(?:\\.|[^$\\])+?)(?<!\s)\$(?!\d)",
    re.DOTALL,
)


def text_parts(text: str) -> list[dict[str, str]]:
    """Each part has its `text` as typed. A formula also has its `tex`, and its `style`."""
    parts, start = [], 0
    for match in _MATHS.finditer(text):
        parts.append({"text": text[start : match.start()]})
        start, kind = match.end(), str(match.lastgroup)
        if kind == "dollar":
            parts.append({"text": "$"})
        else:
            style = "display" if kind in ("display", "brackets") else "inline"
            parts.append({"text": match[0], "tex": match[kind], "style": style})
    return [part for part in (*parts, {"text": text[start:]}) if part["text"]]
