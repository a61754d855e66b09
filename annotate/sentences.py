"""A labelled document as the sentences that a dataset stores."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from wuku.corpora.places import SentencePlace
from wuku.corpora.tsv import format_sentence
from wuku.records import Document, Doubt, Link, Span
from wuku.text.normalising import key_of, normalise
from wuku.text.sentences import split_sentences


class Label(NamedTuple):
    start: int
    end: int
    label: str
    thing: int | None
    links: list[tuple[str, int]]
    evidence: str | None


class Sentence(NamedTuple):
    """Plain tuples and strings, which pass quickly between processes."""

    start: int
    paragraph: int
    key: str
    text: str
    spans: list[Label]
    doubts: list[Doubt]

    def document(self, identifier: str | int, title: str | None) -> Document:
        spans = [
            Span(start, end, self.text[start:end], label, thing=thing, links=[Link(*link) for link in links])
            for start, end, label, thing, links, _ in self.spans
        ]
        return Document(identifier, title, self.text, spans, list(self.doubts))


def pack_sentences(document: Document) -> list[Sentence]:
    """A stop inside a span ends no sentence."""
    text, spans, doubts = document.text, document.spans, sorted(set(document.doubts))
    span_starts, doubt_starts = [span.start for span in spans], [doubt.start for doubt in doubts]
    normalised, sentences = normalise(text), []
    start, paragraph, position = None, 0, 0
    for opening, end in split_sentences(text):
        start = opening if start is None else start
        inside = spans[bisect_left(span_starts, start) : bisect_left(span_starts, end)]
        if inside and inside[-1].end > end:
            continue
        labels = [
            Label(s.start - start, s.end - start, s.label, s.thing, [link[:2] for link in s.links], s.evidence)
            for s in inside
        ]
        open_here = [
            Doubt(doubt.start - start, min(doubt.end, end) - start, doubt.labels)
            for doubt in doubts[bisect_left(doubt_starts, start) : bisect_left(doubt_starts, end)]
        ]
        paragraph += text.count("\n", position, start)
        sentences.append(Sentence(start, paragraph, key_of(normalised[start:end]), text[start:end], labels, open_here))
        start, position = None, end
    return sentences


def append_text(document: Document, other: Document, start: int = 0) -> None:
    """Add the text of another document from `start` on, with its spans and doubts."""
    shift = len(document.text) - start
    document.text += other.text[start:]
    document.spans += [replace(s, start=s.start + shift, end=s.end + shift) for s in other.spans if s.start >= start]
    document.doubts += [Doubt(d.start + shift, d.end + shift, d.labels) for d in other.doubts if d.start >= start]


class DocumentFormatter:
    """Gives the lines of a TSV file and of the file beside it, and numbers the documents."""

    def __init__(self, codes: Mapping[str, str], name_labels: set[str]) -> None:
        self._codes, self._name_labels, self._count = codes, name_labels, 0

    def format(self, identifier: str | int, title: str | None, sentences: Sequence[Sentence]) -> tuple[str, str]:
        """Where the sentences that named a thing were left out, its values and links become unknown."""
        self._count += 1
        named = {span.thing for item in sentences for span in item.spans if span.label in self._name_labels}
        named |= {0} if title else set()
        rows, places = [], []
        for sentence in sentences:
            document = sentence.document(identifier, title)
            for span in document.spans:
                span.thing = span.thing if span.thing in named else None
                lost = tuple(link.relation for link in span.links if link.thing not in named)
                span.links = [link for link in span.links if link.thing in named]
                document.doubts += [Doubt(span.start, span.end, lost)] if lost else []
            rows.append(format_sentence(document, self._codes))
            places.append(SentencePlace.of(document, self._count, sentence.paragraph, sentence.start).format())
        return "".join(rows), "".join(places)
