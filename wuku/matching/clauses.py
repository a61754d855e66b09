"""What a clause says about the spans in it. The text is folded, with the characters of each span replaced by HELD."""

import re

from wuku.records import Span
from wuku.table import Table
from wuku.text.phrases import phrase_set

HELD = "\0"  # so that the commas and words inside a span are not read
_UNREAD = re.compile(r'\([^()]*\)|[\0“”" ]')
_LISTED = re.compile(r"\n([^\n,。:\0]{1,8}): ?$")
_GLOSS_LINK = re.compile(r"[(,;/、]?[^()。\n]{0,2}:?")
_BRACKET = re.compile(r"[()。\n]")
_BRACKET_REACH = 200
_QUALIFIER_REACH = 10
_LEAD_REACH = 80
_CUE_REACH = 12
_ADVERB = 4  # characters that may stand before a subject, such as 其中 or 第一架


def words_of(text: str) -> str:
    """What is left without spans, brackets and quotation marks."""
    return _UNREAD.sub("", text)


def bracket_around(text: str, position: int) -> int | None:
    """Where the bracket opens that a position is inside, if it is in one."""
    depth, floor = 0, max(0, position - _BRACKET_REACH)
    for mark in reversed(list(_BRACKET.finditer(text, floor, position))):
        depth += 1 if mark[0] == ")" else -1
        if mark[0] in "。\n" or depth < 0:
            return mark.start() if mark[0] == "(" else None
    return None


class ClauseReader:
    def __init__(self, table: Table) -> None:
        self._rows = table.by_name
        self._pronouns = phrase_set(table.words_for("pronoun"))
        self._copulas = phrase_set(table.words_for("copula"))
        self._objects = phrase_set(table.words_for("object"), table.words_for("copula"))
        self._not_predicates = phrase_set(table.words_for("not a predicate"))
        self._hedges = phrase_set(table.words_for("hedge"))
        self._fillers = phrase_set(table.words_for("filler"), ": ")
        self._cues = {row.name: (phrase_set(row.before, row.keys), phrase_set(row.after)) for row in table.attributes}

    def _type(self, span: Span) -> str:
        return self._rows[span.label].type

    def opens_with_pronoun(self, text: str, start: int) -> bool:
        return bool(self._pronouns.starting_at(text[start : start + _CUE_REACH].lstrip(), 0))

    def subject_name(self, text: str, start: int, end: int, spans: list[Span]) -> Span | None:
        name = next((span for span in spans if self._type(span) == "name"), None)
        if name is None or name.start - start > _LEAD_REACH:
            return None
        lead = words_of(text[start : name.start])
        predicate = words_of(text[name.end : min(end, name.end + _LEAD_REACH)])
        if lead.endswith("的"):  # in 美国研制的F-16, only what comes before 美国 counts
            lead = words_of(text[start : spans[0].start]).removesuffix("的").removesuffix("由")
        if len(lead) > _ADVERB or "(" in lead or any(map(str.isdigit, lead)):
            return None
        if self._objects.find(lead) or self._pronouns.find(lead):
            return None
        is_aside = not predicate or self._not_predicates.starting_at(predicate, 0)  # 温州号，054型护卫舰，2003年下水
        return None if is_aside and start else name

    def glossed_span(self, text: str, earlier: list[Span], gloss: Span) -> Span | None:
        """The name, among the spans just before a gloss, whose bracket it is in or that it directly follows."""
        opening = bracket_around(text, gloss.start)
        for span in reversed(earlier):
            if self._type(span) not in ("name", "alias", "foreign", "part"):
                continue
            if opening is not None and span.start < opening:
                return span if not words_of(text[span.end : opening]) else None
            gap = words_of(text[span.end : gloss.start])
            for cue in self._cues[gloss.label][0].find(gap):
                gap = gap.replace(cue, "")
            if _GLOSS_LINK.fullmatch(gap):
                return span
            if opening is None:
                break
        return None

    def qualified_name(self, text: str, clause_start: int, span: Span, following: list[Span]) -> Span | None:
        """The name that a value qualifies, if any."""
        head = next((other for other in following if self._type(other) in ("name", "part")), None)
        if head is None or self._type(span) == "part":
            return None
        gap = words_of(text[span.end : head.start])
        if len(gap) > _QUALIFIER_REACH or "(" in gap or self._objects.find(gap.replace("的", "")):
            return None
        if "的" not in gap[-4:] and (self._type(span) == "date" or len(gap) > _ADVERB):
            return None
        lead = self._objects.find(text[max(clause_start, span.start - _LEAD_REACH) : span.start])
        if lead and lead[-1] in self._copulas and text[head.end : head.end + 1] != "的":  # X是美国研制的Y级 is of X
            return None
        return head

    def is_listed_value(self, text: str, span: Span) -> bool:
        """Whether a quantity follows its key on a line of its own, as in 全长：1219毫米."""
        listed = _LISTED.search(text, max(0, span.start - _CUE_REACH), span.start)
        return bool(listed and self._type(span) == "quantity" and listed[1] in self._cues[span.label][0])

    def is_asserted(self, text: str, clause_start: int, span: Span) -> bool:
        """Whether one of its attribute's cues stands by a value, and nothing makes it a plan or denies it."""
        lead = text[max(clause_start, span.start - _LEAD_REACH) : span.start]
        rest = re.split("[,;。\n]", words_of(text[span.end : span.end + _LEAD_REACH]))[0][:_CUE_REACH]
        if self._hedges.find(lead) or self._hedges.find(rest):
            return False
        before, after = self._cues[span.label]
        cue_after = next((start for start, _ in after.spans(rest)), _CUE_REACH)
        match self._type(span):
            case "quantity":
                while (filler := self._fillers.ending_at(lead, len(lead))) and not before.ending_at(lead, len(lead)):
                    lead = lead[: -len(filler)]
                cue = before.ending_at(lead, len(lead))
                return len(cue) > 1 or bool(cue and len(words_of(lead)) <= 2)  # 长 alone may be of the barrel
            case "country":  # a country's forces use many things that are not its own
                return cue_after == 0 or text[span.end : span.end + 1] == HELD
            case "kind":
                return bool(self._copulas.starting_at(words_of(lead), 0)) and not self._objects.find(
                    words_of(lead)[1:].replace("的", "").replace("由", "")
                )
            case "date":
                return cue_after <= _ADVERB or bool(before.ending_at(lead, len(lead)))
        is_introduced = bool(before.find(words_of(lead)[-_ADVERB:]))
        return (
            not (before.meanings or after.meanings)
            or cue_after <= 1
            or is_introduced
            and (cue_after < _CUE_REACH or self._type(span) != "organisation")
        )
