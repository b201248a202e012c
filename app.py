"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from stableqda.hosts.streamlit.routes import MIDDLEWARE, ROUTES
from stableqda.hosts.streamlit.server import lifespan
from stableqda.hosts.streamlit.shell import main

# Streamlit looks for this very call in the source of the file that it is given.
app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
