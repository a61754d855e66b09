"""One entry while it is being labelled."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from wuku.records import Doubt, Entry, Span
from wuku.table import Attribute, Table
from wuku.text.normalising import normalise, normalise_value
from wuku.values.reader import ValueReader

# Each value in the text is compared with each in the infobox, so only so many characters of that are read.
_ROOM_PER_ATTRIBUTE, _ROOM_PER_PAIR = 1000, 10


@dataclass(slots=True)
class InfoboxPair:
    """An infobox pair whose key is in the table. Most are never compared with the text, so they are read lazily."""

    attribute: Attribute
    key: str
    raw_value: str
    reader: ValueReader
    _value: str | None = None
    _items: list[Any] | None = None

    @property
    def value(self) -> str:
        if self._value is None:
            self._value = normalise_value(self.raw_value).strip()
        return self._value

    @property
    def items(self) -> list[Any]:
        if self._items is None:
            self._items = self.reader.parse(self.attribute, self.value)
        return self._items

    def __str__(self) -> str:
        return f"infobox {self.key}={self.raw_value[:40]}"


def read_pairs(entry: Entry, table: Table, values: ValueReader, *types: str) -> Iterator[InfoboxPair]:
    room: dict[Attribute, int] = {}
    for key, value in entry.infobox:
        attribute = table.attribute_for(key)
        if attribute and (not types or attribute.type in types):
            left = room.get(attribute, _ROOM_PER_ATTRIBUTE)
            room[attribute] = left - len(value) - _ROOM_PER_PAIR
            if left > 0:
                yield InfoboxPair(attribute, key, value[:left], values)


@dataclass
class Annotation:
    """Rules read the folded `text`, and add labels, doubts and rejections."""

    entry: Entry
    facts: list[InfoboxPair]
    spans: list[Span] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    rejections: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.source = self.entry.text
        self.text = normalise(self.source)
        self.taken = bytearray(len(self.text))
        self.type_starting_at: dict[int, str] = {}
        self.type_ending_at: dict[int, str] = {}

    def facts_of(self, *types: str) -> list[InfoboxPair]:
        return [fact for fact in self.facts if fact.attribute.type in types]

    def is_free(self, start: int, end: int) -> bool:
        return self.taken.find(1, start, end) < 0

    def reserve(self, start: int, end: int, kind: str) -> None:
        """Keep later rules off a stretch whose kind is known, labelled or not."""
        self.taken[start:end] = b"\1" * (end - start)
        self.type_starting_at[start] = self.type_ending_at[end] = kind

    def label(self, start: int, end: int, attribute: Attribute, evidence: object) -> None:
        self.reserve(start, end, attribute.type)
        self.spans.append(Span(start, end, self.source[start:end], attribute.name, evidence=str(evidence)))

    def doubt(self, start: int, end: int, *attributes: Attribute) -> None:
        """Record that a stretch may have one of these labels, or none."""
        self.doubts.append(Doubt(start, end, tuple(attribute.name for attribute in attributes)))

    def reject(self, reason: str) -> None:
        self.rejections[reason] += 1
