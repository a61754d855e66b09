"""Look-up of many phrases at once."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, MatchKind

T = TypeVar("T")


class Phrases(Generic[T]):
    """Phrases with their meanings. Wherever several fit, the longest wins."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self.meanings = {phrase: meaning for phrase, meaning in meanings.items() if phrase}

    @cached_property
    def _lengths_by_first(self) -> dict[str, list[int]]:
        return self._lengths_by(0)

    @cached_property
    def _lengths_by_last(self) -> dict[str, list[int]]:
        return self._lengths_by(-1)

    def _lengths_by(self, position: int) -> dict[str, list[int]]:
        lengths: dict[str, set[int]] = {}
        for phrase in self.meanings:
            lengths.setdefault(phrase[position], set()).add(len(phrase))
        return {character: sorted(found, reverse=True) for character, found in lengths.items()}

    def __contains__(self, phrase: object) -> bool:
        return phrase in self.meanings

    def __getitem__(self, phrase: str) -> T:
        return self.meanings[phrase]

    def starting_at(self, text: str, start: int) -> str:
        """The phrase that starts at `start`, or an empty string."""
        for length in self._lengths_by_first.get(text[start : start + 1], ()):
            if (phrase := text[start : start + length]) in self.meanings:
                return phrase
        return ""

    def ending_at(self, text: str, end: int) -> str:
        """The phrase that ends at `end`, or an empty string."""
        for length in self._lengths_by_last.get(text[end - 1 : end], ()):
            if length <= end and (phrase := text[end - length : end]) in self.meanings:
                return phrase
        return ""

    def run_ending_at(self, text: str, end: int, floor: int = 0) -> int:
        """The start of the unbroken run of phrases that ends at `end`, followed until it reaches `floor`."""
        while end > floor and (phrase := self.ending_at(text, end)):
            end -= len(phrase)
        return end

    @cached_property
    def _matcher(self) -> AhoCorasick:
        return AhoCorasick(list(self.meanings), matchkind=MatchKind.LeftmostLongest)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The (start, end) of the phrases in a text, left to right and without overlaps."""
        return [(start, end) for _, start, end in self._matcher.find_matches_as_indexes(text)]

    def find(self, text: str) -> list[str]:
        return self._matcher.find_matches_as_strings(text)


def phrase_set(*groups: Iterable[str]) -> Phrases[bool]:
    return Phrases({phrase: True for group in groups for phrase in group})


def occurrences(text: str, phrase: str) -> Iterator[tuple[int, int]]:
    start = text.find(phrase) if phrase else -1
    while start >= 0:
        yield start, start + len(phrase)
        start = text.find(phrase, start + len(phrase))
