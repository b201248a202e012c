"""Background work ends with its visitor's tab."""

from playwright.sync_api import expect

from benchmarks.browser import APP, streamlit_server

SCRIPT = f"""
import sys, time
sys.path.insert(0, {str(APP.parent)!r})
import streamlit as st
from stableqda.core.stopping import stop_if_unwanted
from stableqda.hosts.jobs import Job
from stableqda.hosts.streamlit.progress import visitor

def endless_step():
    while True:
        stop_if_unwanted()
        time.sleep(0.01)
    yield

job = st.cache_resource(lambda: Job(endless_step))()
if "work" in st.query_params:
    job.watch(visitor())
st.fragment(lambda: st.text("Running" if job.running else "Stopped"), run_every=0.2)()
"""


def test_a_long_step_stops_when_its_tab_is_closed(page, tmp_path):
    (tmp_path / "work.py").write_text(SCRIPT)
    private = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    with streamlit_server(tmp_path / "work.py", *private) as server:
        worker = page.context.new_page()
        worker.goto(f"{server.url}?work=1")
        page.goto(server.url)
        expect(page.get_by_text("Running", exact=True)).to_be_visible()
        worker.close()
        expect(page.get_by_text("Stopped")).to_be_visible()
