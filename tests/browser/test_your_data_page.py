"""The Your data page, used as an analyst would."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from stableqda import load_model

RARE = "<i>rare</i> **x**"


@pytest.fixture
def sales(tmp_path):
    rng = np.random.default_rng(0)
    rare = rng.random(160) < 0.3
    X = rng.standard_t(3, (160, 3)) * (1 + rare[:, None]) + 1.5 * rare[:, None]
    frame = pd.DataFrame(X, columns=["amount", "<b>age</b>", "speed"])
    frame.insert(0, "order_id", [f"A{number:03}x" for number in rng.permutation(160)])
    frame.loc[[5, 9], "speed"] = np.nan
    frame["refund"] = rare * 10 + rng.random(160)
    frame["label"] = np.where(rare, RARE, ">50K")
    frame.to_csv(tmp_path / "sales.csv", index=False)
    return tmp_path / "sales.csv"


def upload(page, server, path):
    page.goto(f"{server}/your_data")
    page.get_by_label("Upload a table").set_input_files(path)
    answer = page.locator(".st-key-answer")
    expect(answer).to_contain_text("160 rows, 3 features")
    expect(chart(page, "scores")).to_contain_text("Ignoring the features")
    expect(chart(page, "scores")).not_to_contain_text("to come")
    expect(answer.get_by_role("progressbar")).to_have_count(0)
    return answer


def chart(page, name):
    return page.locator(f".st-key-chart-{name} .chart")


def ask(page, question):
    page.get_by_role("tab", name=question).click()
    return page.get_by_role("tabpanel", name=question)


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile(f"^{name}")).click()
    return download.value.path()


def counts(page):
    """The cut's table: Alerts, Caught, Missed and False alarms."""
    cells = chart(page, "cut").locator("text").all_text_contents()
    return [int(cell) for cell in cells[-7:-3]]


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_first_screen_has_the_answer_and_no_other_visitor_sees_it(browser, page, server, sales):
    answer = upload(page, server, sales)
    for part in (answer.locator("h3").first, chart(page, "picture"), chart(page, "scores")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(chart(page, "picture")).to_contain_text(RARE)
    for name in ("LDA", "QDA", "Recommended", "Gradient boosting"):
        expect(chart(page, "scores")).to_contain_text(name)
    expect(answer).to_contain_text('"refund" is left out, since it gives away the label')

    page.get_by_role("button", name="More options").click()
    page.get_by_text("Drop the row").click()
    expect(answer).to_contain_text("158 rows, 3 features")
    page.keyboard.press("Escape")
    expect(ask(page, "The poster's diagnostic")).to_contain_text("Tail index by feature")
    page.get_by_role("link", name="Lessons").click()
    expect(answer).to_have_count(0)
    page.get_by_role("link", name="Your data").click()
    expect(answer).to_contain_text("Tail index by feature")
    page.reload()
    expect(answer).to_contain_text("Tail index by feature")
    expect(ask(page, "Which model?")).to_contain_text("158 rows, 3 features")

    with browser.new_context() as other:
        stranger = other.new_page()
        stranger.goto(page.url)
        expect(stranger.locator(".st-key-answer")).to_contain_text("hadron")
        assert "sales" not in stranger.content()


def test_a_role_is_changed_in_the_table_of_columns(page, server, sales):
    answer = upload(page, server, sales)
    page.get_by_role("button", name="Columns: 3 used").click()
    grid = page.locator(".st-key-roles canvas").first
    expect(grid).to_contain_text("gives away the label")
    grid.focus()
    for key in ["ArrowDown"] * 4 + ["ArrowRight", "Enter"]:  # from the first cell to refund's role
        page.keyboard.press(key, delay=100)
    page.get_by_role("option", name="measurement").click()
    expect(answer).to_contain_text("160 rows, 4 features")
    expect(answer).to_contain_text("It is in use, so the scores are too good")


def test_a_row_is_chosen_by_its_identifier_or_from_the_plot(page, server, sales):
    upload(page, server, sales)
    expect(ask(page, "Which columns matter?")).to_contain_text("When a column is shuffled")
    expect(chart(page, "importance")).to_contain_text("<b>age</b>")
    why = ask(page, "Why this row?")
    why.get_by_label("Or find").fill("A007x")
    page.keyboard.press("Enter")
    sentence = why.locator(".st-key-headline")
    expect(sentence).to_contain_text("A007x")
    expect(chart(page, "rows")).to_contain_text("A007x")
    x, y = middle(chart(page, "rows"))
    page.mouse.click(x + 150, y - 120)
    expect(sentence).not_to_contain_text("A007x")
    expect(chart(page, "rows")).to_contain_text(re.search(r"A\d+x", sentence.inner_text())[0])

    before = sentence.inner_text()
    why.get_by_label("To", exact=True).fill("4000")
    page.keyboard.press("Enter")
    expect(why).to_contain_text("Changed here only")
    expect(chart(page, "contributions")).to_contain_text("= 4,000")
    why.get_by_role("button", name="Back to its own values").click()
    expect(sentence).to_have_text(before)


def test_on_a_slow_line_only_the_visitors_own_changes_count(page, server, sales):
    page.add_init_script(
        """const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) {
          setTimeout(() => send.call(this, data), window.lateBy ?? 0);
        };"""
    )
    upload(page, server, sales)
    cut = ask(page, "Where do I cut?")
    cut.get_by_label("A miss costs").fill("9")
    page.evaluate("lateBy = 3000")
    page.keyboard.press("Enter")
    expect(cut).not_to_contain_text("a miss costs 9")
    page.wait_for_timeout(1500)
    # This request still carries the number of alerts, and the threshold, of the rule before.
    cut.get_by_text("The models' curves side by side").click()
    expect(chart(page, "curves")).to_contain_text("QDA")
    assert "cheapest when a miss costs 9" in cut.inner_text()


def test_a_dragged_cut_reaches_every_download(page, server, sales, tmp_path):
    upload(page, server, sales)
    cut = ask(page, "Where do I cut?")
    expect(chart(page, "cut")).to_contain_text("Drag the dot")
    before = counts(page)
    x, y = middle(chart(page, "cut").locator("[data-grip]").nth(1))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 90, y - 60)
    expect(chart(page, "cut")).to_contain_text(re.compile(r"From .*: \d+ alerts"))
    expect(chart(page, "cut").locator("text").nth(-7)).not_to_have_text(str(before[0]))
    page.mouse.up()
    expect(cut).to_contain_text("A row is called")
    expect(chart(page, "cut")).to_contain_text("Drag the dot")
    alerts, caught, *_ = counts(page)
    assert alerts > before[0]
    expect(cut).to_contain_text(f"{alerts} alerts, which catch {caught} ")
    expect(cut.locator(".confusion")).to_contain_text(str(caught))
    expect(ask(page, "What if?").get_by_role("row", name="Alerts").first).to_contain_text(
        str(alerts)
    )

    take_away = ask(page, "What do I take away?")
    scores = pd.read_csv(downloaded(page, "Held-out scores"))
    assert (scores["predicted class"] == RARE).sum() == alerts
    second = pd.read_csv(sales).drop(columns="label").iloc[:30, ::-1]
    second.to_csv(tmp_path / "new.csv", index=False)
    take_away.get_by_label("Upload rows to predict").set_input_files(tmp_path / "new.csv")
    predicted = pd.read_csv(downloaded(page, "Predictions for 30 rows"))["predicted class"]
    (model := tmp_path / "model.json").write_bytes(downloaded(page, "Model file").read_bytes())
    assert load_model(model).predict(second).tolist() == predicted.tolist()

    expect(ask(page, "Which model?")).to_contain_text("160 rows")
    ask(page, "What do I take away?").get_by_label("Use a model file").set_input_files(model)
    expect(take_away).to_contain_text("Predicting with model.json")
    assert pd.read_csv(downloaded(page, "Predictions"))["predicted class"].equals(predicted)
    model.write_text(json.dumps({"format": "something else"}))
    take_away.get_by_label("Use a model file").set_input_files(model)
    expect(take_away).to_contain_text("model.json cannot be used")

    (tmp_path / "report.html").write_bytes(downloaded(page, "Report").read_bytes())
    expect(page.get_by_test_id("stException")).to_have_count(0)
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("svg text", has_text=RARE).first).to_be_visible()
    expect(page.locator("body")).to_contain_text(f"{alerts} alerts, which catch {caught} ")


def test_forgetting_takes_the_second_file_and_its_predictions_too(page, server, sales):
    upload(page, server, sales)
    take_away = ask(page, "What do I take away?")
    take_away.get_by_label("Upload rows to predict").set_input_files(sales)
    with page.expect_request("**/uploads/download*") as asking:
        downloaded(page, "Predictions")
    url, secret = asking.value.url, {"x-tab": asking.value.headers["x-tab"]}
    assert page.request.post(url, headers=secret).ok and not page.request.post(url).ok

    page.get_by_role("button", name="Forget my file").click()
    expect(page.locator(".st-key-answer")).to_contain_text("hadron")
    assert page.request.post(url, headers=secret).status == 410
    expect(ask(page, "What do I take away?")).to_contain_text("Predict new rows")
    expect(page.get_by_text("sales.csv")).to_have_count(0)
    expect(page.get_by_role("button", name="Forget my file")).to_have_count(0)
