"""Deciding which thing each span names or belongs to.

A gloss belongs to the name before it; a value that qualifies a name (美国的MK44鱼雷) to that name; any other value to
the subject of its clause. A clause without a subject keeps the last one, until a pronoun or a new paragraph returns to
the title.
"""

import re
from bisect import bisect_left

from wuku.matching.cast import Cast
from wuku.matching.signatures import Signer
from wuku.records import Span
from wuku.table import Table
from wuku.text.phrases import phrase_set
from wuku.values.reader import ValueReader

_CLAUSE = re.compile(r"(?:[^,;。!?\n()]|\([^()\n]{0,200}\)|[()])+")
_UNREAD = re.compile(r'\([^()]*\)|[\0“”" ]')
_HELD = "\0"  # stands for each character of a span, so that its commas and words are not read
_GLOSS_REACH = 12
_QUALIFIER_REACH = 10
_LEAD_REACH = 80
_ADVERB = 4  # characters that may stand before a subject, such as 其中 or 第一架


class SubjectFinder:
    def __init__(self, table: Table, values: ValueReader) -> None:
        self._types = {attribute.name: attribute.type for attribute in table.attributes}
        self._signer = Signer(table, values)
        self._pronouns = phrase_set(table.words_for("pronoun"))
        self._copulas = phrase_set(table.words_for("copula"))
        self._objects = phrase_set(table.words_for("object"), table.words_for("copula"))
        self._not_predicates = phrase_set(table.words_for("not a predicate"))

    def assign(self, title: str | None, folded: str, spans: list[Span]) -> None:
        """Set `subject` on each of a text's spans, which must be in order."""
        text, starts = _hold(folded, spans), [span.start for span in spans]
        cast = Cast(self._signer, title)
        names = [span for span in spans if self._types[span.label] == "name"]
        if names and not _words(text[: names[0].start].replace("的", "")):
            cast.adopt_opening_name([name.text for name in names])
        topic = lasting_topic = title
        for clause in _CLAUSE.finditer(text) if spans else ():
            start, end = clause.span()
            opener = text[start - 1 : start]
            opens_sentence = opener in "。!?\n"
            if title and (opener == "\n" or self._pronouns.starting_at(clause[0].lstrip(), 0)):
                topic = lasting_topic = title
            elif opens_sentence:
                topic = lasting_topic
            inside = spans[bisect_left(starts, start) : bisect_left(starts, end)]
            for span in inside:
                if self._types[span.label] == "name":
                    span.subject = cast.identify(span.text)
            if subject := self._clause_subject(text, start, end, inside):
                topic = subject
                if opens_sentence or not title:
                    lasting_topic = subject
            for index, span in enumerate(inside, bisect_left(starts, start)):
                if self._types[span.label] in ("alias", "foreign"):
                    span.subject = (self._glossed(text, spans[index - 1], span) if index else None) or topic
                    cast.also_call(span.subject, span.text)
                elif self._types[span.label] != "name":
                    span.subject = self._qualified(text, start, span, spans[index + 1 : index + 8], end) or topic

    def _clause_subject(self, text: str, start: int, end: int, spans: list[Span]) -> str | None:
        name = next((span for span in spans if self._types[span.label] == "name"), None)
        if name is None or name.start - start > _LEAD_REACH:
            return None
        lead, predicate = _words(text[start : name.start]), _words(text[name.end : min(end, name.end + _LEAD_REACH)])
        if lead.endswith("的"):  # in 美国研制的F-16, only what comes before 美国 counts
            lead = _words(text[start : spans[0].start]).removesuffix("的").removesuffix("由")
        if (
            len(lead) > _ADVERB
            or "(" in lead
            or self._objects.find(lead)
            or self._pronouns.find(lead)
            or any(map(str.isdigit, lead))
        ):
            return None
        is_aside = not predicate or self._not_predicates.starting_at(predicate, 0)  # 温州号，054型护卫舰，2003年下水
        return None if is_aside and start else name.subject

    def _glossed(self, text: str, previous: Span, gloss: Span) -> str | None:
        gap, kind = text[previous.end : gloss.start], self._types[previous.label]
        if kind not in ("name", "alias", "foreign", "part") or len(gap) > _GLOSS_REACH or "。" in gap or "\n" in gap:
            return None
        return previous.text if kind == "part" else previous.subject

    def _qualified(
        self, text: str, clause_start: int, span: Span, following: list[Span], clause_end: int
    ) -> str | None:
        """The name that a value qualifies, if any."""
        head = next((other for other in following if self._types[other.label] in ("name", "part")), None)
        if head is None or head.start >= clause_end or self._types[span.label] == "part":
            return None
        gap = _words(text[span.end : head.start])
        if len(gap) > _QUALIFIER_REACH or "(" in gap or self._objects.find(gap.replace("的", "")):
            return None
        if "的" not in gap[-4:] and (self._types[span.label] == "date" or len(gap) > _ADVERB):
            return None
        lead = self._objects.find(text[max(clause_start, span.start - _LEAD_REACH) : span.start])
        if lead and lead[-1] in self._copulas and text[head.end : head.end + 1] != "的":  # X是美国研制的Y级 is of X
            return None
        return head.subject or head.text


def _words(text: str) -> str:
    """What is left of held text without its spans, brackets and quotation marks."""
    return _UNREAD.sub("", text)


def _hold(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for span in spans:
        pieces += [text[position : span.start], _HELD * (span.end - span.start)]
        position = span.end
    return "".join(pieces) + text[position:]
