from stableqda.hosts.streamlit.playground.page import show

show()
