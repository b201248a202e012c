"""Visitors' files: received by our own routes, and held in memory for one tab each."""
