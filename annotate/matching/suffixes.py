"""Names that end in a noun of their kind: organisations (波音公司, 701所), places (591高地), formations (杨根思连)."""

import re
from collections.abc import Iterable, Iterator

from annotate.matching.cores import CoreFinder
from wuku.linking.names import LETTERS
from wuku.table import Attribute, Table
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.segmentation import cut, word_across, word_class

_REVERSED_LATIN = re.compile(rf" ?[{LETTERS}0-9]+(?:[ .&·-]{{1,3}}[{LETTERS}]+)*")
_REVERSED_NUMBER = re.compile("[0-9]{1,4}第?|[一二三四五六七八九〇十百]{1,4}第")
_REVERSED_ASIDE = re.compile(r" ?\)[^()]{1,30}\(|”[^“”]{1,12}“")
_LONGEST = 40


class SuffixMatcher:
    def __init__(
        self, table: Table, attribute: Attribute, stems: CoreFinder, countries: Phrases[str], known: Iterable[str] = ()
    ) -> None:
        """`known` holds words that names of this kind are known to begin with, whatever jieba takes them for."""
        self._type = attribute.type
        self._stems = stems
        self._countries = countries
        self.nouns = phrase_set(table.words_for("noun", attribute))
        self._breaks = phrase_set(table.words_for("not before", attribute))
        self._false_nouns = phrase_set(table.words_for("not a name", attribute))
        # After a country these make it part of the name: 中国航天科技集团, but 美国 + 波音公司.
        self._trades = phrase_set(table.words.get("prefix", {}).get(attribute.type, []))
        self._trade_words = phrase_set(table.words_for("modifier", attribute), self._trades.meanings)
        self._modifiers = {*self._trade_words.meanings, *(word for word in known if not stems.is_stop(word))}

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        for head, end in self.nouns.spans(text):
            floor = spans[-1][1] if spans else 0
            if len(self._false_nouns.starting_at(text, head)) > end - head:
                continue
            start = self._start(text, floor, head, end)
            if (
                spans and start == floor and (end - head > 1 or start == head and not self._stems.is_stop(text[head]))
            ):  # 集团公司, or a group's own works
                start = spans.pop()[0]
            if start < head:
                spans.append((start, end))
        return iter(spans)

    def _start(self, text: str, floor: int, head: int, end: int) -> int:
        before = text[max(floor, head - _LONGEST) : head][::-1]
        number = _REVERSED_NUMBER.match(before)
        if number and self._type != "organisation":
            return head - number.end()
        if self._type == "formation":
            words = cut(before[::-1])
            is_person = words and len(words[-1]) > 1 and word_class(words[-1]).startswith("nr")
            return (
                head - len(words[-1])
                if is_person and word_class(word_across(text, end)) not in ("d", "c", "v", "n")
                else head
            )
        if end - head == 1 and self._stems.is_stop(text[head]):  # 所 is a noun only in 701所
            return head - number.end() if number and number.end() > 1 else head
        if end - head == 1 and before[:1] in self._breaks:
            return head
        if end - head == 1 and (word_across(text, end) or word_class(word_across(text, head))[:1] in ("v", "r")):
            return head
        start, previous = head, -1
        while start != previous and head - start < _LONGEST:
            previous = start
            before = text[max(floor, start - _LONGEST) : start][::-1]
            if piece := _REVERSED_LATIN.match(before) or self._aside(text, start, head, before):
                start -= piece.end()
            elif before[:1] in ("-", "·", "/") and before[1:2].isalpha() and start < head:
                start -= 1
            elif (
                before[:1] in ("和", "与")
                and self._trade_words.ending_at(text, start - 1)
                and self._is_generic(text, start, head)
            ):
                start = self._stems.start_of(text, floor, start - 1, self._breaks, self._modifiers)  # 导弹与空间公司
            elif start == head or not "一" <= text[start] <= "鿿":
                start = self._stems.start_of(text, floor, start, self._breaks, self._modifiers)
        start += text[start] in "-·/ "
        start -= text[start].isdigit() and text[max(floor, start - 1) : start] == "第"
        country = self._countries.ending_at(text, start)
        if len(country) > 1 and start - len(country) >= floor and self._trades.starting_at(text, start):
            return start - len(country)
        return start

    def _is_generic(self, text: str, start: int, head: int) -> bool:
        return self._trade_words.run_ending_at(text, head, start) <= start

    def _aside(self, text: str, start: int, head: int, before: str) -> re.Match[str] | None:
        """A gloss or quoted word inside a name, with only words of its trade after it: 瑞安(Ryan)航空公司."""
        return _REVERSED_ASIDE.match(before) if self._is_generic(text, start, head) else None
