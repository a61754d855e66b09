"""What all readers share: renaming, the rule for overlaps, and the record of each repair."""

import re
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


def files_in(folder: Path, suffix: str) -> list[Path]:
    """Those of its subfolders too, with 2 before 10."""
    files = (file for file in folder.rglob(f"*{suffix}") if file.name[0] != "." and file.is_file())
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.as_posix()))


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


def _hand_on(dropped: Span, kept: list[Span]) -> bool:
    """Pass a span's thing to the one of its label that displaced it, and its links to another name of that thing."""
    alike = [span for span in kept if span.label == dropped.label]
    for span in alike:
        if span.thing is None and span.start < dropped.end and dropped.start < span.end:
            span.thing = dropped.thing
    heirs = [span for span in alike if span.thing == dropped.thing]
    if heirs:
        heir = min(heirs, key=lambda span: abs(span.start - dropped.start))
        heir.links = list(dict.fromkeys([*heir.links, *dropped.links]))
    return bool(heirs)


@dataclass
class Reading:
    """A corpus as it is read. `codes` maps the tag codes of wuku's TSV to labels."""

    renames: Mapping[str, str] = field(default_factory=dict)
    codes: Mapping[str, str] | None = None
    encoding: str | None = None
    documents: list[Document] = field(default_factory=list)
    repairs: list[tuple[str, Place]] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)  # as the file has them
    names: set[str] = field(default_factory=set)  # the labels that the file says are names of things

    def note(self, reason: str, place: Place, times: int = 1) -> None:
        self.repairs += [(reason, place)] * times

    def add(self, document: Document, place: Place) -> None:
        self.labels.update(span.label for span in document.spans)
        for span in document.spans:
            span.label = self.renames.get(span.label, span.label)
            if span.links:
                self._rename_links(span, place)
        wanted = [span for span in document.spans if span.label]
        self.note("spans dropped by --rename", place, len(document.spans) - len(wanted))
        document.spans = without_overlaps(wanted)
        self.note(OVERLAP, place, len(wanted) - len(document.spans))
        kept = set(map(id, document.spans))
        for span in wanted:
            if id(span) not in kept and span.thing is not None and not _hand_on(span, document.spans):
                self.note("links dropped with their overlapping name", place, len(span.links))
        doubts = (doubt._replace(labels=self._renamed(doubt.labels)) for doubt in document.doubts)
        document.doubts = [doubt for doubt in doubts if doubt.labels]
        self.documents.append(document)

    def require_documents(self, path: Path) -> None:
        if not self.documents:
            raise InputError(path, None, "holds no labelled texts")

    def _rename_links(self, span: Span, place: Place) -> None:
        self.labels.update(link.relation for link in span.links)
        links = [link._replace(relation=self.renames.get(link.relation, link.relation)) for link in span.links]
        span.links = [link for link in links if link.relation and span.label]
        self.note("links dropped by --rename", place, len(links) - len(span.links))

    def _renamed(self, labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (self.renames.get(label, label) for label in labels))))
