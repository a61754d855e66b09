"""One document while it gains owners and links."""

from bisect import bisect_left, insort
from dataclasses import dataclass, field
from operator import attrgetter

from wuku.linking.subjects import mask_spans
from wuku.records import Document, Doubt, Entry, Span
from wuku.values.types import ValueType

_start = attrgetter("start")


@dataclass
class Draft:
    document: Document  # its spans are in order, and its title is a name or None
    text: str  # normalised
    types: dict[str, ValueType]  # by label
    entry: Entry | None = None  # a text has none
    masked: str = ""
    names: list[Span] = field(default_factory=list)
    fullest: dict[int, str] = field(default_factory=dict)  # the name of each thing

    def refresh(self) -> None:
        """Bring `masked` and `names` up to date with the spans."""
        self.masked = mask_spans(self.text, self.document.spans)
        self.names = [span for span in self.document.spans if self.types[span.label].is_subject]

    def spans_in(self, start: int, end: int) -> list[Span]:
        return _starting_in(self.document.spans, start, end)

    def names_in(self, start: int, end: int) -> list[Span]:
        return _starting_in(self.names, start, end)

    def name_of(self, span: Span) -> str:
        """The fullest name of the thing that a span names."""
        return span.text if span.thing is None else self.fullest.get(span.thing, span.text)

    def is_free(self, start: int, end: int) -> bool:
        spans = self.document.spans
        index = bisect_left(spans, end, key=_start)
        return not index or spans[index - 1].end <= start

    def add(self, start: int, end: int, label: str, evidence: str, thing: int | None = None) -> None:
        span = Span(start, end, self.document.text[start:end], label, evidence=evidence, thing=thing)
        insort(self.document.spans, span, key=_start)

    def doubt(self, start: int, end: int, *labels: str) -> None:
        self.document.doubts.append(Doubt(start, end, labels))


def _starting_in(spans: list[Span], start: int, end: int) -> list[Span]:
    return spans[bisect_left(spans, start, key=_start) : bisect_left(spans, end, key=_start)]
