from stableqda.dashboard.lessons.page import show

show()
