"""Facts with their evidence: what every output but the documents is made of."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any

from wuku.io.layout import plain_words
from wuku.io.wrapping import without_soft_breaks
from wuku.records import Document, Fact, Span
from wuku.table import Table
from wuku.text.sentences import split_sentences
from wuku.values.types import type_of

_SENTENCE_REACH = 500  # or a text without full stops would be repeated whole for each of its facts


def stating_spans(spans: Iterable[Span], table: Table) -> list[Span]:
    """The most confident span for each fact, in the order of first statement. A link becomes a span of its relation."""
    best: dict[tuple[str | None, ...], Span] = {}
    for span in spans:
        stated = [] if type_of(table.by_name[span.label]).is_subject else [span]
        stated += [
            Span(span.start, span.end, span.text, link.relation, link.subject, link.confidence, span.subject)
            for link in span.links
            if link.subject != span.subject
        ]
        for item in stated:
            if item.subject:
                value = plain_words(item.text) if item.value is None else str(item.value)
                key = item.subject, item.label, value, item.unit, item.qualifier
                if key not in best or (item.confidence or 0) > (best[key].confidence or 0):
                    best[key] = item
    return list(best.values())


def facts_of(document: Document, table: Table, finds_facts: bool = True) -> list[Fact]:
    """A fact for each of a document's triples; or, from a model that finds no facts, for each entity."""
    spans = stating_spans(document.spans, table) if finds_facts else document.spans
    if not spans:
        return []
    # By the text alone, so that a document gives the same sentences once it is saved and read again.
    starts, ends = zip(*split_sentences(without_soft_breaks(document.text)), strict=True)
    facts = []
    for span in spans:
        start = max(starts[bisect_right(starts, span.start) - 1], span.start - _SENTENCE_REACH)
        end = min(ends[bisect_left(ends, span.end)], span.end + _SENTENCE_REACH)
        statement = span.subject, span.label, plain_words(span.text), span.value, span.unit, span.confidence
        place = document.id, document.text[start:end], span.start, span.end, start
        source = document.page_of(span.start), document.title, document.extra or None
        facts.append(Fact(*statement, *place, span.qualifier, *source))
    return facts


def value_text(value: Any) -> str:
    """A normalised value in writing: 15000, 14~120, 1989-11."""
    if isinstance(value, list | tuple):
        return "~".join(map(value_text, value))
    return "" if value is None else str(value)


def amounts(value: Any) -> tuple[float, float] | tuple[None, None]:
    """The low and high ends of a quantity, which are equal unless it is a range."""
    if isinstance(value, list | tuple):
        return value[0], value[-1]
    return (value, value) if isinstance(value, int | float) else (None, None)
