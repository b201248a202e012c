from stableqda.dashboard.evidence.page import show

show()
