"""Lines such as 全长：47米, whose key says which attribute the value has."""

import re
from collections.abc import Collection

from wuku.records import Document
from wuku.table import Attribute, Table
from wuku.text.normalising import key_of, normalise
from wuku.values.reader import ValueReader
from wuku.values.types import type_of

_KEY = re.compile(r"^[-*•·●■◆ 　]*((?:[^\W\d_][ 　]*){2,10}?)(?:[：:][ 　]*|[ \t　]+(?=\d))", re.MULTILINE)


class RowReader:
    def __init__(self, table: Table, labels: Collection[str]) -> None:
        self._table, self._labels, self._values = table, labels, ValueReader(table)
        self._by_key = {key_of(normalise(key)): row for row in table.attributes for key in (row.name, *row.keys)}

    def find(self, text: str) -> dict[int, Attribute]:
        """The offset of the value in each row whose key is in the table, with its attribute."""
        rows = ((key.end(), self._by_key.get(key_of(normalise(key[1])))) for key in _KEY.finditer(text))
        return {start: attribute for start, attribute in rows if attribute}

    def relabel(self, document: Document, rows: dict[int, Attribute]) -> None:
        """A model that learned from prose can take 首飞：1997年 for the date of service."""
        for span in document.spans:
            lead = span.qualifier if span.qualifier and document.text.endswith(span.qualifier, 0, span.start) else ""
            if not (keyed := rows.get(span.start - len(lead))):
                continue
            found = self._table.by_name[span.label]
            is_alike = keyed.type == found.type or type_of(keyed).is_other_name and type_of(found).is_other_name
            if keyed is not found and is_alike and keyed.name in self._labels:
                value = self._values.read(keyed, document.text, span.start, span.end)
                if value.value is not None:
                    span.label, (span.value, span.unit, span.qualifier) = keyed.name, value
