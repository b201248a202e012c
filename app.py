"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from stableqda.dashboard.live.routes import ROUTES
from stableqda.dashboard.server import lifespan
from stableqda.dashboard.shell import main

# Streamlit looks for this very call in the source of the file that it is given.
app = st.App(main, routes=ROUTES, lifespan=lifespan)
