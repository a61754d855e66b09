"""What a clause says about the spans in it. The text is normalised, with each span's characters masked."""

import re

from wuku.records import Span
from wuku.table import Table
from wuku.text.phrases import phrase_set
from wuku.text.sentences import SENTENCE_ENDS
from wuku.text.symbols import SYMBOLS
from wuku.values.types import DATE, PART, ValueType, attributes_where, types_by_label

MASK = "\0"  # so that the commas and words inside a span are not read
_UNREAD = re.compile(r'\([^()]*\)|[\0“”" ]')
# The bare digits are a circled number, normalised.
_HEADING = re.compile(rf"(?:[ #*{SYMBOLS}]|\[[^\[\]\0]{{0,20}}\]|\d{{1,3}}[.、)](?!\d)|\d{{1,2}}(?=\0))*")
_ALIAS_LINK = re.compile(f"[(,;/、]?[^(){SENTENCE_ENDS}]{{0,2}}:?")
_BRACKET = re.compile(f"[(){SENTENCE_ENDS}]")
_DERIVED = re.compile("的(?![第首0-9一二三四五六七八九十]|最后)")
_BRACKET_REACH = 200
_QUALIFIER_REACH = 10
LEAD_REACH = 80
_ADVERB = 4  # characters that may stand before a subject, such as 其中 or 第一架


def words_of(text: str) -> str:
    """What is left without spans, brackets and quotation marks."""
    return _UNREAD.sub("", text)


def _lead(text: str, clause_start: int, span: Span) -> str:
    """The words of a clause before a span, without a bullet, a list number or a [tag]."""
    return words_of(_HEADING.sub("", text[clause_start : span.start + 1], count=1))


def bracket_around(text: str, position: int) -> int | None:
    """Where the bracket opens that a position is inside, if it is in one."""
    depth, floor = 0, max(0, position - _BRACKET_REACH)
    for mark in reversed(list(_BRACKET.finditer(text, floor, position))):
        depth += 1 if mark[0] == ")" else -1
        if mark[0] in SENTENCE_ENDS or depth < 0:
            return mark.start() if mark[0] == "(" else None
    return None


class ClauseReader:
    def __init__(self, table: Table) -> None:
        self._types = types_by_label(table)
        self._pronouns = phrase_set(table.words_for("pronoun"))
        self._copulas = phrase_set(table.words_for("copula"))
        self._objects = phrase_set(table.words_for("object"), table.words_for("copula"))
        self._not_predicates = phrase_set(table.words_for("not a predicate"))
        aliases = attributes_where(table, lambda kind: kind.is_other_name)
        self._cues = {row.name: phrase_set(row.before, row.keys) for row in aliases}

    def _type(self, span: Span) -> ValueType:
        return self._types[span.label]

    def opens_with_pronoun(self, text: str, start: int) -> bool:
        return bool(self._pronouns.starting_at(text[start : start + _QUALIFIER_REACH].lstrip(), 0))

    def subject_name(self, text: str, start: int, end: int, spans: list[Span], is_first: bool) -> Span | None:
        """Before a text's first subject more may stand, such as a dateline."""
        name = next((span for span in spans if self._type(span).is_subject), None)
        if name is None or name.start - start > LEAD_REACH:
            return None
        lead = _lead(text, start, name)
        predicate = words_of(text[name.end : min(end, name.end + LEAD_REACH)])
        if lead.endswith("的"):  # in 美国研制的F-16, only what comes before 美国 counts
            lead = _lead(text, start, spans[0]).removesuffix("的").removesuffix("由")
        if "(" in lead or not is_first and (len(lead) > _ADVERB or any(map(str.isdigit, lead))):
            return None
        if self._objects.find(lead) or self._pronouns.find(lead):
            return None
        is_aside = not predicate or self._not_predicates.starting_at(predicate, 0)  # 温州号，054型护卫舰，2003年下水
        return None if is_aside and start else name

    def aliased_span(self, text: str, earlier: list[Span], alias: Span) -> Span | None:
        """The name, among the spans just before an alias, whose bracket it is in or that it directly follows."""
        opening = bracket_around(text, alias.start)
        for span in reversed(earlier):
            if not (self._type(span).is_designation or self._type(span).is_other_name):
                continue
            if opening is not None and span.start < opening:
                return span if not words_of(text[span.end : opening]) else None
            gap = words_of(text[span.end : alias.start])
            for cue in self._cues[alias.label].find(gap):
                gap = gap.replace(cue, "")
            if _ALIAS_LINK.fullmatch(gap):
                return span
            if opening is None:
                break
        return None

    def qualified_name(self, text: str, clause_start: int, span: Span, following: list[Span]) -> Span | None:
        """The name that a value qualifies, if any."""
        head = next((other for other in following if self._type(other).is_designation), None)
        if head is None or self._type(span) is PART:
            return None
        gap = words_of(text[span.end : head.start])
        if len(gap) > _QUALIFIER_REACH or "(" in gap or self._objects.find(gap.replace("的", "")):
            return None
        if "的" not in gap[-4:] and (self._type(span) is DATE or len(gap) > _ADVERB):
            return None
        lead = self._objects.find(text[max(clause_start, span.start - LEAD_REACH) : span.start])
        # X是美国的Y级 and X是美国Y级的2号舰 speak of X, but X是美国Y的改进型 of Y.
        if lead and lead[-1] in self._copulas and not _DERIVED.match(text, head.end):
            return None
        return head
