"""Many classes, long names, clusters, and what outlives a change."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from stableqda.live import Settings
from stableqda.live.settings import STARTING_CLASSES
from tests.browser.playground import (
    SMALL,
    addressed,
    assert_fits,
    drag,
    on_screen,
    open_view,
    settle,
)

CUT_OFF = """all => all.filter(e => {
  const own = e.getBoundingClientRect(), card = e.closest(".card").getBoundingClientRect();
  return own.bottom > card.bottom + 1 || own.right > card.right + 1
    || e.scrollWidth > e.clientWidth + 1;
}).map(e => e.textContent)"""


def upload(page, path, labels, scale=1.0):
    rng = np.random.default_rng(0)
    codes = np.arange(40 * len(labels)) % len(labels)
    X = scale * (rng.normal(size=(len(codes), 2)) + codes[:, None] % [4, 3])
    rows = (f"{u:.3f},{v:.3f},{labels[k]}" for (u, v), k in zip(X, codes, strict=True))
    path.write_text("\n".join(["u,v,label", *rows]))
    page.get_by_role("button", name="Choose data").click()
    page.get_by_text("A data set or your file").click()
    page.locator("input[type=file]").set_input_files(path)
    expect(page.locator(".presets")).to_contain_text(path.name)
    expect(page.locator(".card").first).to_contain_text(labels[-1])
    page.get_by_role("button", name="Choose data").click()
    settle(page)


def inspect_the_middle(page):
    page.locator("canvas").first.click(position={"x": 120, "y": 100})
    expect(page.locator(".terms")).to_have_count(4)


def test_eleven_classes_keep_their_order_colours_and_rows(server, page, tmp_path):
    names = [str(k) for k in range(1, 12)]
    open_view(page, server, SMALL)
    upload(page, tmp_path / "eleven.csv", names, scale=10_000)
    keys = page.locator(".tails").first.locator(".class-key")
    assert keys.all_inner_texts() == names
    colours = keys.locator("path").evaluate_all("all => all.map(e => e.getAttribute('fill'))")
    assert len(set(colours)) == 11
    inspect_the_middle(page)
    assert page.locator(".card .class-key").evaluate_all(CUT_OFF) == []
    at = page.locator(".terms caption").first.inner_text()
    assert re.search(r"\d\d,\d{3}\b", at) and "e+" not in at


def test_class_names_are_whole(server, page, tmp_path):
    names = ["Tuberculosis latent", "Tuberculosis active", "Typhoid"]
    open_view(page, server, SMALL)
    upload(page, tmp_path / "names.csv", names)
    inspect_the_middle(page)
    assert page.locator(".card .class-key span").evaluate_all(CUT_OFF) == []
    assert page.locator(".terms").first.locator(".class-key").all_inner_texts() == sorted(names)


def test_priors_and_the_inspected_point_stay_with_their_own_data(server, page, tmp_path):
    open_view(page, server, SMALL)
    upload(page, tmp_path / "first.csv", ["a", "b", "c"])
    page.get_by_text("Priors and fitting").click()
    page.get_by_role("slider", name="Prior, class a").press("End")
    page.get_by_role("slider", name="Pooling").press("Home")
    inspect_the_middle(page)
    expect(page.get_by_label("Chosen")).to_be_checked()
    upload(page, tmp_path / "second.csv", ["x", "y", "z"])
    expect(page.get_by_label("Class shares")).to_be_checked()
    expect(page.locator(".terms")).to_have_count(0)


def test_classes_d_and_e_come_back_as_they_were(server, page):
    five = Settings(classes=(*STARTING_CLASSES[:3], *SMALL.classes), added=((4, 1, 1),))
    open_view(page, server, five)
    inspect_the_middle(page)
    assert page.locator(".card .class-key").evaluate_all(CUT_OFF) == []
    page.get_by_role("button", name="Close this point").first.click()
    page.locator("summary").get_by_text("Classes", exact=True).click()
    count = page.get_by_role("slider", name="Number of classes")
    count.press("Home")
    assert len(addressed(page).classes) == 2
    count.press("End")
    assert addressed(page) == five


def test_a_cluster_is_dragged_alone_and_a_spread_is_typed(server, page):
    open_view(page, server)
    page.get_by_label("More presets").select_option(label="XOR")
    before = addressed(page).classes
    assert_fits(page)
    drag(page, (2, -2), (3, -1))
    after = addressed(page).classes
    assert after[1].others[0][:2] == pytest.approx((3, -1), abs=0.1)
    assert (after[0], after[1].clusters[0]) == (before[0], before[1].clusters[0])
    for fold in ("Classes", "Type the spread"):
        page.locator("summary").get_by_text(fold, exact=True).click()
    page.get_by_label("Correlation, cluster B2").fill("0.7")
    page.keyboard.press("Enter")
    assert addressed(page).classes[1].others[0].spread()["correlation"] == pytest.approx(0.7, 1e-3)
    page.get_by_role("radiogroup", name="Components").get_by_label("1").check()
    expect(page.locator("[data-model=stable] .detail")).not_to_contain_text("components")


def test_a_new_sample_keeps_an_added_point(server, page):
    open_view(page, server, SMALL)
    page.get_by_label("Add", exact=True).check()
    page.mouse.click(*on_screen(page, (0, 2)))
    added = addressed(page).added
    page.get_by_role("button", name="New sample").click()
    assert (addressed(page).seed, addressed(page).added) == (1, added) and added


def test_a_hidden_models_controls_fold_away(server, page):
    open_view(page, server, Settings(layout="overlay", models=("lda", "qda", "rda")))
    expect(page.get_by_role("slider", name="Tail index of the model")).to_be_hidden()
    expect(page.get_by_role("slider", name="Pooling")).to_be_visible()
    page.locator("summary").get_by_text("View", exact=True).click()
    page.get_by_role("checkbox", name="Stable-QDA").check()
    expect(page.get_by_role("slider", name="Tail index of the model")).to_be_visible()


def test_a_line_across_a_panel_gets_its_chart(server, page):
    open_view(page, server, SMALL)
    page.get_by_label("Line", exact=True).check()
    drag(page, (-4, 0), (4, 1))
    settings = addressed(page)
    assert settings.line == pytest.approx((-4, 0, 4, 1), abs=0.15) and settings.line_model == "lda"
    chart = page.get_by_role("img", name="From P to Q, under LDA")
    expect(chart).to_contain_text("cut-off")
    assert_fits(page)
    linear = chart.inner_html()
    page.get_by_label("Log scale").check()
    settle(page)
    assert chart.inner_html() != linear
    page.get_by_role("button", name="Remove the line").click()
    expect(chart).to_be_hidden()
    assert addressed(page).line == ()
