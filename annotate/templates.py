"""Infoboxes read out in the layouts in which texts state them.

A sentence: 机长8.62米，翼展约9.8m。 A specification sheet: 战斗全重 24500kg车长 6.35m.
Rows: a line 产国：中国 for each pair.
A quantity under a key that the table lacks is unlabelled, and so teaches what not to take.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from annotate.readers import Readers
from wuku.linking.clusters import TITLE
from wuku.records import Document, Entry, Span
from wuku.table import Attribute, Table
from wuku.text.normalising import normalise
from wuku.text.phrases import phrase_set
from wuku.values.quantities import Quantity
from wuku.values.types import COUNTRY, DATE, ORGANISATION, QUANTITY, type_of

_PLAIN_LINKS = ("", "", "", "", "：", "：", "为")
_SEPARATORS = "，，，，，、；"
_SHEET_LINKS = (" ", " ", "\u3000", "：", "： ", "")
_SHEET_SEPARATORS = ("", "", " ", "\u3000", "\n", "\n", "；")
_MOST_ROWS = 8
_LONGEST_NAME = 16
_SOMETIMES, _SELDOM = 0.35, 0.1


class _Item(NamedTuple):
    key: str
    values: list[str]
    attribute: Attribute | None


class TemplateWriter:
    def __init__(self, readers: Readers, generator: random.Random) -> None:
        table = readers.table
        self._table, self._values, self._generator = table, readers.values, generator
        self._lookalikes = {row: _lookalikes(table, row) for row in QUANTITY.attributes(table)}
        self._quantity = lru_cache(maxsize=16384)(self._whole_quantity)
        self._spellings = cache(self._spellings_like)
        self._units = phrase_set(table.units)
        self._fillers = table.words_for("filler")
        self._suffixes = phrase_set(table.words_for("noun", *ORGANISATION.attributes(table)))

    def quantities(self, entry: Entry) -> list[tuple[str, str]]:
        """The pairs whose value is one quantity and nothing else."""
        return [(key.strip(" :："), value) for key, value in entry.infobox if self._quantity(normalise(value))]

    def is_one_value(self, attribute: Attribute, normalised: str) -> bool:
        """Whether the whole of an infobox cell would be one span of its attribute."""
        kind = type_of(attribute)
        if kind is QUANTITY:
            quantity = self._quantity(normalised)
            return quantity is not None and self._values.can_state(attribute, quantity)
        if kind is DATE:
            is_whole = [found[:2] for found in self._values.dates.find(normalised)] == [(0, len(normalised))]
        elif kind is COUNTRY:
            is_whole = normalised in self._values.countries
        else:
            is_plain = len(normalised) <= _LONGEST_NAME and normalised.isalpha()
            is_bare = is_plain and not self._values.countries.starting_at(normalised, 0)
            is_whole = kind is ORGANISATION and is_bare and bool(self._suffixes.ending_at(normalised, len(normalised)))
        return is_whole and bool(self._values.parse(attribute, normalised))

    def sentence(self, entry: Entry, pairs: list[tuple[str, str]]) -> Document:
        def link() -> str:
            return self._generator.choice(self._fillers if self._happens(_SOMETIMES) else _PLAIN_LINKS)

        document = _written(entry, self._varied(pairs), link, self._generator.choice(_SEPARATORS))
        document.text += "。"
        return document

    def sheet(self, entry: Entry) -> Document:
        link, separator = self._generator.choice(_SHEET_LINKS), self._generator.choice(_SHEET_SEPARATORS)
        return _written(entry, self._varied(self.quantities(entry))[:_MOST_ROWS], lambda: link, separator)

    def rows(self, entry: Entry) -> Document:
        items = []
        for key, value in entry.infobox:
            row, normalised = self._table.attribute_for(key), normalise(value)
            if self.is_one_value(row, normalised) if row else self._quantity(normalised):
                items.append(_Item(key.strip(" :："), [value], row))
        return _written(entry, self._generator.sample(items, min(len(items), _MOST_ROWS)), lambda: "：", "\n")

    def _whole_quantity(self, value: str) -> Quantity | None:
        found = self._values.quantities.find(value)
        return found[0][2] if found and found[0][:2] == (0, len(value)) else None

    def _spellings_like(self, unit: str, width: int) -> list[str]:
        units = self._table.units
        return [other for other, kind in units.items() if kind[:width] == units[unit][:width] and "#" not in other]

    def _happens(self, chance: float) -> bool:
        return self._generator.random() < chance

    def _varied(self, pairs: list[tuple[str, str]]) -> list[_Item]:
        items = [item for key, value in pairs for item in self._items(key, value)]
        self._generator.shuffle(items)
        return items

    def _items(self, key: str, value: str) -> Iterator[_Item]:
        attribute = self._table.attribute_for(key)
        if not attribute or type_of(attribute) is not QUANTITY:
            yield from () if attribute else [_Item(key, [self._respell(value)], None)]
            return
        if attribute.before and self._happens(_SOMETIMES):
            key = self._generator.choice(attribute.before)
        yield _Item(key, [self._respell(value) for _ in range(1 + self._happens(_SELDOM / 2))], attribute)
        if (lookalikes := self._lookalikes[attribute]) and self._happens(2 * _SELDOM):
            yield _Item(self._generator.choice(lookalikes), [self._respell(value)], None)

    def _respell(self, value: str) -> str:
        """Infoboxes keep to one unit and one spelling of it, and texts do not: 米 is also m and M."""
        unit = self._units.ending_at(value, len(value))
        if not unit or not self._happens(_SOMETIMES):
            return value
        width = 1 if self._happens(_SOMETIMES) else 2  # the dimension alone, or the size too
        spelling = self._generator.choice(self._spellings(unit, width))
        return value.removesuffix(unit) + self._generator.choice((spelling, spelling.upper()))


def _lookalikes(table: Table, attribute: Attribute) -> list[str]:
    """Words that hold the attribute's cue and mean something else: 水线长, 弹头重."""
    return [word for word in table.words_for("not before", attribute) if any(cue in word for cue in attribute.before)]


def _written(entry: Entry, items: Sequence[_Item], link: Callable[[], str], separator: str) -> Document:
    document = Document(entry.id, entry.title, "")
    for key, values, attribute in items:
        document.text += (separator if document.text else "") + key + link()
        for index, value in enumerate(values):
            document.text += "/" if index else ""
            if attribute:
                start = len(document.text)
                document.spans.append(Span(start, start + len(value), value, attribute.name, thing=TITLE))
            document.text += value
    return document
