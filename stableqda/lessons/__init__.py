"""Lessons: short steps, each a scenario of the live view with a few words beside it."""
