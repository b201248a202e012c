"""Questions in a lecturer's steps, what a student hands in, and its marks."""
