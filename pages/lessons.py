from stableqda.hosts.streamlit.lessons.page import show

show()
