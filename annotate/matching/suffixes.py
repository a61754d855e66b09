"""Names that end in a noun of their kind: organisations (波音公司, 701所), places (591高地), formations (杨根思连)."""

import re
from collections.abc import Iterable, Iterator, Sequence

from annotate.matching.cores import CoreFinder, nouns_of
from wuku.table import Attribute, Table
from wuku.text.characters import LETTERS
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import cut, word_across, word_class
from wuku.values.types import FORMATION, ORGANISATION, type_of

_REVERSED_LATIN = re.compile(rf" ?[{LETTERS}0-9]+(?:[ .&·-]{{1,3}}[{LETTERS}]+)*")
_REVERSED_NUMBER = re.compile("[0-9]{1,4}第?|[一二三四五六七八九〇十百]{1,4}第")
_REVERSED_ASIDE = re.compile(r" ?\)[^()]{1,30}\(|”[^“”]{1,12}“")
_LONGEST = 40


class SuffixMatcher:
    def __init__(self, table: Table, rows: Sequence[Attribute], cores: CoreFinder, known: Iterable[str] = ()) -> None:
        """`known` holds words that names of this kind are known to begin with, whatever jieba takes them for."""
        self._type = type_of(rows[0])
        self._cores = cores
        self.nouns = nouns_of(table, rows)
        self._breaks = phrase_set(table.words_for("not before", *rows))
        self._false_nouns = phrase_set(table.words_for("not a name", *rows))
        # After a country these make it part of the name: 中国航天科技集团, but 美国 + 波音公司.
        self._trades = phrase_set(table.own_words("prefix", *rows))
        self._trade_words = phrase_set(table.words_for("modifier", *rows), self._trades.meanings)
        self._modifiers = {*self._trade_words.meanings, *(word for word in known if not cores.is_stop(word))}

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        for head, end in self.nouns.spans(text):
            floor = spans[-1][1] if spans else 0
            if len(self._false_nouns.starting_at(text, head)) > end - head:
                continue
            start = self._start(text, floor, head, end)
            if spans and start == floor and (start < head or not self._cores.is_stop(text[head])):
                # 集团公司, or a group's own works
                start = spans.pop()[0]
            if start < head:
                spans.append((start, end))
        return iter(spans)

    def _start(self, text: str, floor: int, head: int, end: int) -> int:
        before = text[max(floor, head - _LONGEST) : head][::-1]
        number = _REVERSED_NUMBER.match(before)
        if number and self._type is not ORGANISATION:
            return head - number.end()
        if self._type is FORMATION:
            words = cut(before[::-1])
            is_person = words and len(words[-1]) > 1 and word_class(words[-1]).startswith("nr")
            return (
                head - len(words[-1])
                if is_person and word_class(word_across(text, end)) not in ("d", "c", "v", "n")
                else head
            )
        if end - head == 1 and self._cores.is_stop(text[head]):  # 所 is a noun only in 701所
            return head - number.end() if number and number.end() > 1 else head
        if end - head == 1 and before[:1] in self._breaks:
            return head
        if end - head == 1 and (word_across(text, end) or word_class(word_across(text, head))[:1] in ("v", "r")):
            return head
        start, previous = head, -1
        while start != previous and head - start < _LONGEST:
            previous = start
            before = text[max(floor, start - _LONGEST) : start][::-1]
            latin = _REVERSED_LATIN.match(before)
            if latin and start < head and latin[0].strip()[0].isdigit() and not self._is_generic(text, start, head):
                break  # the number ends another name: 歼16 + 沈阳飞机公司
            if piece := latin or self._aside(text, start, head, before):
                start -= piece.end()
            elif before[:1] in ("-", "·", "/") and before[1:2].isalpha() and start < head:
                start -= 1
            elif (
                before[:1] in ("和", "与")
                and self._trade_words.ending_at(text, start - 1)
                and self._is_generic(text, start, head)
            ):
                start = self._cores.start_of(text, floor, start - 1, self._breaks, self._modifiers)  # 导弹与空间公司
            elif start == head or not "一" <= text[start] <= "鿿":
                core = self._cores.start_of(text, floor, start, self._breaks, self._modifiers)
                start = start if start - core == 1 and text[start].isascii() else core
        start += text[start] in "-·/ "
        start -= text[start].isnumeric() and text[max(floor, start - 1) : start] == "第"
        country = self._cores.countries.ending_at(text, start)
        if country and start - len(country) >= floor and self._trades.starting_at(text, start):
            return start - len(country)
        return start

    def _is_generic(self, text: str, start: int, head: int) -> bool:
        return self._trade_words.run_ending_at(text, head, start) <= start

    def _aside(self, text: str, start: int, head: int, before: str) -> re.Match[str] | None:
        """An alias or quoted word inside a name, with only words of its trade after it: 瑞安(Ryan)航空公司."""
        return _REVERSED_ASIDE.match(before) if self._is_generic(text, start, head) else None
