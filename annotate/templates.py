"""Infobox quantities read out as text, in the many ways that texts state them: 机长8.62米，翼展约9.8m。"""

import random
from collections.abc import Iterator

from wuku.records import Document, Span
from wuku.table import Attribute, Table
from wuku.text.phrases import Phrases

_PLAIN_LINKS = ("", "", "", "", "：", "：", "为")
_SEPARATORS = "，，，，，、；"
_SOMETIMES, _SELDOM = 0.35, 0.1


class TemplateWriter:
    def __init__(self, table: Table, generator: random.Random) -> None:
        self._table = table
        self._generator = generator
        self._units = Phrases(table.units)
        self._fillers = table.words_for("filler")

    def recite(self, entry_id: str, pairs: list[tuple[str, str]]) -> Document:
        """One sentence. A quantity under a key that the table lacks is unlabelled, and so teaches what not to take."""
        items = [item for key, value in pairs for item in self._items(key, value)]
        self._generator.shuffle(items)
        document = Document(entry_id, None, "")
        separator = self._generator.choice(_SEPARATORS)
        for key, values, attribute in items:
            links = self._fillers if self._happens(_SOMETIMES) else _PLAIN_LINKS
            document.text += key + self._generator.choice(links)
            for value in values:
                if attribute:
                    start = len(document.text)
                    document.spans.append(Span(start, start + len(value), value, attribute.name))
                document.text += value + "/"
            document.text = document.text[:-1] + separator
        document.text = document.text[:-1] + "。"
        return document

    def _happens(self, chance: float) -> bool:
        return self._generator.random() < chance

    def _items(self, key: str, value: str) -> Iterator[tuple[str, list[str], Attribute | None]]:
        attribute = self._table.attribute_for(key)
        if not attribute or attribute.type != "quantity":
            yield key, [self._respell(value)], None
            return
        if attribute.before and self._happens(_SOMETIMES):
            key = self._generator.choice(attribute.before)
        yield key, [self._respell(value) for _ in range(1 + self._happens(_SELDOM / 2))], attribute
        # Words that hold the attribute's cue and mean something else: 水线长, 弹头重.
        others = self._table.words_for("not before", attribute)
        lookalikes = [word for word in others if any(cue in word for cue in attribute.before)]
        if lookalikes and self._happens(2 * _SELDOM):
            yield self._generator.choice(lookalikes), [self._respell(value)], None

    def _respell(self, value: str) -> str:
        """Infoboxes keep to one unit and one spelling of it, and texts do not: 米 is also m and M."""
        unit = self._units.ending_at(value, len(value))
        if not unit or not self._happens(_SOMETIMES):
            return value
        width = 1 if self._happens(_SOMETIMES) else 2  # the dimension alone, or the size too
        others = (other for other, kind in self._table.units.items() if kind[:width] == self._units[unit][:width])
        spelling = self._generator.choice([other for other in others if "#" not in other])
        return value.removesuffix(unit) + self._generator.choice((spelling, spelling.upper()))
