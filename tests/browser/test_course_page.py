"""The course's pictures, dragged by their own grips."""

import pytest
from playwright.sync_api import expect

from benchmarks.lessons import open_step, press, wait_for_step


def grip(page, place=0):
    box = page.locator(".paper [data-grip]").nth(place).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def spot(page, name, value, place=0):
    """Where the grip stands when its slider has this value. The slider is then put back."""
    key, slider = page.locator("[data-step]").get_attribute("data-step"), sliders(page, name)
    places = []
    for each in (str(value), slider.input_value()):
        before = page.locator(".paper").inner_html()
        slider.fill(each)
        expect(page.locator(".paper")).not_to_have_js_property("innerHTML", before)
        wait_for_step(page, key)
        places.append(grip(page, place))
    return places[0]


def sliders(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def drag(page, to, place=0):
    page.mouse.move(*grip(page, place))
    page.mouse.down()
    page.mouse.move(*to, steps=4)
    page.mouse.up()


def results(page):
    return page.locator(".rows b")


def test_the_cut_off_is_dragged_to_the_bayes_rule(server, page):
    open_step(page, server, "one-dimension/cut-off")
    expect(results(page).last).to_have_text("20.7%")
    drag(page, spot(page, "Cut-off", 0))
    expect(results(page)).to_have_text(["5.3%", "5.3%", "10.6%"])
    expect(page.locator(".finding")).to_contain_text("The curves cross here")
    expect(sliders(page, "Cut-off")).to_have_value("0")
    press(page, "Reset")
    expect(results(page).last).to_have_text("20.7%")


def test_the_roc_point_moves_the_boundary_and_the_matrix(server, page):
    open_step(page, server, "thresholds/roc")
    to = spot(page, "Threshold", 0.1)
    canvas, found = page.locator(".plot canvas").first, results(page).first.inner_text()
    picture, matrix = canvas.screenshot(), page.locator(".paper").inner_text()
    drag(page, to)
    expect(sliders(page, "Threshold")).to_have_value("0.1")
    expect(results(page).first).not_to_have_text(found)
    wait_for_step(page, "thresholds/roc")
    assert canvas.screenshot() != picture and page.locator(".paper").inner_text() != matrix
    error = float(results(page).last.inner_text().rstrip("%"))
    accuracy = float(page.locator(".accuracy strong").inner_text().rstrip("%"))
    assert accuracy == pytest.approx(100 - error, abs=0.06)


@pytest.mark.parametrize("place", [0, 1], ids=["posterior", "roc"])
def test_either_grip_turns_the_books_first_table_into_its_second(server, page, place):
    open_step(page, server, "thresholds/default")
    cells = page.locator(".paper text")
    expect(cells).to_contain_text(["Called No", "9,644", "252", "Called Yes", "23", "81"])
    other = spot(page, "Threshold", 0.2, 1 - place)
    drag(page, spot(page, "Threshold", 0.2, place), place)
    expect(cells).to_contain_text(["Called No", "9,432", "138", "Called Yes", "235", "195"])
    assert grip(page, 1 - place) == pytest.approx(other, abs=1)


def test_the_line_is_turned_to_fishers_direction(server, page):
    open_step(page, server, "fisher/turn")
    expect(page.locator(".finding")).to_be_empty()
    drag(page, spot(page, "Direction", -48))
    expect(page.locator(".finding")).to_have_text("This is Fisher’s direction.")
    expect(page.locator(".paper")).to_contain_text("LDA’s boundary")


def test_the_vowels_pooling_is_dragged_along_its_curve(server, page):
    open_step(page, server, "fisher/vowel-pooling")
    expect(results(page).nth(1)).to_have_text("52.8%")
    drag(page, spot(page, "Pooling", 0.1))
    expect(results(page).nth(1)).to_have_text("45.2%")


def test_the_log_scale_shows_the_tail_and_the_new_row_is_dragged_into_it(server, page):
    open_step(page, server, "far-point/log-scale")
    page.get_by_label("Log scale").check()
    expect(page.locator(".paper")).to_contain_text("1e−5")
    drag(page, spot(page, "The new row", -7))
    expect(results(page).first).to_have_text("< 0.1%")


def test_a_finger_drags_the_cut_off(server, browser):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as phone:
        page = phone.new_page()
        open_step(page, server, "one-dimension/cut-off")
        end = spot(page, "Cut-off", 0)
        device = phone.new_cdp_session(page)
        for kind, points in (("Start", [grip(page)]), ("Move", [end]), ("End", [])):
            touches = [{"x": x, "y": y} for x, y in points]
            device.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )
        expect(results(page).last).to_have_text("10.6%")
