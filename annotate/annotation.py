"""An entry's infobox as the table reads it, and the labels that the entry is given."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from annotate.readers import Readers
from wuku.records import Doubt, Entry, Span
from wuku.table import Attribute
from wuku.text.normalising import normalise_value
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


def read_pairs(entry: Entry, readers: Readers, *types: str) -> Iterator[InfoboxPair]:
    room: dict[Attribute, int] = {}
    attribute_for = readers.table.attribute_for
    for key, value in entry.infobox:
        attribute = attribute_for(key)
        if attribute and (not types or attribute.type in types):
            left = room.get(attribute, _ROOM_PER_ATTRIBUTE)
            room[attribute] = left - len(value) - _ROOM_PER_PAIR
            if left > 0:
                yield InfoboxPair(attribute, key, value[:left], readers.values)


@dataclass
class Annotation:
    """A labelled entry. `text` is `source` normalised, and has the same offsets."""

    entry: Entry
    source: str
    text: str
    pairs: list[InfoboxPair]
    spans: list[Span] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    rejections: list[str] = field(default_factory=list)  # the reason for each
    confirmed: dict[int, InfoboxPair] = field(default_factory=dict)  # the pair that states a span, by its start

    @property
    def stated(self) -> set[str]:
        """The attributes that the infobox has."""
        return {pair.attribute.name for pair in self.pairs}

    @property
    def matched(self) -> set[str]:
        """The attributes whose infobox value was labelled in the text."""
        return {pair.attribute.name for pair in self.confirmed.values()}
