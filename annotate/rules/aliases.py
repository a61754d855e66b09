"""Other names, introduced as such: 英文：F-2 Fighter, 又称“女妖”, or a bracket after a name."""

import re
from collections.abc import Iterator

from annotate.annotation import InfoboxPair
from annotate.cues import Siblings
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.linking.clauses import bracket_around
from wuku.text.characters import HAN, LETTERS
from wuku.text.normalising import key_of
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import cut, word_across, word_class
from wuku.values.types import ALIAS, FOREIGN, NAME, type_of

_LINK = re.compile(r"(?:名称|名|称)?(?:分别|则|改|亦|也)?(?:[它其之]?为是?|是|写?作|叫|做)? ?:? ?")
_QUOTED = re.compile(r'[“"] ?([^“”"\n]{1,50}?) ?[”"“]')
_LATIN = rf"[{LETTERS}0-9](?:[{LETTERS}0-9 .&'\"“”/·-]{{0,90}}[{LETTERS}0-9”])?"
_FOREIGN = re.compile(rf"{_LATIN}|[ぁ-ヿ가-힣][ぁ-ヿ가-힣{HAN}]*")
_IN_ITEM = r"[^,;。、()/:\n的或和是]"
# GBU-43/B and F/A-18 are one name each; JH-7/FBC-1 is two.
_INNER_SLASH = r"(?<=[A-Z0-9])/(?=[A-Z](?![a-z-]|[A-Z]+-))|(?<=[^A-Z0-9-][A-Z])/"
_ITEM = re.compile(rf"(?! ){_IN_ITEM}(?:{_IN_ITEM}|{_INNER_SLASH}){{0,41}}(?<![ /])")
_OR = re.compile(r" ?(?:[/、]|或者?|和) ?")
BRACKET = re.compile(rf"[”\"》]? ?\( ?({_LATIN}) ?(?=[),;])")
_TRANSLATION = re.compile(rf"(?<=[{LETTERS}])[”\"]? ?\(([{HAN}]{{2,5}})\)")
_WORD = re.compile("[a-zа-я]{2}|[ぁ-ヿ]|[A-Z]{3} [A-Z]{3}")
_HAN = re.compile(f"[{HAN}]")
_LONGEST_IN_CHINESE = 12
_LONGEST_LIST = 120


def _stating(passage: Passage, siblings: Siblings, start: int, end: int) -> list[InfoboxPair]:
    key = key_of(passage.text[start:end])
    return [pair for pair in passage.pairs_of(siblings.rows) if key in map(key_of, pair.items)]


class AliasRule:
    """The names that follow a cue, and quoted ones before a cue: 有“空中吉普”之称."""

    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        table, self._siblings = domain.table, siblings
        self._aliases, named = ALIAS.attributes(table), NAME.attributes(table)
        self._nouns = phrase_set(table.words_for("noun", *named))
        self._generic = phrase_set(self._nouns.meanings, table.words_for("modifier", *named))
        self._markers = phrase_set(table.words_for("marker"))
        self._stops = phrase_set(word for word in table.words_for("stop", *siblings.rows) if len(word) == 1)

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, before = passage.text, self._siblings.before
        for start, position in before.spans(text):
            cues = before[text[start:position]].cues
            position = _LINK.match(text, position).end()  # type: ignore[union-attr]
            if not cues or self._stops.starting_at(text, position) and not word_across(text, position + 1):
                continue
            is_foreign = type_of(cues[0].attribute) is FOREIGN
            for first, last in self._items(text, position, is_foreign):
                is_title = text[first:last] in passage.title and (
                    self._nouns.ending_at(text, last) or passage.title.startswith(text[first:last])
                )
                if is_title and bracket_around(text, first) is None:  # 1998年命名为宁波号 gives no other name
                    continue
                is_abbreviation = is_foreign and text[first:last].isalpha() and not _WORD.search(text, first, last)
                rows = is_abbreviation and self._aliases or [cue.attribute for cue in cues]
                yield Proposal(first, last, rows, "", _stating(passage, self._siblings, first, last), cues)
        for quoted in _QUOTED.finditer(text):
            if cues := self._siblings.starting_at(text, quoted.end()).cues:
                pairs = _stating(passage, self._siblings, *quoted.span(1))
                yield Proposal(*quoted.span(1), [cue.attribute for cue in cues], "", pairs, cues)

    def _items(self, text: str, position: int, is_foreign: bool) -> Iterator[tuple[int, int]]:
        limit, is_cue = position + _LONGEST_LIST, self._siblings.before.starting_at
        while position < limit and not is_cue(text, position) and (item := self._item(text, position, is_foreign)):
            first, last, position = item
            if text[position : position + 1] == "的" and text[position - 1] not in '”"':  # 被称为F.220的原型机
                return
            yield first, last
            joint = _OR.match(text, position)
            if not joint or is_cue(text, position):
                return
            position = joint.end()

    def _item(self, text: str, position: int, is_foreign: bool) -> tuple[int, int, int] | None:
        """The start and end of one name, and where reading goes on."""
        item = (_FOREIGN if is_foreign else _ITEM).match(text, position)
        if quoted := _QUOTED.match(text, position):
            tail = text[quoted.end() : item.end()] if item else ""
            is_generic = self._markers.starting_at(tail, 0) or not self._generic.run_ending_at(tail, len(tail))
            # “侧卫”级, “侧卫”战斗机, “山毛榉”-M1
            goes_on = (len(tail) <= 2 or is_generic) if _HAN.match(tail) else tail.strip()
            if not goes_on:
                return *quoted.span(1), quoted.end()
        return (*item.span(), item.end()) if item and self._can_be_name(item[0]) else None

    def _can_be_name(self, item: str) -> bool:
        """Not a long phrase, a bare kind (又称无人飞行器), or Chinese with an adverb or preposition in it."""
        if len(item) < 2 or len(_HAN.findall(item)) > _LONGEST_IN_CHINESE or item.count("“") != item.count("”"):
            return False
        if not self._generic.run_ending_at(item, len(item)):
            return False
        words = cut(item)
        is_phrase = len(words) > 1 and all(_HAN.match(word) or word in "“”" or word.isdigit() for word in words)
        telling = (word for word in words if len(word) > 1 or word in "为于")
        return not (is_phrase and any(word_class(word) in ("d", "p", "c") for word in telling))


class BracketRule:
    """A bracket of Latin text after a name holds its foreign name, or else an abbreviation or number."""

    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        self._siblings = siblings
        self._aliases, self._foreign = ALIAS.attributes(domain.table), FOREIGN.attributes(domain.table)

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text = passage.text
        for bracket in (*BRACKET.finditer(text), *_TRANSLATION.finditer(text)):
            start, end = bracket.span(1)
            pairs = _stating(passage, self._siblings, start, end)
            rows = self._foreign if _WORD.search(bracket[1]) else self._aliases
            follows_name = any(settled.ending.get(at) in (NAME, ALIAS) for at in range(bracket.start(), start))
            if rows and end - start > 1 and (follows_name or pairs):
                yield Proposal(start, end, rows, "bracket after a name" if follows_name else "", pairs)
