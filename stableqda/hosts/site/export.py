"""`stableqda export`: the Playground, the Lessons and the glossary as static files."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from stableqda.errors import InputError
from stableqda.hosts.lesson_results import RESULTS
from stableqda.hosts.site.folder import SIGNATURE, check_free, versioned, write_site
from stableqda.hosts.site.pages import FOLDERS, page_html
from stableqda.hosts.site.runtime import build_runtime
from stableqda.hosts.web_files import WEB, web_files
from stableqda.lessons.ready import published
from stableqda.live import LiveState, Settings, to_link
from stableqda.live.layout import described
from stableqda.live.presets import PLAYGROUND

_PAGES = {name: f"{folder}index.html" for name, folder in FOLDERS.items()}
_SERVICE_WORKER = "offline.js"
_NOT_IN_THE_APP = ("your_data/", "site/offline.js", "site/precompile.mjs", "hosts/notebook.js")
_FIRST_SCRIPTS = ("live/", "hosts/tab.js", "hosts/requests.js", "site/engine.js")
_FIRST_ASPECT = 1.15  # of a panel on a laptop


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


def _site_files(lessons: dict[str, str], report: Callable[[str], None]) -> dict[str, bytes]:
    """By path, with the pages last: until they are replaced, the earlier export still works."""
    runtime = build_runtime(report)
    report("Computing the lessons' results on real data")
    results = {name: compute() for name, compute in RESULTS.items()}
    app = {
        name: path.read_bytes()
        for name, path in web_files().items()
        if not name.startswith(_NOT_IN_THE_APP)
    }
    app |= {"engine.zip": runtime.engine, "results.json": json.dumps(results).encode()}
    folders = {"app": versioned("app", app), "python": versioned("python", runtime.python)}
    files = {folders["app"] + name: content for name, content in app.items()}
    files |= {folders["python"] + name: content for name, content in runtime.python.items()}
    download = sum(len(files[name]) for name in files if name.endswith((".zip", ".packed")))
    site = folders | _playground() | {"download": download, "published": lessons}
    scripts = [name for name in app if name.startswith(_FIRST_SCRIPTS) and name.endswith(".js")]
    pages = {path: page_html(name, site, scripts) for name, path in _PAGES.items()}
    return (
        files | pages | {_SERVICE_WORKER: _service_worker(list(files), versioned("pages", pages))}
    )


def _playground() -> dict[str, Any]:
    request = {"link": "", "changes": [], "aspect": _FIRST_ASPECT, "hold": False}
    return {
        "playground": {"layout": described(PLAYGROUND, True), "start": to_link(Settings())},
        "firstFrame": LiveState(Settings()).answer(request),
    }


def _service_worker(files: list[str], version: str) -> bytes:
    """Browsers keep the site anew when this file changes, hence the pages' `version`."""
    site = {"version": version, "pages": [f"./{each}" for each in FOLDERS.values()], "files": files}
    head = f"// Written by {SIGNATURE}.\nself.SITE = {json.dumps(site)};\n"
    return head.encode() + (WEB / "site" / _SERVICE_WORKER).read_bytes()
