"""The extractor that `wuku.load` returns."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from wuku.errors import WukuError
from wuku.extraction.batches import in_batches
from wuku.extraction.folder import ModelFolder
from wuku.extraction.reader import DocumentReader
from wuku.io.jsonl import to_document
from wuku.io.limits import check_size
from wuku.outputs.facts import facts_of
from wuku.records import Document, Entry, Fact

Text = str | Mapping[str, Any] | Document | Entry


class Extractor:
    def __init__(self, path: Path, device: str | None = None, threads: int | None = None) -> None:
        self._reader = DocumentReader(ModelFolder(path), device, threads)
        self.table = self._reader.table
        self.labels = self._reader.labels
        self.finds_facts = self._reader.finds_facts  # or else only entities
        self.uses_torch = self._reader.uses_torch
        self.min_confidence = self._reader.min_confidence  # the floor where none is given

    def extract(self, texts: Text | Iterable[Text], min_confidence: float | None = None) -> list[Document]:
        """A document with spans for each text: a string, or a dict with `text` and perhaps `id` and `title`.

        Spans below `min_confidence` are left out, with their triples. The others keep their subjects.
        """
        return list(self.stream(texts, min_confidence))

    def stream(self, texts: Text | Iterable[Text], min_confidence: float | None = None) -> Iterator[Document]:
        """As `extract`, for more texts than memory holds."""
        several = [texts] if isinstance(texts, str | Mapping | Document | Entry) else texts
        for batch in in_batches(_document(text, number) for number, text in enumerate(several, 1)):
            yield from self._reader.read(batch, min_confidence)

    def facts(self, document: Document) -> list[Fact]:
        """An extracted document's triples with their evidence; or its entities, if the model finds no facts."""
        return facts_of(document, self.table, self.finds_facts)


def _document(text: Text, number: int) -> Document:
    try:
        if isinstance(text, Document | Entry):
            document = Document(text.id, text.title, text.text)
        else:
            document = to_document(dict(text) if isinstance(text, Mapping) else {"text": text}, number)
        check_size(document)
    except ValueError as error:
        raise WukuError(f"text {number}: {error}") from error
    return document
