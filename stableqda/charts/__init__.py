"""Plotly figures, shared by the pages, the reports and Python."""
