"""The identifying parts of names, from which whole names are grown."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from annotate.matching.boundaries import NameGrower
from annotate.matching.cores import CoreFinder, looks_proper
from annotate.matching.gazetteer import Gazetteer
from wuku.linking.names import CODE, QUOTED, ParsedName
from wuku.table import Table
from wuku.text.characters import HAN, LETTERS
from wuku.text.normalising import key_of
from wuku.text.phrases import occurrences, phrase_set
from wuku.text.segmentation import cuts_word, is_proper, word_across
from wuku.values.types import attributes_where

_SHAPE = re.compile(rf"(?P<quoted>{QUOTED})|(?P<code>{CODE})")
_LETTER = re.compile(f"[{LETTERS}]")
_NUMBER_FOLLOWS = re.compile("-?[0-9]")
_DIGIT = re.compile("[0-9]")
_MEASURE = re.compile(r"[0-9.]+(?:[xX][0-9.]+|[a-zα-ω])(?:/.*)?")  # 8x8, 6s
_HAN = re.compile(f"[{HAN}]")
_NUMERAL = re.compile("[一二三四五六七八九〇零十]+$")
_LATIN_WORDS = re.compile(rf"[{LETTERS}]{{3,}}(?:[ -][{LETTERS}]{{2,}}){{1,30}}|[A-Z]+ [A-Z][a-z]{{3,}}")


class Needs(IntEnum):
    """What must follow a candidate for it to be a name."""

    NOTHING = 0
    MARKER = 1  # or a code, a nickname or a type noun
    NOUN = 2
    NEVER_SURE = 3


class Candidate(NamedTuple):
    """A candidate is certain when `needs` is met, and doubtful when only `may_need` is."""

    start: int
    end: int
    note: str
    needs: Needs = Needs.NOTHING
    may_need: Needs = Needs.NEVER_SURE
    noun: str = ""  # the type noun that it already ends in


class CandidateFinder:
    def __init__(self, table: Table, gazetteer: Gazetteer, cores: CoreFinder, grower: NameGrower) -> None:
        self._cores = cores
        self._grower = grower
        named = attributes_where(table, lambda kind: kind.is_designation)
        self._naming_markers = set(table.words_for("naming marker"))
        self._numbering_markers = set(table.words_for("numbering marker"))
        self._listed_prefixes = set(table.words_for("prefix", *named))
        learned = (
            word for word in gazetteer.usual_prefixes() if self._can_name(word) and not cores.opens_with_stop(word)
        )
        self._prefixes = phrase_set(self._listed_prefixes, learned)
        self._known_cores = phrase_set(core for core in gazetteer.cores if len(core) > 1 and self._can_name(core))
        self._titles = phrase_set(title for title in gazetteer.titles if len(title) > 1 and self._can_name(title))
        self._is_quoted = bool(table.words_for("quote", *named))
        self._heads = phrase_set(grower.generic.meanings, grower.false_markers.meanings)

    def _can_name(self, words: str) -> bool:
        return not self._cores.is_stop(words) and words not in self._grower.generic

    def find(self, text: str, title: str, own: ParsedName, quantities: dict[int, int]) -> Iterator[Candidate]:
        """`quantities` maps the starts of quantities, which are no codes, to their ends."""
        for start, end in occurrences(text, title):
            if len(title) > 3 or not cuts_word(text, start, end):
                # Where names are quoted, a bare title may be the hero, a common word, or an entry of another kind.
                needs = Needs.NEVER_SURE if self._is_quoted else Needs.NOTHING
                noun = self._grower.nouns.ending_at(title, len(title))
                yield Candidate(start, end, "title", needs, Needs.NOTHING, noun)
        if not self._grower.markers.meanings:  # a domain without designations has only whole titles
            spans = () if self._is_quoted else self._titles.spans(text)
            yield from (Candidate(*span, "another title") for span in spans if not cuts_word(text, *span))
            return
        for core in filter(self._can_name, own.cores):
            yield from self._own_cores(text, core, own)
        yield from self._by_spelling(text, own, quantities)
        yield from self._before_heads(text)

    def _own_cores(self, text: str, core: str, own: ParsedName) -> Iterator[Candidate]:
        is_distinct = core in own.nicknames or core in text and looks_proper(core)
        for start, end in occurrences(text, core):
            if text[start - 1 : start] in ("“", '"') and text[end : end + 1] in ("”", '"'):
                continue
            if is_distinct and len(core) > 1 and not cuts_word(text, start, end):
                yield Candidate(
                    start, end, "title variant", Needs.NOTHING if core in own.nicknames else Needs.MARKER, Needs.NOTHING
                )
            elif (is_distinct or own.cores[core]) and (len(core) > 2 or not word_across(text, start)):
                yield Candidate(start, end, "title variant", Needs.MARKER)

    def _by_spelling(self, text: str, own: ParsedName, quantities: dict[int, int]) -> Iterator[Candidate]:
        """Codes, numbers and quoted nicknames."""
        position = 0
        while shape := _SHAPE.search(text, position):
            start, position = shape.span()
            if shape["quoted"]:
                inner, end = shape[0][1:-1], position
                yield Candidate(start, end, "quoted nickname", Needs.MARKER)
                if _SHAPE.search(inner):
                    position = start + 1
                elif inner in own.cores or inner in own.prefixes or inner in self._known_cores:
                    yield Candidate(start + 1, end - 1, "known nickname")
                elif len(inner) < 8:
                    yield Candidate(start + 1, end - 1, "quoted nickname", Needs.NEVER_SURE, Needs.NOTHING)
            elif quantities.get(start, 0) >= position:
                position = quantities[start]
            elif (phrase := _LATIN_WORDS.match(text, start)) and not _NUMBER_FOLLOWS.match(text, phrase.end()):
                # Latin words are an alias or a maker more often than a name.
                position = phrase.end()
                yield Candidate(start, position, "Latin name", Needs.NOUN, Needs.NOTHING)
            else:
                yield from self._prefixed(text, start, position, own)
                yield from self._designation(text, start, position, own)

    def _prefixed(self, text: str, start: int, end: int, own: ParsedName) -> Iterator[Candidate]:
        """歼-20, 歼16, 米格 21."""
        joint = start - (text[start - 1 : start] in ("-", " "))
        hyphenated = text[joint] == "-"
        is_number = text[start].isdigit() and text[end : end + 1] not in ("年", "月", "%")
        if not (hyphenated or is_number) or not joint or not _HAN.match(text, joint - 1):
            return
        own_prefixes = (prefix for prefix in (*own.prefixes, *own.cores) if text.endswith(prefix, 0, joint))
        own_prefix = max(filter(self._can_name, own_prefixes), key=len, default="")
        listed = self._prefixes.ending_at(text, joint)
        prefix = listed if listed in self._listed_prefixes and len(listed) > len(own_prefix) else own_prefix or listed
        if prefix and (hyphenated or not word_across(text, joint - len(prefix))):
            is_sure = hyphenated or own_prefix or prefix in self._listed_prefixes
            yield Candidate(
                joint - len(prefix), end, "prefix and number", Needs.NOTHING if is_sure else Needs.MARKER, Needs.NOTHING
            )
        elif hyphenated and (core := self._cores.start_of(text, 0, joint, self._grower.nouns)) < joint:
            yield Candidate(core, end, "prefix and number", Needs.NOTHING if is_number else Needs.NOUN)

    def _designation(self, text: str, start: int, end: int, own: ParsedName) -> Iterator[Candidate]:
        code = text[start:end]
        if _LETTER.search(code) and _DIGIT.search(code):
            yield Candidate(start, end, "designation", Needs.NEVER_SURE if _MEASURE.fullmatch(code) else Needs.NOTHING)
        elif _LETTER.search(code):
            if key_of(code) in own.cores and text[start - 1 : start] != "(":
                yield Candidate(start, end, "title variant")
            elif len(code) > 1:
                yield Candidate(start, end, "abbreviation", Needs.MARKER, Needs.NOTHING)
            else:  # V型 is a shape as often as a model
                yield Candidate(start, end, "letter", Needs.NEVER_SURE, Needs.MARKER)
        elif text[start - 1 : start] != "第":
            marker = self._grower.markers.starting_at(text, end)
            if marker in self._naming_markers and len(code) < 3:  # 3号舰 counts, and names nothing
                return
            if marker:
                yield Candidate(start, end, "number and marker", Needs.MARKER if len(code) > 1 else Needs.NOUN)
            elif len(code) > 2 or code in own.codes:
                yield Candidate(
                    start,
                    end,
                    "number and type noun",
                    Needs.NOUN
                    if code in own.codes or self._grower.generic.starting_at(text, end)
                    else Needs.NEVER_SURE,
                )

    def _before_heads(self, text: str) -> Iterator[Candidate]:
        """Names in Chinese, which show only by the marker or type noun after them."""
        heads, nouns, generic = self._heads.spans(text), self._grower.nouns.meanings, self._grower.generic.meanings
        last_end, leads_to_noun = -1, set()
        for start, end in reversed(heads):  # most modifiers stand in plain prose, and segmenting is slow
            if end in leads_to_noun or text[start:end] in nouns:
                leads_to_noun.add(start)
        for end, head_end in heads:
            head, follows_head, last_end = text[end:head_end], end == last_end, head_end
            if head not in generic or not end or not _HAN.match(text, end - 1):
                continue
            if head in self._grower.markers:
                yield from self._before_marker(text, end, head, follows_head)
            elif not follows_head and len(head) > 1 and end in leads_to_noun:
                yield from self._before_noun(text, end)

    def _before_marker(self, text: str, end: int, marker: str, follows_head: bool) -> Iterator[Candidate]:
        known = self._known_cores.ending_at(text, end)
        if numeral := _NUMERAL.search(text, max(0, end - 3), end):
            prefix = self._prefixes.ending_at(text, numeral.start())
            if len(prefix) > 1:
                yield Candidate(numeral.start() - len(prefix), end, "prefix and number", Needs.MARKER)
                return
            if marker in self._numbering_markers:
                yield Candidate(numeral.start(), end, "number and marker", Needs.NOUN)
            if not known:
                return
        if follows_head and not known:
            return
        start = self._cores.start_of(text, 0, end, self._grower.generic)
        core = text[start:end]
        if marker in self._naming_markers:
            if known and not (len(core) > len(known) + 1 and looks_proper(core) and len(known) < 4):
                yield Candidate(end - len(known), end, "known name", Needs.MARKER)
            elif len(core) > 1:
                yield Candidate(start, end, "name and marker", Needs.MARKER)
            elif country := self._cores.countries.ending_at(text, end):
                yield Candidate(end - len(country), end, "name and marker", Needs.MARKER)
        elif known and is_proper(known) and looks_proper(known):
            yield Candidate(end - len(known), end, "known name", Needs.NOUN, Needs.MARKER)
        elif looks_proper(core) or known:
            yield Candidate(min(start, end - len(known)), end, "unlisted name", Needs.NEVER_SURE, Needs.NOUN)

    def _before_noun(self, text: str, end: int) -> Iterator[Candidate]:
        known = self._known_cores.ending_at(text, end)
        if not known and self._cores.closes_with_stop(text, end) or word_across(text, end):
            return
        start = self._cores.start_of(text, 0, end, self._grower.generic)
        if known and len(known) >= end - start and not word_across(text, end - len(known)):
            is_distinct = len(known) > 2 and looks_proper(known)
            yield Candidate(
                end - len(known), end, "known name", Needs.NOUN if is_distinct else Needs.NEVER_SURE, Needs.NOUN
            )
        elif looks_proper(text[start:end]):
            yield Candidate(start, end, "unlisted name", Needs.NEVER_SURE, Needs.NOUN)
