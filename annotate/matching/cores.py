"""Where a name that no list holds begins."""

import re
from collections.abc import Container, Iterable

from annotate.cues import words_under
from wuku.table import Attribute, Table
from wuku.text.characters import HAN
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.segmentation import cut, is_proper, word_class

_REVERSED_RUN = re.compile(rf"[{HAN}]+(?:[·.-][{HAN}]+)*")
_LONGEST = 14
# Verbs, adverbs, prepositions, conjunctions, pronouns, particles, numerals, and words of time, place and idiom
_GRAMMATICAL = set("vdpcrumtfqilz")


class CoreFinder:
    """Walks left from a marker or a noun, word by word, until a word that cannot be part of a name."""

    def __init__(self, table: Table, countries: Phrases[str], attributes: Iterable[Attribute] = ()) -> None:
        self.countries = phrase_set(name for name in countries.meanings if len(name) > 1)
        units = (unit for unit in table.units if len(unit) > 1)
        self._stops = phrase_set(table.words_for("stop", *attributes), self.countries.meanings, units)

    def is_stop(self, word: str) -> bool:
        return word in self._stops

    def opens_with_stop(self, text: str, start: int = 0) -> bool:
        """Whether a stop word of several characters begins here, even one that jieba would cut up."""
        return len(self._stops.starting_at(text, start)) > 1

    def closes_with_stop(self, text: str, end: int) -> bool:
        return bool(self._stops.ending_at(text, end))

    def start_of(self, text: str, floor: int, end: int, breaks: Container[str], allowed: Container[str] = ()) -> int:
        """The start of the core that ends at `end`. It holds none of `breaks`, and is empty if a stop word is there.

        The last word may be of any class, as in 前进号; others must be no verb or the like, unless `allowed`.
        """
        run = _REVERSED_RUN.match(text[max(floor, end - _LONGEST) : end][::-1])
        words = run[0][::-1].rpartition("的")[2] if run else ""  # no name holds 的, and less to cut is faster
        # jieba's dictionary joins some countries to the next word.
        for _, past in self.countries.spans(words)[-1:] if len(words) > 2 else ():
            words = words[past:] or words
        start = end
        for word in reversed(cut(words)):
            if word in allowed and word not in breaks:
                start -= len(word)
                continue
            if (word in self._stops or word in breaks) and text[start : start + 1] != "·":
                break
            ending = self._stops.ending_at(text, start)
            if len(ending) > len(word) or (len(ending) > 1 and not is_proper(word)):
                break
            if start < end and len(word) > 1 and is_grammatical(word):
                break
            if len(word) > 2 and word[0] in self._stops and word_class(word[1:]):  # jieba's dictionary has 由约翰
                return start - len(word) + 1
            start -= len(word)
        return start + (text[start : start + 1] in ("·", ".", "-") and start < end)


def nouns_of(table: Table, attributes: Iterable[Attribute]) -> Phrases[list[Attribute]]:
    """Each type noun with the attributes that it can end. Those for which it is listed by name come first."""
    nouns: dict[str, list[Attribute]] = {}
    for row in attributes:
        own = words_under(table, "noun", row.name)
        for noun in dict.fromkeys(table.words_for("noun", row)):
            rows = nouns.setdefault(noun, [])
            rows.insert(0 if noun in own else len(rows), row)
    return Phrases(nouns)


def is_grammatical(word: str) -> bool:
    return word_class(word)[:1] in _GRAMMATICAL


def looks_proper(core: str) -> bool:
    """Whether a core reads as a transliteration or a proper noun rather than as common words."""
    return len(core) > 1 and all(len(word) == 1 or is_proper(word) for word in cut(core))
