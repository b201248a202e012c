"""Changes of the columns that come before a density."""
