"""Cue words: the words beside a value that say which attribute it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wuku.table import Attribute, Table
from wuku.text.phrases import Phrases
from wuku.text.segmentation import cut, is_proper, word_class

_CLAUSE_END = re.compile("[,;。!?\n]")
_CLAUSE_REACH = 60
_CLAUSE = re.compile(rf"(?:\([^()。\n]{{1,80}}\)|[^,;。!?\n]){{1,{_CLAUSE_REACH}}}")
_SENTENCE = re.compile(f"[^。!?\n]{{1,{_CLAUSE_REACH}}}")
_WORD_REACH = 8
_LEAST_SUPPORT = 3
_LEAST_SHARE = 0.75


class Cue(NamedTuple):
    word: str
    attribute: Attribute | None  # None: the value is of something that the table does not list
    learned: bool = False

    def __str__(self) -> str:
        return f"{'learned ' if self.learned else ''}cue {self.word}"


class LearnedCue(NamedTuple):
    side: str
    word: str
    attribute: str
    support: int


def clause_end(text: str, position: int) -> int:
    """A comma inside brackets ends no clause."""
    clause = _CLAUSE.match(text, position)
    return clause.end() if clause else position


def sentence_end(text: str, position: int) -> int:
    rest = _SENTENCE.match(text, position)
    return rest.end() if rest else position


def clause_start(text: str, position: int) -> int:
    floor = max(0, position - _CLAUSE_REACH)
    stop = _CLAUSE_END.search(text[floor:position][::-1])
    return position - stop.start() if stop else floor


def cues_for(table: Table, attributes: list[Attribute], side: str, learned: Iterable[LearnedCue] = ()) -> Phrases[Cue]:
    """The cues on one side of these attributes' values. Listed words overrule learned ones."""
    names = {attribute.name: attribute for attribute in attributes}
    cues = [Cue(cue.word, names[cue.attribute], True) for cue in learned if cue.side == side and cue.attribute in names]
    cues += [Cue(word, None) for word in table.words_for(f"not {side}", *attributes) + table.words_for("not a cue")]
    cues += [Cue(word, attribute) for attribute in attributes for word in getattr(attribute, side)]
    return Phrases({cue.word: cue for cue in cues})


def neighbours(text: str, start: int, end: int, classes: str) -> Iterator[tuple[str, str]]:
    """The words that touch a value, as (side, word), if their jieba class begins with one of `classes`."""
    words = {
        "before": cut(text[max(0, start - _WORD_REACH) : start])[-1:],
        "after": cut(text[end : end + _WORD_REACH])[:1],
    }
    for side, touching in words.items():
        for word in touching:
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
