"""The commands that answer in a terminal."""
