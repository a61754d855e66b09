"""What all readers share: renaming, the rule for overlaps, and the record of each repair."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wuku.errors import InputError
from wuku.records import Document, Span

OVERLAP = "spans dropped for overlapping a longer one"


class Place(NamedTuple):
    """A line of a file, or an item of a JSON array."""

    path: Path
    line: int | None
    item: int | None = None

    def __str__(self) -> str:
        return f"{self.path}" + (f", line {self.line}" if self.line else f", item {self.item}" if self.item else "")

    def error(self, problem: str) -> InputError:
        return InputError(self.path, self.line, f"item {self.item}: {problem}" if self.item else problem)


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """Of spans that overlap, the longest stays; of equals, the leftmost, then the first listed."""
    kept: list[Span] = []
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        # What is kept is no shorter, so it cannot overlap this span without covering one of its ends.
        if span.start not in taken and span.end - 1 not in taken:
            taken.update(range(span.start, span.end))
            kept.append(span)
    return sorted(kept, key=lambda span: span.start)


@dataclass
class Reading:
    """A corpus as it is read. `codes` maps the tag codes of wuku's TSV to labels."""

    renames: Mapping[str, str] = field(default_factory=dict)
    codes: Mapping[str, str] | None = None
    documents: list[Document] = field(default_factory=list)
    repairs: list[tuple[str, Place]] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)  # as the file has them

    def note(self, reason: str, place: Place, times: int = 1) -> None:
        self.repairs += [(reason, place)] * times

    def add(self, document: Document, place: Place) -> None:
        self.labels.update(span.label for span in document.spans)
        for span in document.spans:
            span.label = self.renames.get(span.label, span.label)
        wanted = [span for span in document.spans if span.label]
        self.note("spans dropped by --rename", place, len(document.spans) - len(wanted))
        document.spans = without_overlaps(wanted)
        self.note(OVERLAP, place, len(wanted) - len(document.spans))
        doubts = (doubt._replace(labels=self._renamed(doubt.labels)) for doubt in document.doubts)
        document.doubts = [doubt for doubt in doubts if doubt.labels]
        self.documents.append(document)

    def require_documents(self, path: Path) -> None:
        if not self.documents:
            raise InputError(path, None, "holds no labelled texts")

    def _renamed(self, labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (self.renames.get(label, label) for label in labels))))
