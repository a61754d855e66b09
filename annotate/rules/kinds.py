"""What kind of thing the subject is: the type noun and modifiers that close a clause, as in 是一种[轻型坦克]."""

import re
from collections.abc import Iterator

from annotate.cues import Cue, Siblings
from annotate.matching.cores import is_grammatical
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import cut, word_across, word_class
from wuku.text.sentences import CLAUSE_ENDS, clause_end, clause_start
from wuku.values.types import NAME, attributes_where

_TAIL = re.compile(r"(?=[之( .]|$)(?:之一)?(?:\([^()]*\))?[ .]*$")
_COUNTED = re.compile("第?[0-9一二三四五六七八九新]+[代管]")
_LONGEST = 26
_ADVERB = 5
_NOUNS = ("n", "q")  # jieba's classes for 系统 and 系列, whose 系 is no copula


class KindRule:
    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        table, self._rows = domain.table, siblings.rows
        named = [*attributes_where(table, lambda kind: kind.is_designation), *self._rows]
        self._cores = domain.cores(*self._rows)
        self._nouns = phrase_set(table.words_for("noun", *named))
        self._generic = phrase_set(self._nouns.meanings, table.words_for("modifier", *named), "/、")
        self._pronouns = phrase_set(table.words_for("pronoun"))
        self._copulas = phrase_set(table.words_for("copula", *self._rows))
        self._false_copulas = phrase_set(table.words_for("not before", *self._rows))
        self._quotes = phrase_set(marks[0] for marks in table.words_for("quote", *named))
        owners = table.words_for("owner")
        self._openers = phrase_set(*(row.before for row in self._rows), owners, self._cores.countries.meanings)

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, reached, is_first = passage.text, 0, True
        for copula, past in self._copulas.spans(text):
            if (
                copula < reached
                or self._false_copulas.ending_at(text, past)
                or word_class(text[copula : past + 1]) in _NOUNS
            ):
                continue
            reached = clause_end(text, past)
            end = _TAIL.search(text, past, reached).start()  # type: ignore[union-attr]
            noun = self._nouns.ending_at(text, end)
            if not noun or text[reached : reached + 1] not in CLAUSE_ENDS or not settled.is_free(end - len(noun), end):
                continue
            start, is_whole = self._start(text, max(past, end - _LONGEST, settled.taken.rfind(1, past, end) + 1), end)
            is_figure = len(noun) == 1 and (
                text[end - 2] == "号" or word_class(word_across(text, end - 1)) in ("i", "l")
            )
            if end - start < 2 or is_figure or settled.ending.get(start) is NAME:  # 二号舰, 老调重弹
                continue
            # After the first, a bare noun mostly closes a remark: 是外销量最大的潜艇.
            sure = is_whole and self._is_about_thing(text, copula, settled) and (is_first or end - start > len(noun))
            pairs = [pair for pair in passage.pairs_of(self._rows) if pair.value in text[start:end]]
            yield Proposal(start, end, self._rows, "", pairs, [Cue(text[copula:past], self._rows[0], distance=9)], sure)
            is_first = False
        yield from self._before_titles(text)

    def _before_titles(self, text: str) -> Iterator[Proposal]:
        """科幻片《…》 is a kind too, but perhaps of another work than the subject."""
        for end, _ in self._quotes.spans(text):
            noun, start = self._nouns.ending_at(text, end), self._generic.run_ending_at(text, end)
            start += text[start] in "/、"
            if noun and end - start > len(noun):
                yield Proposal(start, end, self._rows, sure=False, holds=False)

    def _is_about_thing(self, text: str, copula: int, settled: Settled) -> bool:
        """Whether the clause's subject is a name, a pronoun or left out: not 主要设备是一部雷达."""
        start = clause_start(text, copula)
        lead = text[start:copula].strip()
        has_name = not settled.is_free(max(start, copula - _ADVERB), copula) or lead.endswith(")")
        return bool(has_name or not lead or self._pronouns.find(lead) or is_grammatical(lead))

    def _start(self, text: str, floor: int, end: int) -> tuple[int, bool]:
        """Where the modifiers begin, and whether an opener or another span shows that none is left out."""
        start = end
        while start > floor:
            word, opener = self._generic.ending_at(text, start), self._openers.ending_at(text, start)
            counted = _COUNTED.search(text, max(floor, start - 3), start)
            if counted and counted.end() == start:
                word = counted[0]
            elif len(opener) >= max(1, len(word)) and word_class(word_across(text, start - len(opener))) != "n":
                break
            elif not word:
                word = cut(text[max(floor, start - 6) : start])[-1]
                if self._cores.is_stop(word) or not word.isalpha() or len(word) > 1 and is_grammatical(word):
                    return start - len(word), False
            start = max(floor, start - len(word))
        return start + (text[start] in "/、"), True
