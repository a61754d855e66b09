"""A first reading of the whole corpus, for the names and cue words that it can teach."""

from collections.abc import Iterable, Iterator

from annotate.annotation import Annotation, read_pairs
from annotate.cues import CueTally, neighbours
from annotate.matching.gazetteer import Gazetteer
from annotate.rules import dates, quantities
from wuku.linking.names import NameParser, without_sense
from wuku.records import Entry
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.text.phrases import phrase_set
from wuku.values.reader import ValueReader

_NAMING_TYPES = ("name", "alias", "foreign")
_TELLING_PAIRS = 3


class GazetteerBuilder:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._values = ValueReader(table)
        self._name_parser = NameParser(table, self._values)
        self._own_nouns = phrase_set(table.words_for("noun", *table.of_type("name", "part")))
        self._other_nouns = phrase_set(table.words_for("noun", *table.of_type("organisation")))

    def is_in_domain(self, entry: Entry) -> bool:
        """False for a company, a person or the like: its title says so, or its infobox has none of our attributes."""
        title = without_sense(normalise(entry.title))
        if self._own_nouns.ending_at(title, len(title)):
            return True
        if len(self._other_nouns.ending_at(title, len(title))) > 1:
            return False
        attributes = (self._table.attribute_for(key) for key, _ in entry.infobox)
        return len(entry.infobox) < _TELLING_PAIRS or any(row and row.type not in _NAMING_TYPES for row in attributes)

    def gazetteer(self, entries: Iterable[Entry]) -> Gazetteer:
        gazetteer = Gazetteer()
        for entry in filter(self.is_in_domain, entries):
            title = without_sense(normalise(entry.title))
            gazetteer.add_title(title, self._name_parser.parse(title))
            for fact in read_pairs(entry, self._table, self._values, "organisation"):
                gazetteer.organisations.update(fact.items)
        return gazetteer

    def cues(self, entries: Iterable[Entry]) -> CueTally:
        tally = CueTally()
        for entry in entries:
            if facts := list(read_pairs(entry, self._table, self._values, "date", "quantity")):
                annotation = Annotation(entry, facts)
                for kind, start, end, attribute in self._alignments(annotation):
                    tally.add(kind, neighbours(annotation.text, start, end, "v" if kind == "date" else "nb"), attribute)
        return tally

    def _alignments(self, annotation: Annotation) -> Iterator[tuple[str, int, int, str | None]]:
        """Each value with the one attribute that confirms it, or None if none does. Ambiguous ones are left out."""
        found = [
            ("date", start, end, dates.confirming_facts(annotation, period, precision=1))
            for start, end, period in self._values.dates.find(annotation.text)
            if period and period.precision and annotation.facts_of("date")
        ] + [
            (quantity.dimension, start, end, quantities.confirming_facts(annotation, quantity))
            for start, end, quantity in self._values.quantities.find(annotation.text)
        ]
        for kind, start, end, facts in found:
            if len(attributes := {fact.attribute.name for fact in facts}) < 2:
                yield kind, start, end, next(iter(attributes), None)
