"""The store of visitors' files, and what one tab holds."""

import gc
import weakref

import pytest

from stableqda.hosts.streamlit.uploads.store import KEPT_SECONDS, RESULTS_KEPT_SECONDS, Store
from stableqda.hosts.streamlit.uploads.tab import UPLOAD, File, Tab
from stableqda.tables import read_table

CLEAN = b"x,kind\n1.5,a\n2.5,b\n"
HOUR = 3600


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


class Result:
    closed = False

    def close(self):
        self.closed = True


def holding(data=CLEAN, tab=None):
    tab = tab or Tab()
    tab.receive("table", File("mine.csv", data))
    return tab


def test_an_upload_outlasts_an_hours_gap_and_then_expires():
    clock = Clock()
    store = Store(10**6, clock)
    tab = holding(tab=store.open("ann"))
    result = tab.derived["work"] = Result()
    clock.now += RESULTS_KEPT_SECONDS - 1
    store.sweep()
    assert not result.closed
    for _ in range(3):
        clock.now += HOUR + 60
        store.sweep()
        assert store.find("ann") is tab and tab.upload and result.closed
    assert store.find("bo") is None
    clock.now += KEPT_SECONDS + 1
    store.sweep()
    assert store.find("ann") is None
    assert (tab.files, tab.upload, tab.lost) == ({}, None, "mine.csv")


def test_a_full_store_drops_the_tab_that_was_seen_longest_ago():
    clock = Clock()
    store = Store(1_000_000, clock)
    tabs = {}
    for name in ("ann", "bo", "ann", "cy"):
        clock.now += 1
        tabs[name] = store.open(name)
        tabs[name].receive("second", File("f", bytes(400_000)))
        store.find(name)
        store.sweep()
    assert [name for name, tab in tabs.items() if tab.files] == ["ann", "cy"]


def test_a_table_that_outgrows_the_store_is_refused_and_evicts_nobody():
    store = Store(300_000)
    other, tab = holding(tab=store.open("bo")), store.open("ann")
    holding(b"x,kind\n" + b"1,a\n2,b\n" * 30_000, tab)
    store.find("ann")
    assert tab.upload is None and "holds at most" in tab.refusal and other.upload


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"x,kind\n", "no rows"),
        (b"u,v\n" + b"".join(b"%d.5,%d\n" % (i, i * i) for i in range(200)), "label"),
    ],
)
def test_a_file_that_cannot_be_used_leaves_the_good_one(data, words):
    tab = holding()
    mine = tab.upload
    tab.choices["page", UPLOAD] = "kept"
    holding(data, tab)
    assert tab.upload is mine and words in tab.refusal and tab.choices


def test_overrides_settle_an_ambiguous_file_and_change_the_digest():
    tab = holding(b"n;kind\n987;a\n1.234;b\n")
    assert tab.upload is None
    tab.read_again("refused", decimal=",")
    thousands = tab.upload
    tab.read_again("table", decimal=".")
    decimals = tab.upload
    assert thousands.table.frame["n"].tolist() == [987, 1234]
    assert decimals.table.frame["n"].tolist() == [987, 1.234]
    assert thousands.digest != decimals.digest
    tab.read_again("table", header=20)
    assert tab.upload is decimals and "Line 20" in tab.refusal


def test_forgetting_drops_all_that_came_of_an_upload():
    tab = holding()
    tab.receive("second", File("new.csv", CLEAN))
    result = tab.derived["work"] = Result()
    tab.downloads["predictions.csv"] = lambda table=tab.upload: table.name
    tab.choices = {("page", UPLOAD): "a column's name", ("page", "iris"): "public"}
    held = [weakref.ref(each) for each in (tab.upload.table, *tab.files.values())]
    tab.forget()
    gc.collect()
    assert result.closed and not any(each() for each in held)
    assert (tab.downloads, tab.lost, list(tab.choices.values())) == ({}, None, ["public"])


def test_a_page_drawn_while_a_file_is_read_is_out_of_date_afterwards(monkeypatch):
    tab, meanwhile = Tab(), []

    def slowly(data):
        meanwhile.append(tab.version)
        return read_table(data)

    monkeypatch.setattr("stableqda.hosts.streamlit.uploads.tab.read_table", slowly)
    rows = "".join(f"{i}.5,{'ab'[i % 2]}\n" for i in range(20))
    tab.receive("table", File("t.csv", f"x,label\n{rows}".encode()))
    assert tab.upload and meanwhile == [tab.version - 1]
