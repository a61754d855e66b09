"""Extra training text: for attributes that texts seldom state, and for layouts that summaries never have."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotate.annotation import read_pairs
from annotate.distant.composing import Composer
from annotate.readers import Readers
from annotate.resolver import Resolver
from annotate.sentences import Sentence
from annotate.templates import TemplateWriter
from wuku.linking.clusters import TITLE
from wuku.records import Document, Doubt, Entry
from wuku.values.types import NAME, PART, PERSON, QUANTITY, attributes_where, type_of

_RARE_SHARE = 0.008
_LEAST_ENOUGH, _MOST_ENOUGH = 20, 250
_MOST_COPIES = 3
_LONGEST_PART = 40
_MOST_VALUES = 500
_MOST_ENTRIES = 5000
_PAIRS_IN_A_SENTENCE = 5
_LONGEST_OPENING = 130
# Of the train split's characters, with the most that each may have
_COMPOSED, _SHEETS = (0.06, 55_000), (0.015, 15_000)


def swap_values(sentence: Document, values: dict[str, list[str]], generator: random.Random) -> Document:
    """A copy of a sentence with other values in the spans of the labels in `values`."""
    copy, parts, position = Document(sentence.id, sentence.title, ""), [], 0
    ends, shifts = [0], [0]
    for span in sentence.spans:
        text = generator.choice(values[span.label]) if values.get(span.label) else span.text
        parts += [sentence.text[position : span.start], text]
        start = span.start + shifts[-1]
        copy.spans.append(replace(span, start=start, end=start + len(text), text=text))
        position = span.end
        ends.append(span.end)
        shifts.append(start + len(text) - span.end)
    copy.text = "".join(parts) + sentence.text[position:]
    for doubt in sentence.doubts:
        start, end = (at + shifts[bisect_right(ends, at) - 1] for at in doubt[:2])
        copy.doubts.append(doubt._replace(start=start, end=min(end, len(copy.text))))
    return copy


class Augmenter:
    """It is offered the train split, and then gives its documents."""

    def __init__(self, readers: Readers, seed: int) -> None:
        self._readers, self._table = readers, readers.table
        self._generator = random.Random(seed)
        self._writer = TemplateWriter(readers, self._generator)
        self._counts: Counter[str] = Counter()
        self._characters = 0
        self._openings: list[tuple[Entry, list[Sentence]]] = []
        self._maybe_rare: list[Document] = []  # sentences, kept while one of their labels can still be rare

    def offer(self, entry: Entry | None, sentences: Sequence[Sentence]) -> None:
        """Take note of an entry's sentences, or of a text's."""
        self._counts.update(span.label for sentence in sentences for span in sentence.spans)
        self._characters += sum(len(sentence.text) for sentence in sentences)
        if entry:
            self._openings.append((entry, [s for s in sentences if s.start + len(s.text) <= _LONGEST_OPENING]))
            for sentence in sentences:
                if any(self._counts[span.label] < _MOST_ENOUGH for span in sentence.spans):
                    self._maybe_rare.append(sentence.document(entry.id, entry.title))

    def documents(self, rules: Resolver, compose: bool) -> list[Document]:
        openings = self._generator.sample(self._openings, min(len(self._openings), _MOST_ENTRIES))
        entries = [entry for entry, _ in openings]
        documents = list(self._sheets(entries))
        if compose and NAME.attributes(self._table):
            composer = Composer(self._readers, self._writer, self._generator)
            documents += composer.compose(openings, self._room(*_COMPOSED))
        self._counts.update(span.label for document in documents for span in document.spans)
        return [*documents, *self._rebalanced(entries), *self._listed(entries), *self._parts(entries, rules)]

    def _room(self, share: float, most: int) -> int:
        return min(most, int(share * self._characters))

    @property
    def _enough(self) -> float:
        return min(max(_LEAST_ENOUGH, _RARE_SHARE * self._counts.total()), _MOST_ENOUGH)

    def _rebalanced(self, entries: Sequence[Entry]) -> Iterator[Document]:
        """Copies of the sentences that hold a rare attribute, with infobox values swapped in."""
        enough = self._enough
        typed = attributes_where(self._table, lambda kind: kind.is_measured or kind in (PERSON, PART))
        values: dict[str, list[str]] = {row.name: [] for row in typed if self._counts[row.name] < enough}
        for entry in entries:
            for pair in read_pairs(entry, self._readers):
                pool = values.get(pair.attribute.name)
                if pool is not None and len(pool) < _MOST_VALUES and type_of(pair.attribute).is_measured:
                    pool += [pair.value] if self._writer.is_one_value(pair.attribute, pair.value) else []
        for sentence in self._maybe_rare:
            least = min((self._counts[span.label] for span in sentence.spans if span.label in values), default=enough)
            for _ in range(min(_MOST_COPIES, round(enough / least) - 1)):
                yield swap_values(sentence, values, self._generator)

    def _sheets(self, entries: Sequence[Entry]) -> Iterator[Document]:
        room = self._room(*_SHEETS)
        for entry in entries:
            if len((sheet := self._writer.sheet(entry)).spans) > 2:
                if (room := room - len(sheet.text)) < 0:
                    return
                yield sheet

    def _listed(self, entries: Sequence[Entry]) -> Iterator[Document]:
        """Infobox quantities read out as a sentence, until each attribute has enough spans."""
        counts, enough = self._counts.copy(), self._enough

        def is_wanted(pair: tuple[str, str]) -> bool:
            row = self._table.attribute_for(pair[0])
            return row is not None and type_of(row) is QUANTITY and counts[row.name] < enough

        for entry in entries:
            if any(map(is_wanted, entry.infobox)) and any(map(is_wanted, pairs := self._writer.quantities(entry))):
                self._generator.shuffle(pairs)
                sentence = self._writer.sentence(entry, sorted(pairs, key=is_wanted)[-_PAIRS_IN_A_SENTENCE:])
                counts.update(span.label for span in sentence.spans)
                yield sentence

    def _parts(self, entries: Sequence[Entry], rules: Resolver) -> Iterator[Document]:
        """Infobox values of parts after one of their cues (装两台AL-31F发动机), as far as the rules can label them."""
        counts, enough = self._counts.copy(), self._enough
        for entry in entries:
            for pair in read_pairs(entry, self._readers, PART.name):
                row = pair.attribute
                if counts[row.name] < 2 * enough and len(pair.value) <= _LONGEST_PART:
                    text = f"{self._generator.choice(row.before or [row.name])}{pair.raw_value.strip()}。"
                    annotation = rules.label(replace(entry, paragraphs=[text]))
                    parts = [replace(span, thing=TITLE) for span in annotation.spans if span.label == row.name]
                    if parts and "\n" not in text:
                        counts[row.name] += 1
                        others = [Doubt(s.start, s.end, (s.label,)) for s in annotation.spans if s.label != row.name]
                        yield Document(entry.id, entry.title, text, parts, annotation.doubts + others)
