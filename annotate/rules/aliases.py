"""Other names, introduced as such: 英文：F-2 Fighter, 又称“女妖”, or a bracket after a name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from annotate.annotation import Annotation
from annotate.cues import cues_for
from wuku.linking.names import HAN, LETTERS
from wuku.table import Attribute, Table
from wuku.text.normalising import key_of
from wuku.text.phrases import occurrences, phrase_set
from wuku.text.segmentation import cut, word_across, word_class

_LINK = re.compile(r"(?:名称|名|称)?(?:分别|则|改|亦|也)?(?:为|是|作|叫|做)? ?:? ?")
_QUOTED = re.compile(r'[“"] ?([^“”"\n]{1,50}?) ?[”"“]')
_LATIN = rf"[{LETTERS}0-9](?:[{LETTERS}0-9 .&'\"“”/·-]{{0,90}}[{LETTERS}0-9”])?"
_FOREIGN = re.compile(rf"{_LATIN}|[ぁ-ヿ가-힣][ぁ-ヿ가-힣{HAN}]*")
_IN_ITEM = r"[^,;。、()/:\n的或和是]"
_INNER_SLASH = r"(?<=[A-Z0-9])/(?=[A-Z](?![a-z-]|[A-Z]+-))"  # GBU-43/B is one name; JH-7/FBC-1 is two
_ITEM = re.compile(rf"(?! ){_IN_ITEM}(?:{_IN_ITEM}|{_INNER_SLASH}){{0,41}}(?<![ /])")
_OR = re.compile(r" ?(?:[/、]|或者?|和) ?")
_BRACKET = re.compile(rf"[”\"]? ?\( ?({_LATIN}) ?(?=[),;])")
_WORD = re.compile("[a-zа-я]{2}|[A-Z]{3} [A-Z]{3}")
_HAN = re.compile(f"[{HAN}]")
_LONGEST_IN_CHINESE = 12
_LONGEST_LIST = 120


class Alias(NamedTuple):
    start: int
    end: int
    attribute: Attribute
    evidence: str


class AliasRule:
    def __init__(self, table: Table) -> None:
        self._alias = next(iter(table.of_type("alias")), None)
        self._foreign = next(iter(table.of_type("foreign")), None)
        self._cues = cues_for(table, table.of_type("alias", "foreign"), "before")
        named = table.of_type("name")
        self._generic = phrase_set(table.words_for("noun", *named), table.words_for("modifier", *named))
        self._markers = phrase_set(table.words_for("marker"))
        self._stops = phrase_set(word for word in table.words_for("stop") if len(word) == 1)

    def introduced(self, annotation: Annotation) -> Iterator[Alias]:
        """The names that follow a cue."""
        text = annotation.text
        for start, position in self._cues.spans(text):
            cue = self._cues[text[start:position]]
            position = _LINK.match(text, position).end()  # type: ignore[union-attr]
            if not cue.attribute or self._cues.starting_at(text, position):
                continue
            if self._stops.starting_at(text, position) and not word_across(text, position + 1):
                continue
            while position < start + _LONGEST_LIST and (item := self._item(text, position, cue.attribute)):
                first, last, position = item
                if text[position : position + 1] == "的" and text[position - 1] not in '”"':  # 被称为F.220的原型机
                    break
                if cue.attribute.type == "foreign" and self._alias and not _WORD.search(text, first, last):
                    is_abbreviation = text[first:last].isalpha()
                    yield Alias(first, last, self._alias if is_abbreviation else cue.attribute, str(cue))
                else:
                    yield Alias(first, last, cue.attribute, str(cue))
                joint = _OR.match(text, position)
                if not joint or self._cues.starting_at(text, joint.end()) or self._cues.starting_at(text, position):
                    break
                position = joint.end()

    def _item(self, text: str, position: int, attribute: Attribute) -> tuple[int, int, int] | None:
        """The start and end of one name, and where reading goes on."""
        item = (_FOREIGN if attribute.type == "foreign" else _ITEM).match(text, position)
        if quoted := _QUOTED.match(text, position):
            tail = text[quoted.end() : item.end()] if item else ""
            is_generic = self._markers.starting_at(tail, 0) or not self._generic.run_ending_at(tail, len(tail))
            goes_on = _HAN.match(tail) and (len(tail) <= 2 or is_generic)  # “侧卫”级, “侧卫”战斗机
            if not goes_on:
                return *quoted.span(1), quoted.end()
        return (*item.span(), item.end()) if item and self._can_be_name(item[0]) else None

    def _can_be_name(self, item: str) -> bool:
        """Not a long phrase, a bare kind (又称无人飞行器), or Chinese with an adverb or preposition in it."""
        if len(_HAN.findall(item)) > _LONGEST_IN_CHINESE or item.count("“") != item.count("”"):
            return False
        if not self._generic.run_ending_at(item, len(item)):
            return False
        words = cut(item)
        is_phrase = len(words) > 1 and all(map(_HAN.match, words))
        telling = (word for word in words if len(word) > 1 or word == "为")
        return not (is_phrase and any(word_class(word) in ("d", "p", "c") for word in telling))

    def apply_to_brackets(self, annotation: Annotation) -> None:
        """A bracket of Latin text after a name holds its foreign name, or else an abbreviation or number."""
        text = annotation.text
        ends = [(end, kind) for end, kind in annotation.type_ending_at.items() if kind in ("name", "alias")]
        for end, kind in ends:
            if (bracket := _BRACKET.match(text, end)) and annotation.is_free(*bracket.span(1)):
                is_nickname = kind == "alias" and text[end] in '”"'
                attribute = self._foreign if _WORD.search(bracket[1]) and not is_nickname else self._alias
                if attribute and len(bracket[1]) > 1:
                    annotation.label(*bracket.span(1), attribute, "bracket after a name")

    def glossed_ends(self, text: str) -> Iterator[int]:
        """Where a bracket opens that holds Latin text or a cue."""
        for bracket, inside in occurrences(text, "("):
            if bracket and (_BRACKET.match(text, bracket) or self._cues.starting_at(text, inside)):
                yield bracket

    def bracketed(self, text: str, end: int) -> tuple[int, int] | None:
        bracket = _BRACKET.match(text, end)
        return bracket.span(1) if bracket else None

    def apply_infobox(self, annotation: Annotation) -> None:
        """Bracketed text that the infobox gives as a foreign name, wherever it stands."""
        keys = {key_of(item): fact for fact in annotation.facts_of("foreign") for item in fact.items}
        for bracket in _BRACKET.finditer(annotation.text) if keys else ():
            if (fact := keys.get(key_of(bracket[1]))) and annotation.is_free(*bracket.span(1)):
                annotation.label(*bracket.span(1), fact.attribute, fact)
