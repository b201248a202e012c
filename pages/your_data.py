from stableqda.hosts.streamlit.your_data.page import show

show()
