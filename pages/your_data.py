from stableqda.dashboard.your_data.page import show

show()
