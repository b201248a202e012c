"""The first picture's scripts, carried inside the page so that it takes one round trip.

A carried script has no folder, so all of the site's scripts name each other from the top, as
"web/live/dom.js". The page's import map says where each name is.
"""

import posixpath
import re
from base64 import b64encode
from collections.abc import Mapping

_IMPORT = re.compile(r'(from |import\()"(\.[\w./-]+)"')
_ADDRESS = re.compile(r'new URL\("([\w./-]+)", import\.meta\.url\)')
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_TOP = "web/"


def named_from_top(name: str, content: bytes) -> bytes:
    """The file `name` of `web/`, with its references rewritten if it is one of our scripts."""
    if not name.endswith(".js") or "/vendor/" in name:
        return content

    def from_top(path: str) -> str:
        return _TOP + posixpath.normpath(posixpath.join(posixpath.dirname(name), path))

    text = _IMPORT.sub(lambda found: f'{found[1]}"{from_top(found[2])}"', content.decode())
    return _ADDRESS.sub(lambda found: f'import.meta.resolve("{from_top(found[1])}")', text).encode()


def import_map(carried: Mapping[str, bytes], folder: str) -> dict[str, dict[str, str]]:
    """The `carried` files are in the map itself, and all others in `folder`."""
    inside = {_TOP + name: _data_url(name, content) for name, content in carried.items()}
    return {"imports": inside | {_TOP: folder}}


def _data_url(name: str, content: bytes) -> str:
    kind = _TYPES[posixpath.splitext(name)[1]]
    return f"data:{kind};charset=utf-8;base64,{b64encode(content).decode()}"
