"""Extra training text for attributes that infoboxes give often and texts seldom state."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from annotate.annotation import Annotation, read_pairs
from annotate.templates import TemplateWriter
from wuku.records import Document, Entry, Span
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader

_RARE_SHARE = 0.008
_LEAST_ENOUGH, MOST_ENOUGH = 20, 500
_MOST_COPIES = 3
_LONGEST_PART = 40
_MOST_VALUES = 500
_MOST_ENTRIES = 5000
_PAIRS_IN_A_SENTENCE = 5


def swap_values(sentence: Document, values: dict[str, list[str]], generator: random.Random) -> Document:
    """A copy of a sentence with other values in the spans of the labels in `values`."""
    copy, parts, position = Document(sentence.id, None, ""), [], 0
    ends, shifts = [0], [0]
    for span in sentence.spans:
        text = generator.choice(values[span.label]) if values.get(span.label) else span.text
        parts += [sentence.text[position : span.start], text]
        start = span.start + shifts[-1]
        copy.spans.append(Span(start, start + len(text), text, span.label))
        position = span.end
        ends.append(span.end)
        shifts.append(start + len(text) - span.end)
    copy.text = "".join(parts) + sentence.text[position:]
    for doubt in sentence.doubts:
        start, end = (at + shifts[bisect_right(ends, at) - 1] for at in doubt[:2])
        copy.doubts.append(doubt._replace(start=start, end=min(end, len(copy.text))))
    return copy


class Augmenter:
    def __init__(self, table: Table, counts: Counter[str], seed: int) -> None:
        """`counts` holds the spans of each label in the train split."""
        self._counts = counts
        self._enough = min(max(_LEAST_ENOUGH, _RARE_SHARE * counts.total()), MOST_ENOUGH)
        self._table = table
        self._values = ValueReader(table)
        self._generator = random.Random(seed)

    def sample(self, entries: list[Entry]) -> list[Entry]:
        return self._generator.sample(entries, min(len(entries), _MOST_ENTRIES))

    def _rare_labels(self) -> set[str]:
        typed = self._table.of_type("quantity", "date", "person", "part")
        return {attribute.name for attribute in typed if self._counts[attribute.name] < self._enough}

    def rebalanced(self, sentences: Sequence[Document], entries: Sequence[Entry]) -> Iterator[Document]:
        """Copies of the sentences that hold a rare attribute, with infobox values swapped in."""
        rare = self._rare_labels()
        values: dict[str, list[str]] = {label: [] for label in rare}
        for entry in entries:
            for fact in read_pairs(entry, self._table, self._values, "quantity", "date"):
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
        """Infobox quantities read out as text, until each attribute has enough spans."""
        counts, reciter = self._counts.copy(), TemplateWriter(self._table, self._generator)

        def is_wanted(pair: tuple[str, str]) -> bool:
            row = self._table.attribute_for(pair[0])
            return row is not None and row.type == "quantity" and counts[row.name] < self._enough

        for entry in entries:
            if not any(map(is_wanted, entry.infobox)):
                continue
            pairs = [(key.strip(" :："), value) for key, value in entry.infobox if self._is_quantity(normalise(value))]
            if any(map(is_wanted, pairs)):
                self._generator.shuffle(pairs)
                sentence = reciter.recite(entry.id, sorted(pairs, key=is_wanted)[-_PAIRS_IN_A_SENTENCE:])
                counts.update(span.label for span in sentence.spans)
                yield sentence

    def parts(self, entries: Sequence[Entry], label: Callable[[Entry], Annotation]) -> Iterator[Document]:
        """Infobox values of parts after one of their cues (装两台AL-31F发动机), as far as the rules can label them."""
        counts = self._counts.copy()
        for entry in entries:
            for fact in read_pairs(entry, self._table, self._values, "part"):
                row = fact.attribute
                if counts[row.name] < 2 * self._enough and len(fact.value) <= _LONGEST_PART:
                    text = f"{self._generator.choice(row.before or [row.name])}{fact.raw_value.strip()}。"
                    annotation = label(replace(entry, paragraphs=[text]))
                    if "\n" not in text and any(span.label == row.name for span in annotation.spans):
                        counts[row.name] += 1
                        yield Document(entry.id, None, text, annotation.spans, annotation.doubts)

    def _is_quantity(self, value: str) -> bool:
        return [found[:2] for found in self._values.quantities.find(value)] == [(0, len(value))]

    def _is_whole(self, value: str) -> bool:
        return self._is_quantity(value) or [found[:2] for found in self._values.dates.find(value)] == [(0, len(value))]
