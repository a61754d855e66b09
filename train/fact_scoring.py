"""Precision, recall and F1 of the facts of whole documents.

A fact is a document, a thing, an attribute and a value, and counts once however often it is stated. Any name of a thing
stands for it, as a subject and as the value of a relation. A country may be in any spelling; any other value must have
the same letters and digits.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

from train.scoring import Scores, measures
from wuku.records import Document, Triple
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.values.types import COUNTRY, TEXT, types_by_label

Key = tuple[Hashable, str, Hashable]  # thing, attribute, value


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).lower()


class Reference:
    """The facts that a labelled document states."""

    def __init__(self, document: Document, table: Table) -> None:
        self._types = defaultdict(lambda: TEXT, types_by_label(table))
        self._countries = table.countries
        self._names: list[tuple[str, Hashable]] = []
        self.facts: set[Key] = set()
        for span in document.spans:
            kind, name = self._types[span.label], _letters(span.text)
            if kind.is_naming or kind.is_designation:  # a part has its owner's number, but is a thing of its own
                self._names.append((name, span.thing if kind.is_naming else name))
            if not kind.is_subject and span.thing is not None:
                self.facts.add((span.thing, span.label, self._value(span.label, span.text)))
            self.facts.update((link.thing, link.relation, span.thing) for link in span.links)
        self._names += [(_letters(document.title), 0)] if document.title else []

    def _value(self, attribute: str, text: str) -> str:
        country = self._countries.get(normalise(text)) if self._types[attribute] is COUNTRY else None
        return country or _letters(text)

    def _things(self, name: str) -> list[Hashable]:
        """Those that have the name; or else those of the names nearest in length that hold it or lie in it."""
        name = _letters(name)
        by_gap: dict[int, list[Hashable]] = {}
        for known, thing in self._names:
            if known and (known in name or name in known):
                by_gap.setdefault(abs(len(known) - len(name)), []).append(thing)
        return by_gap[min(by_gap)] if by_gap else [name]

    def key(self, triple: Triple) -> Key:
        """The fact that a triple states: a right one, if its names can be read so."""
        subject, attribute, text = triple
        values = self._things(text) if self._types[attribute].is_relation else [self._value(attribute, text)]
        readings = [(thing, attribute, value) for thing in self._things(subject) for value in values]
        return next((reading for reading in readings if reading in self.facts), readings[0])


def score_facts(documents: Sequence[Document], predictions: Iterable[Iterable[Triple]], table: Table) -> Scores:
    wanted: Counter[str] = Counter()
    found: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for document, triples in zip(documents, predictions, strict=True):
        reference = Reference(document, table)
        keys = set(map(reference.key, triples))
        for counts, facts in ((wanted, reference.facts), (found, keys), (right, keys & reference.facts)):
            counts.update(attribute for _, attribute, _ in facts)
    return measures(right, found, wanted)
