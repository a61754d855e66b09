"""A first reading of the whole corpus, for the names that it can teach."""

from collections.abc import Iterable

from annotate.annotation import read_pairs
from annotate.matching.gazetteer import Gazetteer
from annotate.readers import Readers
from wuku.linking.names import without_sense
from wuku.records import Entry
from wuku.text.normalising import normalise
from wuku.text.phrases import phrase_set
from wuku.values.types import ORGANISATION, PERSON, attributes_where, type_of

_TELLING_PAIRS = 3


class GazetteerBuilder:
    def __init__(self, readers: Readers) -> None:
        self._readers, table = readers, readers.table
        self._own_nouns = phrase_set(
            table.words_for("noun", *attributes_where(table, lambda kind: kind.is_designation))
        )
        self._other_nouns = phrase_set(table.words_for("noun", *ORGANISATION.attributes(table)))

    def is_in_domain(self, entry: Entry) -> bool:
        """False for a company, a person or the like: its title says so, or its infobox has none of our attributes."""
        title = without_sense(normalise(entry.title))
        if self._own_nouns.ending_at(title, len(title)):
            return True
        if len(self._other_nouns.ending_at(title, len(title))) > 1:
            return False
        attributes = (self._readers.table.attribute_for(key) for key, _ in entry.infobox)
        return len(entry.infobox) < _TELLING_PAIRS or any(row and not type_of(row).is_naming for row in attributes)

    def gazetteer(self, entries: Iterable[Entry]) -> Gazetteer:
        gazetteer = Gazetteer()
        for entry in filter(self.is_in_domain, entries):
            title = without_sense(normalise(entry.title))
            gazetteer.add_title(title, self._readers.names.parse(title))
            for pair in read_pairs(entry, self._readers, ORGANISATION.name, PERSON.name):
                (gazetteer.people if type_of(pair.attribute) is PERSON else gazetteer.organisations).update(pair.items)
        return gazetteer
