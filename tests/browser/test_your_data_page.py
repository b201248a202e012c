"""The Your data page, used as an analyst would."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

PATIENT = {"timeout": 120_000}
RARE = "<i>rare</i> **x**"


@pytest.fixture
def sales(tmp_path):
    rng = np.random.default_rng(0)
    rare = rng.random(160) < 0.3
    X = rng.standard_t(3, (160, 3)) * (1 + rare[:, None]) + 1.5 * rare[:, None]
    frame = pd.DataFrame(X, columns=["amount", "<b>age</b>", "speed"])
    frame.loc[[5, 9], "speed"] = np.nan
    frame["refund"] = rare * 10 + rng.random(160)
    frame["label"] = np.where(rare, RARE, ">50K")
    frame.to_csv(tmp_path / "sales.csv", index=False)
    return tmp_path / "sales.csv"


def upload(page, server, path):
    page.goto(f"{server}/your_data")
    page.locator(".st-key-choices input[type=file]").set_input_files(path)
    answer = page.locator(".st-key-answer")
    expect(answer).to_contain_text("158 rows, 3 features", **PATIENT)
    expect(page.locator('[data-standing="to come"]')).to_have_count(0, **PATIENT)
    expect(page.locator(".ranking tbody")).to_have_count(21, **PATIENT)
    expect(answer.get_by_role("progressbar")).to_have_count(0, **PATIENT)
    return answer


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.path()


def test_an_upload_gets_an_answer_that_no_other_visitor_sees(browser, page, server, sales):
    answer = upload(page, server, sales)
    expect(answer).to_contain_text(f'The class of interest, "{RARE}"')
    expect(answer).to_contain_text("Dropped 2 rows")
    expect(page.get_by_text('"refund" gives away the label')).to_be_visible()

    page.get_by_text("Features and missing values").click()
    page.get_by_text("Impute", exact=True).click()
    expect(answer).to_contain_text("160 rows, 3 features", **PATIENT)
    page.get_by_role("link", name="Lessons").click()
    expect(answer).to_have_count(0, **PATIENT)
    page.get_by_role("link", name="Your data").click()
    expect(answer).to_contain_text("160 rows, 3 features", **PATIENT)

    with browser.new_context() as other:
        stranger = other.new_page()
        stranger.goto(page.url)
        expect(stranger.locator(".st-key-answer")).to_contain_text("How sure", **PATIENT)
        assert "sales" not in stranger.content() and "hadron" in stranger.content()


def test_each_tab_works_on_awkward_names(page, server, sales, tmp_path):
    upload(page, server, sales)
    error = page.locator(".ranking tbody").first.locator("td").nth(1).inner_text()
    expect(open_tab(page, "Diagnosis").locator(".legendtext").nth(0)).to_have_text(RARE, **PATIENT)
    expect(open_tab(page, "Curves")).to_contain_text("Base rate", **PATIENT)
    expect(open_tab(page, "Errors")).to_contain_text("Recall by distance band", **PATIENT)

    what_if = open_tab(page, "What if")
    expect(what_if).to_contain_text("unchanged", **PATIENT)
    what_if.get_by_text("Equal", exact=True).click()
    expect(what_if).to_contain_text(re.compile(r"disagree on \d+ held-out rows"), **PATIENT)
    what_if.get_by_role("button", name="Pin as the baseline").click()
    expect(what_if).to_contain_text("every held-out row the same class", **PATIENT)
    what_if.get_by_text("Budget", exact=True).click()
    expect(what_if).to_contain_text(re.compile(r"top \d+"), **PATIENT)

    plane = open_tab(page, "2-D view")
    expect(plane).to_contain_text("A 2-D refit", **PATIENT)
    expect(plane.locator("[data-frame]")).to_have_attribute(
        "data-frame", re.compile("[1-9]"), **PATIENT
    )

    take_away = open_tab(page, "Take away")
    scores = pd.read_csv(downloaded(page, "Held-out scores"))
    assert f"{(scores['true class'] != scores['predicted class']).mean():.2%}" == error
    second = pd.read_csv(sales).drop(columns="label").iloc[:30, ::-1]
    second.to_csv(tmp_path / "new.csv", index=False)
    take_away.locator("input[type=file]").set_input_files(tmp_path / "new.csv")
    assert len(pd.read_csv(downloaded(page, "Predictions"))) == 30
    (tmp_path / "report.html").write_bytes(downloaded(page, "Report").read_bytes())
    expect(page.get_by_test_id("stException")).to_have_count(0)

    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".legendtext", has_text=RARE).first).to_be_visible(**PATIENT)
    expect(page.locator(".ranking")).to_contain_text(error)
