"""The extractor that `wuku.load` returns."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from wuku.errors import WukuError
from wuku.extraction.folder import ModelFolder
from wuku.formats.jsonl import to_document
from wuku.matching.subjects import SubjectFinder
from wuku.records import Document, Entry, Span, Triple
from wuku.text.folding import fold
from wuku.values.reader import ValueReader

Text = str | Mapping[str, Any] | Document | Entry

_BATCH_CHARACTERS = 30_000
_BATCH_DOCUMENTS = 1000


class Extractor:
    def __init__(self, path: Path, device: str | None = None) -> None:
        folder = ModelFolder(path)
        self.table = folder.table
        self.labels: list[str] = folder.manifest["labels"]
        self.finds_facts: bool = folder.manifest.get("finds_facts", True)  # or else only entities
        self._finder = folder.span_finder(device)
        self._values = ValueReader(self.table)
        self._subjects = SubjectFinder(self.table, self._values)

    def extract(self, texts: Text | Iterable[Text]) -> list[Document]:
        """A document with spans for each text: a string, or a dict with `text` and perhaps `id` and `title`."""
        return list(self.stream([texts] if isinstance(texts, str | Mapping | Document | Entry) else texts))

    def stream(self, texts: Iterable[Text]) -> Iterator[Document]:
        """As `extract`, for more texts than memory holds."""
        batch: list[Document] = []
        characters = 0
        for number, text in enumerate(texts, 1):
            batch.append(_document(text, number))
            characters += len(batch[-1].text)
            if characters >= _BATCH_CHARACTERS or len(batch) >= _BATCH_DOCUMENTS:
                yield from self._read(batch)
                batch, characters = [], 0
        yield from self._read(batch)

    def _read(self, documents: list[Document]) -> list[Document]:
        for document, spans in zip(documents, self._finder.find([item.text for item in documents]), strict=True):
            folded = fold(document.text)
            document.spans = spans
            if self.finds_facts:
                self._subjects.assign(document.title, folded, spans)
            for span in spans:
                attribute = self.table.by_name[span.label]
                span.value, span.unit = self._values.normalise(attribute, folded[span.start : span.end])
            document.triples = self._triples(spans)
        return documents

    def _triples(self, spans: list[Span]) -> list[Triple]:
        """Each fact once, as it is first worded."""
        triples: dict[tuple[str, str, str], Triple] = {}
        for span in spans:
            if span.subject and self.table.by_name[span.label].type != "name":
                key = (span.subject, span.label, str(span.value or span.text))
                triples.setdefault(key, Triple(span.subject, span.label, span.text))
        return list(triples.values())


def _document(text: Text, number: int) -> Document:
    if isinstance(text, Document | Entry):
        return Document(text.id, text.title, text.text)
    try:
        return to_document(dict(text) if isinstance(text, Mapping) else {"text": text}, number)
    except ValueError as error:
        raise WukuError(f"text {number}: {error}") from error
