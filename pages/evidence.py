from stableqda.hosts.streamlit.evidence.page import show

show()
