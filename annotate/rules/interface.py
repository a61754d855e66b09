"""What every rule reads and returns. A rule proposes spans, and only the resolver labels them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from annotate.annotation import InfoboxPair, read_pairs
from annotate.cues import Cue, LearnedCue, Siblings
from annotate.matching.cores import CoreFinder
from annotate.matching.gazetteer import Gazetteer
from annotate.readers import Readers
from wuku.linking.names import without_sense
from wuku.records import Entry
from wuku.table import Attribute
from wuku.text.normalising import normalise
from wuku.values.quantities import FoundQuantity
from wuku.values.types import ValueType


class Domain:
    """What rules are built from: a table, and what a corpus has added to it."""

    def __init__(self, readers: Readers, gazetteer: Gazetteer, learned: Sequence[LearnedCue] = ()) -> None:
        self.table, self.values, self.name_parser = readers.table, readers.values, readers.names
        self.gazetteer, self.learned = gazetteer, learned

    def siblings(self, *types: ValueType) -> Siblings:
        return Siblings(self.table, [row for kind in types for row in kind.attributes(self.table)], self.learned)

    def cores(self, *attributes: Attribute) -> CoreFinder:
        return CoreFinder(self.table, self.values.countries, attributes)


class Passage:
    """An entry as rules see it, with its text and title normalised."""

    def __init__(self, entry: Entry, readers: Readers) -> None:
        self.entry, self._values = entry, readers.values
        self.source = entry.text
        self.text = normalise(self.source)
        self.title = without_sense(normalise(entry.title))
        self.pairs = list(read_pairs(entry, readers))

    @cached_property
    def quantities(self) -> list[FoundQuantity]:
        return self._values.quantities.find(self.text)

    def pairs_of(self, attributes: Sequence[Attribute]) -> list[InfoboxPair]:
        return [pair for pair in self.pairs if pair.attribute in attributes]


class Settled(NamedTuple):
    """What rules of higher precedence have won. Only the resolver changes it."""

    taken: bytearray  # 1 for each character that is labelled or masked
    starting: dict[int, ValueType]  # the type of the labelled span that starts at an offset
    ending: dict[int, ValueType]

    def is_free(self, start: int, end: int) -> bool:
        return self.taken.find(1, start, end) < 0


@dataclass(slots=True)
class Proposal:
    """A stretch of text, the attributes that it may have, and the evidence for each.

    With no attributes, the stretch is known to be none of them, and `note` is the reason.
    """

    start: int
    end: int
    attributes: Sequence[Attribute]  # where the evidence ties, the first wins
    note: str = ""  # how it was found, for people to read
    pairs: Sequence[InfoboxPair] = ()  # those that state this value
    cues: Sequence[Cue] = ()
    sure: bool = True  # otherwise it is left in doubt
    holds: bool = True  # whether later rules must keep off it even if it gets no label


class Rule(Protocol):
    def propose(self, passage: Passage, settled: Settled) -> Iterable[Proposal]:
        """Where two of a rule's proposals overlap, the earlier wins."""
