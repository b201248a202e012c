"""The export's refusals and its care for the folder. `tests/browser` builds a site and uses it."""

import json
import re
import sys

import pytest

from stableqda.errors import InputError
from stableqda.hosts.site import downloads
from stableqda.hosts.site.export import export_site
from stableqda.hosts.site.folder import check_free, versioned, write_site
from stableqda.hosts.site.pages import page_html


@pytest.fixture
def cache(tmp_path, monkeypatch):
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


def test_without_node_the_export_says_so_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="needs Node.js"):
        export_site(tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_failed_fetch_is_named_and_leaves_nothing_in_the_cache(cache, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(cache))
    with pytest.raises(InputError, match=r"pip could not fetch numpy 2\.6\.0.*No matching"):
        downloads.downloads(print)
    assert not list(cache.iterdir())


def test_what_was_fetched_once_is_not_fetched_again(cache, monkeypatch):
    fetched = []

    def fetch(name, version, folder):
        fetched.append(name)
        (folder / f"{version}.whl").touch()

    monkeypatch.setattr(downloads, "_fetch_wheel", fetch)
    monkeypatch.setattr(downloads, "_fetch_from_npm", fetch)
    assert downloads.downloads(print) == downloads.downloads(print)
    assert len(fetched) == len(set(fetched)) == 4


def test_a_program_that_hangs_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "PATIENCE_SECONDS", 0.1)
    with pytest.raises(InputError, match="It failed. It gave no answer"):
        downloads.run([sys.executable, "-c", "import time; time.sleep(60)"], tmp_path, "It failed.")


@pytest.mark.parametrize(("content", "words"), [(None, "No such file"), ("{}", "lesson")])
def test_a_bad_lesson_file_stops_the_export_at_once(tmp_path, content, words):
    if content:
        (tmp_path / "given.json").write_text(content)
    with pytest.raises(InputError, match=words):
        export_site(tmp_path / "site", tmp_path / "given.json", report=pytest.fail)


def test_someone_elses_page_is_never_replaced(tmp_path):
    (tmp_path / "index.html").write_text("<h1>My home page</h1>")
    with pytest.raises(InputError, match="not from an export"):
        export_site(tmp_path, report=pytest.fail)
    with pytest.raises(InputError, match="is a file"):
        export_site(tmp_path / "index.html", report=pytest.fail)


def test_a_second_export_replaces_the_first_and_nothing_else(tmp_path):
    write_site(tmp_path, {"CNAME": b"mine", "app-notes/week1.txt": b"mine"})
    for script in (b"first", b"second"):
        app = versioned("app", {"main.js": script})
        check_free(tmp_path, ["index.html"])
        page = page_html("playground", {"app": app}, {})
        write_site(tmp_path, {f"{app}main.js": script, "index.html": page})
    assert {path.name for path in tmp_path.iterdir()} == {
        "CNAME", "app-notes", app.rstrip("/"), "index.html",
    }  # fmt: skip


def test_a_lecturers_text_stays_text():
    text = "</script><!-- <b>$title</b>"
    html = page_html("lessons", {"app": "app/", "published": text}, {}).decode()
    assert json.loads(re.search(r'id="site">(.*?)</script>', html)[1])["published"] == text
