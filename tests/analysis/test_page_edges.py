"""Every tab on tables at the edge of what can be answered, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from stableqda.hosts.streamlit.uploads.tab import LoadedTable
from stableqda.hosts.streamlit.your_data import page
from stableqda.hosts.streamlit.your_data.session import STATE
from stableqda.tables import read_table


def opened(monkeypatch, lines):
    loaded = LoadedTable("t.csv", read_table("\n".join(lines).encode()), "digest")
    monkeypatch.setattr(page, "choose_table", lambda *_, **__: loaded)
    source = "from stableqda.hosts.streamlit.your_data.page import show; show()"
    app = AppTest.from_string(source, default_timeout=120).run()
    if STATE in app.session_state:
        assert app.session_state[STATE].job.wait(120)
    return app.run()


def on_tab(app, name):
    app.session_state["your_data_tab"] = name
    assert not app.run().exception
    return app


def control(app, kind, label):
    return next(each for each in getattr(app, kind) if each.label == label)


ONE_TIED_FEATURE = ["x,label", *(f"{i % 3},{'ab'[i % 2]}" for i in range(16))]
A_CLASS_OF_ONE = [
    "u,v,label",
    *(f"{i * 7 % 11}.5,{i * i % 13},{i % 2}" for i in range(24)),
    "1,2,10",
]


@pytest.mark.parametrize("lines", [ONE_TIED_FEATURE, A_CLASS_OF_ONE])
def test_every_tab_opens(monkeypatch, lines):
    app = opened(monkeypatch, lines)
    for name in ("Comparison", "Diagnosis", "Curves", "Errors", "What if", "2-D view", "Take away"):
        assert not on_tab(app, name).error
        assert "No clear winner" in app.subheader[0].value


def test_a_mistaken_choice_gets_a_message_and_loses_nothing(monkeypatch):
    app = opened(monkeypatch, A_CLASS_OF_ONE)
    work = app.session_state[STATE]
    control(app, "multiselect", "Columns left out").set_value(["u", "v"]).run()
    assert "no features" in app.error[0].value
    control(app, "multiselect", "Columns left out").set_value([]).run()
    assert app.session_state[STATE] is work and not app.error

    control(on_tab(app, "What if"), "multiselect", "Leave out").set_value(["u", "v"])
    assert "Keep at least one" in on_tab(app, "What if").error[0].value


def test_a_table_with_no_label_says_so(monkeypatch):
    app = opened(monkeypatch, ["u,v", *(f"{i}.5,{i * i}" for i in range(200))])
    assert "No column can be the label" in app.error[0].value and not app.exception
