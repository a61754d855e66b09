"""A first reading of the whole corpus, for the names and cue words that it can teach."""

from collections.abc import Iterable, Iterator

from annotate.annotation import InfoboxPair, read_pairs
from annotate.cues import CueTally, neighbours
from annotate.matching.gazetteer import Gazetteer
from annotate.rules import dates, quantities
from annotate.rules.interface import Passage
from wuku.linking.names import NameParser, without_sense
from wuku.records import Entry
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.text.phrases import phrase_set
from wuku.values.reader import ValueReader
from wuku.values.types import DATE, ORGANISATION, PERSON, QUANTITY, attributes_where, type_of

_TELLING_PAIRS = 3


class GazetteerBuilder:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._values = ValueReader(table)
        self._name_parser = NameParser(table, self._values)
        self._own_nouns = phrase_set(
            table.words_for("noun", *attributes_where(table, lambda kind: kind.is_designation))
        )
        self._other_nouns = phrase_set(table.words_for("noun", *ORGANISATION.attributes(table)))
        self._dated, self._measured = DATE.attributes(table), QUANTITY.attributes(table)

    def is_in_domain(self, entry: Entry) -> bool:
        """False for a company, a person or the like: its title says so, or its infobox has none of our attributes."""
        title = without_sense(normalise(entry.title))
        if self._own_nouns.ending_at(title, len(title)):
            return True
        if len(self._other_nouns.ending_at(title, len(title))) > 1:
            return False
        attributes = (self._table.attribute_for(key) for key, _ in entry.infobox)
        return len(entry.infobox) < _TELLING_PAIRS or any(row and not type_of(row).is_naming for row in attributes)

    def gazetteer(self, entries: Iterable[Entry]) -> Gazetteer:
        gazetteer = Gazetteer()
        for entry in filter(self.is_in_domain, entries):
            title = without_sense(normalise(entry.title))
            gazetteer.add_title(title, self._name_parser.parse(title))
            for pair in read_pairs(entry, self._table, self._values, ORGANISATION.name, PERSON.name):
                (gazetteer.people if type_of(pair.attribute) is PERSON else gazetteer.organisations).update(pair.items)
        return gazetteer

    def cues(self, entries: Iterable[Entry]) -> CueTally:
        """Count the words beside each value under the attribute that confirms it, or None if none does."""
        tally = CueTally()
        for entry in entries:
            passage = Passage(entry, self._table, self._values)
            for kind, classes, start, end, pairs in self._alignments(passage):
                if len(attributes := {pair.attribute.name for pair in pairs}) < 2:
                    tally.add(kind, neighbours(passage.text, start, end, classes), next(iter(attributes), None))
        return tally

    def _alignments(self, passage: Passage) -> Iterator[tuple[str, str, int, int, list[InfoboxPair]]]:
        """Each value's kind, the word classes of its cues, its place, and the pairs that confirm it."""
        dated, measured = passage.pairs_of(self._dated), passage.pairs_of(self._measured)
        for start, end, period in self._values.dates.find(passage.text) if dated else ():
            if period and period.precision:
                yield DATE.name, "v", start, end, dates.confirming(dated, period, precision=1)
        for start, end, quantity in passage.quantities if dated or measured else ():
            yield quantity.dimension, "nb", start, end, quantities.confirming(measured, quantity)
