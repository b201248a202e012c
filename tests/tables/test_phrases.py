"""A name cannot reorder the sentence around it."""

from stableqda.charts.text import html_text
from stableqda.tables.phrases import quoted


def test_a_right_to_left_name_stays_isolated_on_the_page():
    sentence = f"{quoted('מחיר')} 15.7%"
    assert html_text(sentence) == "&quot;\u2068מחיר\u2069&quot; 15.7%"


def test_overrides_and_open_isolates_are_dropped():
    assert html_text("\u2068a\u202eb\u2069 \u2067c 15.7%") == "ab c 15.7%"
