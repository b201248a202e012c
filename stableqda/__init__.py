"""Discriminant analysis on heavy-tailed data."""
