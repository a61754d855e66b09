"""Extra training text for attributes that infoboxes give often and texts seldom state."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from annotate.marking import read_facts
from wuku.records import Document, Entry, Span
from wuku.table import Table
from wuku.text.folding import fold
from wuku.text.phrases import Phrases
from wuku.values.reader import ValueReader

_RARE_SHARE = 0.005
_LEAST_ENOUGH, _MOST_ENOUGH = 20, 500
_MOST_COPIES = 3
_MOST_VALUES = 500
_MOST_ENTRIES = 5000
_PAIRS_IN_A_SENTENCE = 6
_RESPELT = 0.3
_LINKS = ("", "", "", "：", "为", "约")


def swap_values(sentence: Document, values: dict[str, list[str]], generator: random.Random) -> Document:
    """A copy of a sentence with other values in the spans of the labels in `values`."""
    copy, position = Document(sentence.id, None, ""), 0
    shifts = []
    for span in sentence.spans:
        text = generator.choice(values[span.label]) if values.get(span.label) else span.text
        copy.text += sentence.text[position : span.start]
        copy.spans.append(Span(len(copy.text), len(copy.text) + len(text), text, span.label))
        copy.text += text
        position = span.end
        shifts.append((span.end, len(copy.text) - span.end))
    copy.text += sentence.text[position:]
    for doubt in sentence.doubts:
        start, end = (at + next((by for past, by in reversed(shifts) if past <= at), 0) for at in doubt[:2])
        copy.doubts.append(doubt._replace(start=start, end=min(end, len(copy.text))))
    return copy


class Augmenter:
    def __init__(self, table: Table, counts: Counter[str], seed: int) -> None:
        """`counts` holds the spans of each label in the train split."""
        self._counts = counts
        self._enough = min(max(_LEAST_ENOUGH, _RARE_SHARE * counts.total()), _MOST_ENOUGH)
        self._table = table
        self._values = ValueReader(table)
        self._units = Phrases(table.units)
        self._generator = random.Random(seed)

    def sample(self, entries: list[Entry]) -> list[Entry]:
        return self._generator.sample(entries, min(len(entries), _MOST_ENTRIES))

    def rare_labels(self) -> set[str]:
        typed = self._table.of_type("quantity", "date", "person", "part")
        return {attribute.name for attribute in typed if self._counts[attribute.name] < self._enough}

    def rebalanced(self, sentences: Sequence[Document], entries: Sequence[Entry]) -> Iterator[Document]:
        """Copies of the sentences that hold a rare attribute, with infobox values swapped in."""
        rare = self.rare_labels()
        values: dict[str, list[str]] = {label: [] for label in rare}
        for entry in entries:
            for fact in read_facts(entry, self._table, self._values, "quantity", "date"):
                pool = values.get(fact.attribute.name)
                if pool is not None and len(pool) < _MOST_VALUES and self._is_whole(fact.value) and fact.items:
                    pool.append(fact.value)
        for sentence in sentences:
            least = min(
                (self._counts[span.label] for span in sentence.spans if span.label in rare), default=self._enough
            )
            for _ in range(min(_MOST_COPIES, round(self._enough / least) - 1)):
                yield swap_values(sentence, values, self._generator)

    def recited(self, entries: Sequence[Entry]) -> Iterator[Document]:
        """Infobox quantities read out as text (机长8.62米，翼展9.8米), until each attribute has enough spans.

        Quantities under keys that the table lacks are read out unlabelled, and so teach what not to take.
        """
        counts = self._counts.copy()
        for entry in entries:
            pairs = [(key.strip(" :："), value) for key, value in entry.infobox if self._is_quantity(fold(value))]
            rows = {key: self._table.attribute_for(key) for key, _ in pairs}
            wanted = {
                key for key, row in rows.items() if row and row.type == "quantity" and counts[row.name] < self._enough
            }
            if not wanted or len(pairs) < 2:
                continue
            self._generator.shuffle(pairs)
            pairs = sorted(pairs, key=lambda pair: pair[0] not in wanted)[:_PAIRS_IN_A_SENTENCE]
            self._generator.shuffle(pairs)
            document = Document(entry.id, None, "")
            for key, value in pairs:
                value = self._respell(value)
                document.text += key + self._generator.choice(_LINKS)
                if (row := rows[key]) and row.type == "quantity":
                    document.spans.append(Span(len(document.text), len(document.text) + len(value), value, row.name))
                    counts[row.name] += 1
                document.text += value + "，"
            document.text = document.text[:-1] + "。"
            yield document

    def _respell(self, value: str) -> str:
        """Infoboxes keep to one spelling of a unit, and texts do not: 米 is also m and M."""
        unit = self._units.ending_at(value, len(value))
        if not unit or self._generator.random() > _RESPELT:
            return value
        spellings = [
            other for other, same in self._table.units.items() if same == self._units[unit] and "#" not in other
        ]
        spelling = self._generator.choice(spellings)
        return value.removesuffix(unit) + self._generator.choice((spelling, spelling.upper()))

    def _is_quantity(self, value: str) -> bool:
        return [found[:2] for found in self._values.quantities.find(value)] == [(0, len(value))]

    def _is_whole(self, value: str) -> bool:
        return self._is_quantity(value) or [found[:2] for found in self._values.dates.find(value)] == [(0, len(value))]
