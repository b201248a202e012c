from stableqda.dashboard.playground.page import show

show()
