"""Learning cue words from the values that a corpus's infoboxes confirm."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from annotate.annotation import InfoboxPair
from annotate.cues import LearnedCue
from annotate.readers import Readers
from annotate.rules import dates, quantities
from annotate.rules.interface import Passage
from wuku.records import Entry
from wuku.text.segmentation import is_proper, word_at, word_class
from wuku.values.types import DATE, QUANTITY

_WORD_REACH = 8
_LEAST_SUPPORT = 3
_LEAST_SHARE = 0.75


def _neighbours(text: str, start: int, end: int, classes: str) -> Iterator[tuple[str, str]]:
    """The words that touch a value, as (side, word), if their jieba class begins with one of `classes`."""
    lead, rest = text[max(0, start - _WORD_REACH) : start], text[end : end + _WORD_REACH]
    for side, (_, word) in (("before", word_at(lead, len(lead) - 1)), ("after", word_at(rest, 0))):
        if len(word) > 1 and not is_proper(word) and word_class(word)[0] in classes:
            yield side, word


class CueTally:
    """Counts the words beside values that the infobox confirms, and beside those that it does not."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, str, str], Counter[str | None]] = defaultdict(Counter)

    def add(self, kind: str, words: Iterable[tuple[str, str]], attribute: str | None) -> None:
        for side, word in words:
            self._counts[kind, side, word][attribute] += 1

    def merge(self, other: "CueTally") -> None:
        for key, counts in other._counts.items():
            self._counts[key].update(counts)

    def learn(self) -> list[LearnedCue]:
        """The words that nearly always go with one attribute."""
        learned = []
        for (_, side, word), counts in self._counts.items():
            attribute, support = counts.most_common(1)[0]
            if attribute and support >= max(_LEAST_SUPPORT, _LEAST_SHARE * counts.total()):
                learned.append(LearnedCue(side, word, attribute, support))
        return sorted(learned, key=lambda cue: (cue.attribute, -cue.support, cue.word))


class CueLearner:
    def __init__(self, readers: Readers) -> None:
        self._readers = readers
        self._dated, self._measured = DATE.attributes(readers.table), QUANTITY.attributes(readers.table)

    def tally(self, entries: Iterable[Entry]) -> CueTally:
        """Count the words beside each value under the attribute that confirms it, or None if none does."""
        tally, passages = CueTally(), [Passage(entry, self._readers) for entry in entries]
        aligned = [(passage.text, *alignment) for passage in passages for alignment in self._alignments(passage)]
        for text, kind, classes, start, end, pairs in aligned:
            if len(attributes := {pair.attribute.name for pair in pairs}) < 2:
                tally.add(kind, _neighbours(text, start, end, classes), next(iter(attributes), None))
        return tally

    def _alignments(self, passage: Passage) -> Iterator[tuple[str, str, int, int, list[InfoboxPair]]]:
        """Each value's kind, the word classes of its cues, its place, and the pairs that confirm it."""
        dated, measured = passage.pairs_of(self._dated), passage.pairs_of(self._measured)
        for start, end, period in self._readers.values.dates.find(passage.text) if dated else ():
            if period and period.precision:
                yield DATE.name, "v", start, end, dates.confirming(dated, period, precision=1)
        for start, end, quantity in passage.quantities if dated or measured else ():
            yield quantity.dimension, "nb", start, end, quantities.confirming(measured, quantity)
