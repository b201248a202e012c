"""Every question on tables at the edge of what can be answered, without a browser."""

import gc
import re
import time
import weakref

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from stableqda.charts.study.report import html_report
from stableqda.hosts.streamlit.uploads.store import STORE
from stableqda.hosts.streamlit.uploads.tab import UPLOAD, File
from stableqda.hosts.streamlit.your_data.page import QUESTIONS
from stableqda.hosts.streamlit.your_data.work import WORK
from stableqda.live.charts import Size, chart_payload

FOLDS = ("measures", "rival", "plane", "coefficients", "curves", "tails", "tail recall", "roles")
LONG = "x" * 300
ONE_TIED_FEATURE = ["x,label", *(f"{i % 3},{'ab'[i % 2]}" for i in range(16))]
A_CLASS_OF_ONE = [
    "u,v,label",
    *(f"{i * 7 % 11}.5,{i * i % 13},{i % 2}" for i in range(24)),
    "1,2,10",
]
CATEGORIES_ALONE = [
    "colour,shape,label",
    *(f"{'rgb'[i % 3]}ed,{'ox'[i // 5 % 2]}ish,{'ab'[i % 7 < 3]}" for i in range(70)),
]


class Visit:
    """One tab on the page, with a table uploaded."""

    def __init__(self, lines):
        source = "from stableqda.hosts.streamlit.your_data.page import show; show()"
        self.app = AppTest.from_string(source, default_timeout=120)
        self.app.session_state["tab_secret"] = secret = f"visit {id(self)}"
        self.tab = STORE.open(secret)
        self.tab.forget()
        text = lines.to_csv(index=False) if hasattr(lines, "to_csv") else "\n".join(lines)
        self.tab.receive("table", File("t.csv", text.encode()))
        self.settle()

    @property
    def choices(self):
        return self.tab.choices["your data", UPLOAD]

    @property
    def work(self):
        return self.tab.derived[WORK]

    def settle(self):
        """Run the page until it waits for no job."""
        while not self.app.run().exception and self.app.get("progress"):
            for task in self.work.tasks.values():
                assert not task.job.running or task.job.wait(120)
        assert not self.app.exception
        return self.app

    def ask(self, question):
        self.choices.question = question
        return self.settle()

    def control(self, kind, label):
        return next(each for each in self.app.get(kind) if each.label.startswith(label))

    def set(self, kind, label, value):
        self.control(kind, label).set_value(value)
        return self.settle()

    def press(self, label):
        self.control("button", label).click()
        return self.settle()

    def svg(self, name):
        return chart_payload(self.tab.charts[name](None), Size(460, 380))["svg"]

    @property
    def words(self):
        kinds = ("subheader", "markdown", "caption", "warning", "error", "info")
        text = " ".join(each.value for kind in kinds for each in self.app.get(kind))
        return text.replace("\\", "")


def loans(rows=200):
    rng = np.random.default_rng(0)
    late = rng.random(rows) < 0.3
    columns = {name: (rng.normal(5, 1, rows) + late).round(3) for name in ("income", "debt")}
    return pd.DataFrame(columns).assign(label=np.where(late, "late", "paid"))


@pytest.fixture(scope="module")
def lender():
    return Visit(loans())


@pytest.mark.parametrize("lines", [ONE_TIED_FEATURE, A_CLASS_OF_ONE, CATEGORIES_ALONE])
def test_every_question_opens_and_every_chart_and_download_is_made(lines):
    visit = Visit(lines)
    visit.choices.opened = dict.fromkeys(FOLDS, True)
    for question in QUESTIONS:
        assert not visit.ask(question).error, question
    assert {"picture", "scores", "importance", "distribution", "rows"} <= set(visit.tab.charts)
    for name in visit.tab.charts:
        assert not re.search(r"(?<![a-z])nan", visit.svg(name)), name
    assert all(build() for build in visit.tab.downloads.values())


def test_a_mistaken_choice_gets_a_message_and_loses_nothing():
    visit = Visit(A_CLASS_OF_ONE)
    study = visit.work.study
    visit.choices.roles = dict.fromkeys("uv", "left out")
    assert "no features" in visit.settle().error[0].value
    visit.choices.roles = {}
    assert not visit.settle().error and visit.work.study is study

    visit.ask("What if?")
    assert "Keep at least one" in visit.set("multiselect", "Leave out", ["u", "v"]).error[0].value
    assert not visit.press("Undo the changes").error


def test_a_table_with_no_label_says_so_and_shows_no_other():
    visit = Visit(["u,v", *(f"{i}.5,{i * i}" for i in range(200))])
    assert "No column can be the label" in visit.app.error[0].value and not visit.app.subheader


