"""Deciding which thing each span names or belongs to.

A gloss belongs to the name before it; a value that qualifies a name (美国的MK44鱼雷) to that name; any other value to
the subject of its clause. A clause without a subject keeps the last one, until a pronoun or a new paragraph returns to
the title.

That holds in a summary, or an article's first paragraph. Further into an article most dates and countries are of
something else, so a value there has a subject only if its own sentence gives one, and only the first of each
attribute does: later ones tend to be of variants, copies and buyers.
"""

import re
from bisect import bisect_left
from typing import NamedTuple

from wuku.matching.cast import Cast
from wuku.matching.clauses import HELD, ClauseReader, bracket_around, words_of
from wuku.matching.signatures import Signer
from wuku.records import Span
from wuku.table import Table
from wuku.values.reader import ValueReader

_SHORTEST_SUMMARY, _LONGEST_SUMMARY = 40, 1500
_CLAUSE = re.compile(r"(?:[^,;。!?\n()]|\([^()\n]{0,200}\)|[()])+")
_NEIGHBOURS = 12  # spans that may stand between a value and its name
_LEAST_CONFIDENCE_IN_BODY = 0.7


class _Topics(NamedTuple):
    """Whom the text is about, by how recently that was said."""

    paragraph: str | None
    sentence: str | None = None
    clause: str | None = None


class SubjectFinder:
    def __init__(self, table: Table, values: ValueReader) -> None:
        self._types = {attribute.name: attribute.type for attribute in table.attributes}
        self._signer = Signer(table, values)
        self._reader = ClauseReader(table)

    def assign(self, title: str | None, folded: str, spans: list[Span]) -> None:
        """Set `subject` on each of a text's spans, which must be in order."""
        text, body = _hold(folded, spans), _body_start(folded)
        cast = self._cast(title, text, spans)
        spans = [span for span in spans if span.start < body or (span.confidence or 1) >= _LEAST_CONFIDENCE_IN_BODY]
        starts = [span.start for span in spans]
        topics = _Topics(title)
        stated: set[tuple[str | None, str]] = set()
        for clause in _CLAUSE.finditer(text) if spans else ():
            start, end = clause.span()
            first, last = bisect_left(starts, start), bisect_left(starts, end)
            for span in spans[first:last]:
                if self._types[span.label] == "name":
                    span.subject = cast.identify(span.text)
            topics = self._advance(topics, title, text, start, end, spans[first:last])
            for index, span in enumerate(spans[first:last], first):
                topic = (topics.sentence or topics.paragraph) if span.start < body else None
                if self._types[span.label] in ("alias", "foreign"):
                    span.subject = self._gloss_subject(text, spans[max(0, index - _NEIGHBOURS) : index], span, topic)
                    cast.also_call(span.subject, span.text)
                elif self._types[span.label] != "name":
                    head = self._reader.qualified_name(
                        text, start, span, spans[index + 1 : min(last, index + _NEIGHBOURS)]
                    )
                    owner = (head.subject or head.text) if head else None
                    span.subject = (
                        owner or topic
                        if span.start < body
                        else self._body_subject(text, start, span, owner, topics, stated)
                    )
                    stated.add((span.subject, span.label))

    def _cast(self, title: str | None, text: str, spans: list[Span]) -> Cast:
        cast = Cast(self._signer, title)
        names = [span for span in spans if self._types[span.label] == "name"]
        if names and not words_of(text[: names[0].start].replace("的", "")):
            cast.adopt_opening_name([name.text for name in names])
        return cast

    def _advance(
        self, topics: _Topics, title: str | None, text: str, start: int, end: int, spans: list[Span]
    ) -> _Topics:
        opener = text[start - 1 : start]
        opens_sentence = opener in "。!?\n"
        paragraph = title if title and opener == "\n" else topics.paragraph
        if name := self._reader.subject_name(text, start, end, spans):
            return _Topics(name.subject if opens_sentence or not title else paragraph, name.subject, name.subject)
        if self._reader.opens_with_pronoun(text, start):
            in_this_sentence = None if opens_sentence else topics.sentence
            meant = title if title and len(text) <= _LONGEST_SUMMARY else in_this_sentence or paragraph
            return _Topics(meant, meant, meant)
        return _Topics(paragraph, None if opens_sentence else topics.sentence)

    def _gloss_subject(self, text: str, earlier: list[Span], gloss: Span, otherwise: str | None) -> str | None:
        if len(gloss.text) < 2:  # the r of MP41(r) is a part of the name
            return None
        if name := self._reader.glossed_span(text, earlier, gloss):
            return name.text if self._types[name.label] == "part" else name.subject
        opening = bracket_around(text, gloss.start)
        return otherwise if opening is None else None  # the bracket is of a maker, a person or a term

    def _body_subject(
        self, text: str, start: int, span: Span, owner: str | None, topics: _Topics, stated: set[tuple[str | None, str]]
    ) -> str | None:
        if not self._reader.is_asserted(text, start, span):
            return None
        if self._reader.is_listed_value(text, span):
            return topics.paragraph
        subject = owner or (topics.sentence if self._types[span.label] in ("quantity", "date") else topics.clause)
        return None if (subject, span.label) in stated else subject


def _body_start(text: str) -> int:
    """Where the summary ends: after a long text's first paragraph."""
    if len(text) <= _LONGEST_SUMMARY:
        return len(text)
    first_break = text.find("\n", _SHORTEST_SUMMARY, _LONGEST_SUMMARY)
    return first_break if first_break > 0 else _LONGEST_SUMMARY


def _hold(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for span in spans:
        pieces += [text[position : span.start], HELD * (span.end - span.start)]
        position = span.end
    return "".join(pieces) + text[position:]
