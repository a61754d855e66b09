"""Deciding which thing each span names or belongs to.

A gloss belongs to the name before it; a value that qualifies a name (美国的MK44鱼雷) to that name; any other value to
the subject of its clause. A clause without a subject keeps the last one, until a pronoun or a new paragraph returns to
the title. A date that is a clause by itself goes with the next one.

That holds in a summary, or an article's first paragraph. Further into an article most dates and countries are of
something else, so a value there has a subject only if its own sentence gives one, and only the first of each
attribute does: later ones tend to be of variants, copies and buyers.
"""

import re
from bisect import bisect_left

from wuku.linking.assertions import AssertionReader
from wuku.linking.clauses import MASK, ClauseReader, bracket_around, words_of
from wuku.linking.clusters import EntityClusters
from wuku.linking.names import NameParser
from wuku.records import Span
from wuku.table import Table
from wuku.values.reader import ValueReader

_SHORTEST_SUMMARY, _LONGEST_SUMMARY = 40, 1500
_CLAUSE = re.compile(r"(?:[^,;。!?\n()]|\([^()\n]{0,200}\)|[()])+")
_NEIGHBOURS = 12  # spans that may stand between a value and its name
_LEAST_CONFIDENCE_IN_BODY = 0.85


class SubjectFinder:
    def __init__(self, table: Table, values: ValueReader) -> None:
        self.types = {attribute.name: attribute.type for attribute in table.attributes}
        self.name_parser = NameParser(table, values)
        self.clauses = ClauseReader(table)
        self.assertions = AssertionReader(table)

    def assign(self, title: str | None, normalised: str, spans: list[Span]) -> None:
        """Set `subject` on each of a text's spans, which must be in order."""
        if spans:
            _Reading(self, title, normalised, spans).read()


class _Reading:
    """One pass over a text. It keeps whom the paragraph, the sentence and the clause are about."""

    def __init__(self, finder: SubjectFinder, title: str | None, normalised: str, spans: list[Span]) -> None:
        self._types, self._clauses, self._assertions = finder.types, finder.clauses, finder.assertions
        self._title, self._text, self._body = title, mask_spans(normalised, spans), _body_start(normalised)
        self._spans = [s for s in spans if s.start < self._body or (s.confidence or 1) >= _LEAST_CONFIDENCE_IN_BODY]
        self._clusters = EntityClusters(finder.name_parser, title)
        names = [span for span in spans if self._types[span.label] == "name"]
        if names and not words_of(self._text[: names[0].start].replace("的", "")):
            self._clusters.adopt_opening_name([name.text for name in names])
        self._of_paragraph = title
        self._of_sentence: str | None = None
        self._of_clause: str | None = None
        self._stated: set[tuple[str | None, str]] = set()

    def read(self) -> None:
        spans, starts = self._spans, [span.start for span in self._spans]
        fronted = None
        for clause in _CLAUSE.finditer(self._text):
            start, end = clause.span()
            first, last = bisect_left(starts, start), bisect_left(starts, end)
            for span in spans[first:last]:
                if self._types[span.label] == "name":
                    span.subject = self._clusters.identify(span.text)
            self._enter_clause(start, end, spans[first:last])
            # The title keeps its date: what follows is then mostly its prototype, or the rocket that launched it.
            if fronted and self._of_clause and not (self._title and fronted.subject == self._title):
                fronted.subject = self._of_clause
            fronted = self._fronted_date(start, end, spans[first:last])
            for index, span in enumerate(spans[first:last], first):
                if self._types[span.label] in ("alias", "foreign"):
                    span.subject = self._gloss_subject(spans[max(0, index - _NEIGHBOURS) : index], span)
                    self._clusters.also_call(span.subject, span.text)
                elif self._types[span.label] != "name":
                    span.subject = self._value_subject(start, span, spans[index + 1 : min(last, index + _NEIGHBOURS)])
                    self._stated.add((span.subject, span.label))

    def _enter_clause(self, start: int, end: int, spans: list[Span]) -> None:
        opener, is_summary = self._text[start - 1 : start], len(self._text) <= _LONGEST_SUMMARY
        opens_sentence = opener in "。!?\n"
        if self._title and opener == "\n":
            self._of_paragraph = self._title
        if opens_sentence:
            self._of_sentence = None
        self._of_clause = None
        if name := self._clauses.subject_name(self._text, start, end, spans, is_first=not self._of_paragraph):
            self._of_sentence = self._of_clause = name.subject
            # A summary soon returns to its title, unless a paragraph opens with something else.
            lasts = opener in "\n" or not is_summary or name.subject == self._title
            if not self._title or (opens_sentence and lasts):
                self._of_paragraph = name.subject
        elif self._clauses.opens_with_pronoun(self._text, start):
            meant = self._title if self._title and is_summary else self._of_sentence or self._of_paragraph
            self._of_paragraph = self._of_sentence = self._of_clause = meant

    def _fronted_date(self, start: int, end: int, spans: list[Span]) -> Span | None:
        """The date of 2013年，运-20首飞, but not that of 首飞于2013年，…"""
        if len(spans) != 1 or self._types[spans[0].label] != "date" or end >= self._body or self._text[end] != ",":
            return None
        is_alone = not words_of(self._text[spans[0].end : end])
        return spans[0] if is_alone and not self._assertions.is_asserted(self._text, start, spans[0]) else None

    def _gloss_subject(self, earlier: list[Span], gloss: Span) -> str | None:
        if len(gloss.text) < 2:  # the r of MP41(r) is a part of the name
            return None
        if name := self._clauses.glossed_span(self._text, earlier, gloss):
            subject = name.text if self._types[name.label] == "part" else name.subject
            # The title's own names are given at the start; later ones are mostly of its variants.
            return None if gloss.start >= self._body and subject == self._title else subject
        # Any other bracket is of a maker, a person or a term.
        if gloss.start >= self._body or bracket_around(self._text, gloss.start) is not None:
            return None
        return self._of_sentence or self._of_paragraph

    def _value_subject(self, clause_start: int, span: Span, following: list[Span]) -> str | None:
        head = self._clauses.qualified_name(self._text, clause_start, span, following)
        owner = (head.subject or head.text) if head else None
        if span.start < self._body:
            return owner or self._of_sentence or self._of_paragraph
        if not self._assertions.is_asserted(self._text, clause_start, span):
            return None
        if self._assertions.is_listed(self._text, span):
            return self._of_paragraph
        if self._types[span.label] == "date" and any(self._types[other.label] == "name" for other in following):
            return None  # it may date either thing
        subject = owner or (self._of_sentence if self._types[span.label] in ("quantity", "date") else self._of_clause)
        return None if (subject, span.label) in self._stated else subject


def _body_start(text: str) -> int:
    """Where the summary ends: after a long text's first paragraph."""
    if len(text) <= _LONGEST_SUMMARY:
        return len(text)
    first_break = text.find("\n", _SHORTEST_SUMMARY, _LONGEST_SUMMARY)
    return first_break if first_break > 0 else _LONGEST_SUMMARY


def mask_spans(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for span in spans:
        pieces += [text[position : span.start], MASK * (span.end - span.start)]
        position = span.end
    return "".join(pieces) + text[position:]