def test_a_refused_file_is_named_and_can_be_dismissed(lender):
    study = lender.work.study
    lender.tab.receive("table", File("bad.csv", b"x,y\n"))
    assert "no rows" in lender.settle().error[0].value
    assert not lender.press("Dismiss").error and lender.work.study is study


def test_a_toss_up_is_asked_before_any_model_is_fitted():
    frame = loans().rename(columns={"label": "north"})
    frame.insert(0, "south", np.where(frame["debt"].round(2) * 100 % 2 < 1, "u", "v"))
    visit = Visit(frame[["income", "south", "north", "debt"]])
    assert "Which column do you want to predict" in visit.words and not visit.work.tasks
    visit.press("**north")
    assert visit.work.study.data.label == "north"


def test_a_missing_code_is_overruled_with_a_click():
    frame = loans()
    frame.loc[:7, "income"] = -999
    visit = Visit(frame)
    assert np.isnan(visit.work.study.data.X).sum() == 8
    visit.press("Keep \\-999")
    assert (visit.work.study.data.X == -999).sum() == 8


def test_a_further_gap_mark_brings_a_column_back():
    frame = loans(80).astype({"debt": object})
    frame.loc[:29, "debt"] = "refused"
    visit = Visit(frame)
    visit.set("multiselect", "Further marks", ["refused"])
    data = visit.work.study.data
    assert data.features == ["income", "debt"] and np.isnan(data.X[:, 1]).sum() == 30


def test_a_column_in_other_units_is_named_above_the_predictions():
    visit, new = Visit(loans(80)), loans(20)
    new["debt"] *= 100
    visit.tab.receive("second", File("new.csv", new.to_csv(index=False).encode()))
    page = list(visit.ask("What do I take away?").main)
    (warning,) = (each for each in page if each.type == "warning")
    kinds = [each.type for each in page]
    assert "debt" in warning.value and "dataframe" in kinds[kinds.index("warning") :]


def test_priors_and_the_pin_outlive_other_choices(lender):
    lender.ask("What if?")
    lender.set("button_group", "Priors", "Custom")
    lender.set("number_input", "Weight of late", 9.0)
    lender.press("Pin as the baseline")
    lender.ask("Where do I cut?")
    lender.set("selectbox", "Judge by", "log_loss")
    lender.set("selectbox", "Class of interest", "paid")
    lender.ask("What if?")
    assert lender.control("number_input", "Weight of late").value == 9
    assert re.search(r"Baseline \(pinned\): .*priors 0\.9", lender.words)


def test_long_names_and_direction_overrides_stay_in_their_place():
    frame = loans(80).rename(columns={"income": LONG})
    visit = Visit(frame.replace({"late": f"\u202e{LONG}"}))
    for question in QUESTIONS:
        visit.ask(question)
        assert "\u202e" not in visit.words and "x" * 61 not in visit.words, question
    drawn = [visit.svg(name) for name in visit.tab.charts]
    for text in (*drawn, visit.tab.downloads["report.html"]()):
        assert "\u202e" not in text and "x" * 61 not in text


def test_the_report_keeps_names_as_text_and_fetches_nothing():
    frame = loans(80).rename(columns={"income": "<b>size</b>"}).replace({"late": "<i>a"})
    study = Visit(frame).work.study
    report = html_report(study, "<u>mine</u>.csv")
    assert not any(tag in report for tag in ("<b>", "<i>", "<u>", " src=", "<link", "<script"))
    assert "&lt;b&gt;size&lt;/b&gt;" in report
    assert f"{study.comparison.table().loc['QDA', 'error']:.2%}" in report


def test_the_session_holds_nothing_of_a_forgotten_file():
    visit = Visit(loans(80))
    visit.choices.opened = dict.fromkeys(FOLDS, True)
    visit.tab.receive("second", File("new.csv", loans(9).to_csv(index=False).encode()))
    for question in QUESTIONS:
        visit.ask(question)
    study, predictions = visit.work.study, visit.work.tasks["predictions"].worker.value.frame
    parts = (study.table, study.data, study.data.X, predictions, *visit.tab.files.values())
    held = [weakref.ref(each) for each in parts]
    del study, predictions, parts
    visit.tab.lose()
    deadline = time.monotonic() + 20
    while any(each() is not None for each in held):  # a job's thread may still be ending
        assert time.monotonic() < deadline, [type(each()) for each in held]
        gc.collect()
    assert "t.csv is no longer on the server" in visit.settle().warning[0].value.replace("\\", "")
