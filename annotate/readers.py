"""A table with the readers that are built from it."""

from wuku.linking.subjects import SubjectFinder
from wuku.table import Table
from wuku.values.reader import ValueReader


class Readers:
    """Every step of labelling shares these, so that a name or a value which one step has parsed is not parsed again."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.values = ValueReader(table)
        self.subjects = SubjectFinder(table, self.values)
        self.names, self.hedges = self.subjects.name_parser, self.subjects.hedges
