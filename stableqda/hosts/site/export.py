"""`stableqda export`: the Playground, the Lessons and the glossary as static files."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from stableqda.errors import InputError
from stableqda.hosts.lesson_results import RESULTS
from stableqda.hosts.site.ahead import lessons_ahead, playground_ahead
from stableqda.hosts.site.downloads import downloads, node_program
from stableqda.hosts.site.folder import SIGNATURE, check_free, versioned, write_site
from stableqda.hosts.site.inline import named_from_top
from stableqda.hosts.site.pages import FOLDERS, page_html
from stableqda.hosts.site.runtime import build_runtime
from stableqda.hosts.web_files import WEB, web_files
from stableqda.lessons.ready import EXPORTED, published

_PAGES = {name: f"{folder}index.html" for name, folder in FOLDERS.items()}
_SERVICE_WORKER = "offline.js"
_WEB_FOLDERS = ("glossary", "lessons", "live", "site")
_SHARED_SCRIPTS = ("hosts/requests.js", "hosts/tab.js")
_LEFT_OUT = ("site/offline.js", "site/precompile.mjs", "site/site.css")
_IN_THE_PAGE = ("live/", "hosts/", "site/main.js", "site/engine.js", "site/ahead.js")
_FONT_FILES = {
    "font.woff2": "files/source-sans-3-latin-wght-normal.woff2",
    "font-LICENSE.txt": "LICENSE",
}


def export_site(
    folder: Path, lesson: Path | None = None, report: Callable[[str], None] = print
) -> None:
    """Write the site into `folder`, with the students' copy of a `lesson` file if one is given."""
    try:
        check_free(folder, [*_PAGES.values(), _SERVICE_WORKER])
        lessons = published(lesson.read_bytes() if lesson else None)
        files = _site_files(lessons, report)
        write_site(folder, files)
    except OSError as error:
        raise InputError(f"{error.filename or folder}: {error.strerror}.") from None
    size = sum(map(len, files.values())) / 1e6
    report(f"Wrote {size:.1f} MB to {folder}. Put that folder on any static host, or try it with:")
    report(f'    python -m http.server --bind 127.0.0.1 --directory "{folder}"')
    if lesson:
        report(
            f"Your lesson is at {FOLDERS['lessons']}?lesson={EXPORTED} under the site's address."
        )


def _site_files(lessons: dict[str, str], report: Callable[[str], None]) -> dict[str, bytes]:
    """By path, with the pages last: until they are replaced, the earlier export still works."""
    node_program("node")  # if it is missing, say so before anything slow
    fetched = downloads(report)
    report("Computing the lessons' results on real data")
    results = _json({name: compute() for name, compute in RESULTS.items()})
    report("Compiling the engine for the browser")
    runtime = build_runtime(fetched.pyodide, fetched.wheels, results)
    sources = web_files(*_WEB_FOLDERS) | {name: WEB / name for name in _SHARED_SCRIPTS}
    sources |= {f"site/{name}": fetched.font / path for name, path in _FONT_FILES.items()}
    wanted = [name for name in sources if name not in _LEFT_OUT]
    app = {name: named_from_top(name, sources[name].read_bytes()) for name in wanted}
    carried = {name: app.pop(name) for name in wanted if name.startswith(_IN_THE_PAGE)}
    app |= {"engine.zip": runtime.engine, "lessons-ahead.json": _json(lessons_ahead(lessons))}
    folders = {"app": versioned("app", app), "python": versioned("python", runtime.python)}
    files = {folders["app"] + name: content for name, content in app.items()}
    files |= {folders["python"] + name: content for name, content in runtime.python.items()}
    download = sum(len(files[name]) for name in files if name.endswith((".zip", ".packed")))
    site = folders | playground_ahead() | {"download": download, "published": lessons}
    pages = {path: page_html(name, site, carried) for name, path in _PAGES.items()}
    return (
        files | pages | {_SERVICE_WORKER: _service_worker(list(files), versioned("pages", pages))}
    )


def _json(data: Any) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def _service_worker(files: list[str], version: str) -> bytes:
    """Browsers keep the site anew when this file changes, hence the pages' `version`."""
    site = {"version": version, "pages": [f"./{each}" for each in FOLDERS.values()], "files": files}
    head = f"// Written by {SIGNATURE}.\nself.SITE = {json.dumps(site)};\n"
    return head.encode() + (WEB / "site" / _SERVICE_WORKER).read_bytes()
