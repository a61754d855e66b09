"""What the corpus of infoboxes knows about a name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from annotate.annotation import read_pairs
from annotate.readers import Readers
from wuku.linking.names import ParsedName
from wuku.records import Entry
from wuku.table import Attribute
from wuku.text.normalising import normalise
from wuku.values.types import COUNTRY

_MOST_NAMESAKES = 12  # a word that more entries share identifies none of them
_LEAST_FAMILY, _FAMILY_SHARE = 3, 0.8
_SUCCESSOR_SHARE = 0.3
_PRODUCER_SHARE = 0.01


class KnownThings:
    def __init__(self, readers: Readers, entries: Iterable[Entry]) -> None:
        self._readers, self._parser = readers, readers.names
        self._origin = next(iter(COUNTRY.attributes(readers.table)), None)
        self._entries_with: defaultdict[str, list[tuple[ParsedName, Entry]]] = defaultdict(list)
        self._families: defaultdict[str, list[set[str]]] = defaultdict(list)  # 歼 → the origins of each 歼-…
        self._listed_with: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._origins_of: dict[int, set[str]] = {}
        for entry in entries:
            parsed, origins = self._parser.parse(normalise(entry.title)), self._origins_in(entry)
            self._origins_of[id(entry)] = origins
            for word in {*parsed.keys, *parsed.codes, *parsed.cores}:
                self._entries_with[word].append((parsed, entry))
            for family in _families(parsed) if origins else ():
                self._families[family].append(origins)
            for country in origins:
                self._listed_with[country].update(origins)
        made = {country: others[country] for country, others in self._listed_with.items()}
        self.producers = {country for country, count in made.items() if count >= _PRODUCER_SHARE * sum(made.values())}
        self.entries = lru_cache(maxsize=16384)(self._entries)
        self.values = lru_cache(maxsize=16384)(self._values)
        self.origins = lru_cache(maxsize=16384)(self._origins)

    def _origins_in(self, entry: Entry) -> set[str]:
        pairs = read_pairs(entry, self._readers, COUNTRY.name)
        return {country for pair in pairs if pair.attribute is self._origin for country in pair.items}

    def _entries(self, name: str) -> list[Entry]:
        """The entries that a name may mean."""
        parsed = self._parser.parse(normalise(name))
        return self._matching(parsed, sorted({*parsed.keys, *parsed.codes, *parsed.cores}))

    def _matching(self, parsed: ParsedName, words: Iterable[str], exactly: bool = True) -> list[Entry]:
        found = {}
        for word in words:
            namesakes = self._entries_with.get(word, [])
            for other, entry in namesakes if len(namesakes) <= _MOST_NAMESAKES else ():
                # “台风”战斗机 is not 台风级核潜艇
                is_of_a_kind = not (parsed.noun and other.noun) or parsed.noun[-1] == other.noun[-1]
                if is_of_a_kind and (not exactly or parsed.matches(other)):
                    found[id(entry)] = entry
        return list(found.values())

    def _origins(self, name: str) -> set[str]:
        """Where a thing may come from, by its entries, its base model's or its family's. Empty if unknown."""
        parsed = self._parser.parse(normalise(name))
        bases = sorted(code.rstrip(ascii_lowercase) for code in parsed.codes)
        entries = self.entries(name) or self._matching(parsed, bases, exactly=False)
        origins = {country for entry in entries for country in self._origins_of[id(entry)]}
        for family in () if origins else _families(parsed):
            members = self._families.get(family, [])
            counts = Counter(country for member in members for country in member)
            least = max(_LEAST_FAMILY, _FAMILY_SHARE * len(members))
            origins |= {country for country, count in counts.items() if count >= least}
        return origins | {heir for country in origins for heir in self._listed_beside(country)}

    def _listed_beside(self, country: str) -> Iterator[str]:
        """Infoboxes name a state and its successor together so often (苏/俄) that either may stand for both."""
        counts = self._listed_with[country]
        least = max(_LEAST_FAMILY, _SUCCESSOR_SHARE * counts[country])
        return (other for other, count in counts.items() if count >= least)

    def _values(self, name: str, attribute: Attribute) -> list[Any]:
        """What the name's entries give for an attribute, in the form in which its type compares values."""
        pairs = (pair for entry in self.entries(name) for pair in read_pairs(entry, self._readers, attribute.type))
        cells = (pair.value for pair in pairs if pair.attribute is attribute)
        return [item for cell in cells for item in self._readers.values.items(attribute, cell)]


def _families(parsed: ParsedName) -> list[str]:
    """What stands before a designation's number: 米格, or ah."""
    heads = {code.rstrip(ascii_lowercase).rstrip("0123456789") for code in parsed.codes}
    return sorted(heads - {""})
