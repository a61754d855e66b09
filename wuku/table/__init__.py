"""Attribute tables: all that wuku knows about a domain."""

from wuku.table.loading import find_table, load_table
from wuku.table.schema import Attribute, Table, Unit

__all__ = ["Attribute", "Table", "Unit", "find_table", "load_table"]
