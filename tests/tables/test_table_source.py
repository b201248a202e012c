"""The widget that picks or uploads a table, and keeps it for one visitor."""

from streamlit.testing.v1 import AppTest

CLEAN = b"x,kind\n1.5,a\n2.5,b\n"


def script():
    import streamlit as st

    from stableqda.hosts.streamlit.table_source import choose_table

    if not st.session_state.get("on_another_page"):
        st.session_state.loaded = choose_table("iris")


def visitor():
    return AppTest.from_function(script, default_timeout=60).run()


def upload(app, name, data):
    app.file_uploader[0].set_value((name, data, "text/csv")).run()
    assert not app.exception
    return app.session_state.loaded


def choose(app, label, value):
    next(box for box in app.selectbox if box.label == label).set_value(value).run()
    return app.session_state.loaded


def test_an_upload_outlasts_a_failed_one_and_a_change_of_page():
    app = visitor()
    mine = upload(app, "mine.csv", CLEAN)
    assert upload(app, "empty.csv", b"x,kind\n") is mine
    assert "no rows" in app.error[0].value
    for away in (True, False):
        app.session_state.on_another_page = away
        app.run()
    assert app.session_state.loaded is mine
    assert visitor().session_state.loaded.bundled == "iris"
    assert choose(app, "Data set", "wine").bundled == "wine"
    assert choose(app, "Data set", "upload") is mine
    app.button[0].click().run()
    assert app.session_state.loaded.bundled == "iris"


def test_overrides_settle_an_ambiguous_file_and_change_the_digest():
    app = visitor()
    assert upload(app, "mine.csv", b"n;kind\n987;a\n1.234;b\n").bundled == "iris"
    thousands = choose(app, "Decimal mark", ",")
    decimals = choose(app, "Decimal mark", ".")
    assert thousands.table.frame["n"].tolist() == [987, 1234]
    assert decimals.table.frame["n"].tolist() == [987, 1.234]
    assert thousands.digest != decimals.digest
    assert choose(app, "Header", 20) is decimals
    assert "Line 20" in app.error[0].value
