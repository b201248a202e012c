"""Fitted class densities."""
