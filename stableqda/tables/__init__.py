"""Reading tables as people save them, and choosing their label and features."""

from stableqda.tables.reader import read_table
from stableqda.tables.table import Reading, Table

__all__ = ["Reading", "Table", "read_table"]
