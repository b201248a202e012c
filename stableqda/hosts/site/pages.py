"""The site's HTML. Every page is the same document, which its script fills by its address."""

import json
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

from stableqda.hosts.site.inline import import_map
from stableqda.hosts.web_files import WEB

# At the dashboard's own paths, so that a link moves between the two by its beginning alone.
FOLDERS = {"playground": "", "lessons": "lessons/", "glossary": "glossary/"}


def page_html(name: str, site: Mapping[str, Any], carried: Mapping[str, bytes]) -> bytes:
    """`site` is what the page's script is told. The `carried` files go inside the page."""
    root = "../" if FOLDERS[name] else "./"
    app, logo = root + site["app"], (WEB / "hosts" / "logo.svg").read_text(encoding="utf-8")
    links = (
        f'<a href="{root}{folder}" data-page="{page}" data-path="./{folder}">{page.title()}</a>'
        for page, folder in FOLDERS.items()
    )
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=name.title(),
        app=app,
        logo=logo,
        icon=f"data:image/svg+xml,{quote(logo)}",
        links="".join(links),
        style=(WEB / "site" / "site.css").read_text(encoding="utf-8"),
        imports=json.dumps(import_map(carried, app)),
        # A lecturer's text must not be able to end the script element.
        site=json.dumps({**site, "root": root}, separators=(",", ":")).replace("<", "\\u003c"),
    ).encode()
