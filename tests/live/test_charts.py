"""A chart's marks land where its axes say, and its words stay words."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from stableqda.live.charts import (
    Area,
    Axis,
    Bars,
    Cells,
    Chart,
    Curve,
    Handle,
    Label,
    Plot,
    Points,
    Rule,
    Size,
    TextTable,
    chart_payload,
    chart_svg,
    named_rows,
)
from stableqda.live.charts.scales import scale_of

SVG = "{http://www.w3.org/2000/svg}"
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def texts(svg):
    return {each.text: each for each in ElementTree.fromstring(svg).iter(f"{SVG}text")}


def test_a_point_lies_on_the_ticks_of_its_values_on_a_log_axis_too():
    marks = [Points([2], [0.01], colour=1)]
    plot = Plot(marks, Axis(limits=(0, 5)), Axis(limits=(1e-4, 0.5), log=True))
    svg = chart_payload(Chart("t", [plot]), Size(500, 400))["svg"]
    x, y = map(float, re.search(r"matrix\(4 0 0 4 (\S+) (\S+)\)", svg).groups())
    labels = texts(svg)
    assert x == pytest.approx(float(labels["2"].get("x")), abs=0.1)
    heights = [float(labels[label].get("y")) for label in ("0.1", "0.01", "0.001")]
    assert y == pytest.approx(heights[1], abs=0.1) == (heights[0] + heights[2]) / 2


@pytest.mark.parametrize("seed", range(20))
def test_ticks_are_few_distinct_and_inside_the_axis(seed):
    rng = np.random.default_rng(seed)
    values = 10.0 ** rng.integers(-3, 6) * rng.normal(size=5)
    scale = scale_of(Axis(), [values])
    ticks = scale.ticks(6)
    assert 2 <= len(ticks) == len({label for _, label in ticks}) <= 7
    for value, label in ticks:
        assert 0 <= scale.pixels(value) <= 1
        assert float(label.replace("−", "-").replace(",", "")) == pytest.approx(value)


def test_a_handle_reports_the_value_under_its_grip():
    cut = Handle("cut", 1.0, np.linspace(-2, 2, 41))
    angles = np.arange(0, 180)
    dial = Handle("angle", 30, angles, np.cos(np.radians(angles)), np.sin(np.radians(angles)))
    square = Axis(limits=(-2, 2))
    parts = [Plot([cut], square), Plot([dial], square, square, equal=True)]
    handles = chart_payload(Chart("t", parts, columns=2), Size(800, 300))["handles"]
    for handle, value in zip(handles, (1.0, 30), strict=True):
        nearest = np.argmin(abs(np.array(handle["x"]) - handle["grip"][0]))
        assert handle["values"][nearest] == pytest.approx(value)
    assert np.ptp(handles[1]["x"]) == pytest.approx(2 * np.ptp(handles[1]["y"]), rel=0.01)


@pytest.mark.parametrize("size", [Size(160, 80), Size(360), Size(1200, 600, 24)])
@pytest.mark.parametrize("y", [[1, 2, 3], [0, 0, 0], [np.nan] * 3, [-np.inf, 0, 1e300]])
@pytest.mark.parametrize("log", [False, True])
def test_any_numbers_and_names_give_sound_svg(size, y, log):
    name, x = "<img src=x> & \0\"'", [0, 1, 2]
    marks = [kind(x, y, name) for kind in (Curve, Area, Bars, Points)]
    marks += [Rule(x=1), Rule(y=1), Label(1, 1, name), Cells(x, x, [[1, 2, np.nan]] * 3)]
    parts = [Plot(marks, Axis(name), Axis(log=log), name), Plot([], up=named_rows([name]))]
    chart = Chart(name, [*parts, TextTable([["", name], [name, "1"]])], columns=2)
    payload = json.loads(json.dumps(chart_payload(chart, size), allow_nan=False))
    for svg in (payload["svg"], chart_svg(chart)):
        assert name.replace("\0", "") in texts(svg) and not re.search(r"\b(nan|inf)\b|<img", svg)
