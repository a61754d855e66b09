"""The extractor that `wuku.load` returns."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from wuku.errors import WukuError
from wuku.extraction.folder import ModelFolder
from wuku.formats.jsonl import to_document
from wuku.matching.subjects import SubjectFinder
from wuku.outputs.facts import Fact, facts_of, stating_spans
from wuku.records import Document, Entry, Triple
from wuku.text.folding import fold
from wuku.values.reader import ValueReader

Text = str | Mapping[str, Any] | Document | Entry

_BATCH_CHARACTERS = 30_000
_BATCH_DOCUMENTS = 1000


class Extractor:
    def __init__(self, path: Path, device: str | None = None, threads: int | None = None) -> None:
        folder = ModelFolder(path)
        self.table = folder.table
        self.labels: list[str] = folder.manifest["labels"]
        self.finds_facts: bool = folder.manifest.get("finds_facts", True)  # or else only entities
        self._finder = folder.span_finder(device, threads)
        self._values = ValueReader(self.table)
        self._subjects = SubjectFinder(self.table, self._values)

    def extract(self, texts: Text | Iterable[Text], min_confidence: float = 0.0) -> list[Document]:
        """A document with spans for each text: a string, or a dict with `text` and perhaps `id` and `title`.

        Spans below `min_confidence` are left out, with their triples. The others keep their subjects.
        """
        return list(self.stream(texts, min_confidence))

    def stream(self, texts: Text | Iterable[Text], min_confidence: float = 0.0) -> Iterator[Document]:
        """As `extract`, for more texts than memory holds."""
        batch: list[Document] = []
        characters = 0
        for number, text in enumerate([texts] if isinstance(texts, str | Mapping | Document | Entry) else texts, 1):
            batch.append(_document(text, number))
            characters += len(batch[-1].text)
            if characters >= _BATCH_CHARACTERS or len(batch) >= _BATCH_DOCUMENTS:
                yield from self._read(batch, min_confidence)
                batch, characters = [], 0
        yield from self._read(batch, min_confidence)

    def facts(self, document: Document) -> list[Fact]:
        """An extracted document's triples with their evidence; or its entities, if the model finds no facts."""
        return facts_of(document, self.table, self.finds_facts)

    def _read(self, documents: list[Document], min_confidence: float) -> list[Document]:
        texts = [document.text for document in documents]
        folds = [fold(text) for text in texts]
        for document, folded, spans in zip(documents, folds, self._finder.find(texts, folds), strict=True):
            if self.finds_facts:
                self._subjects.assign(document.title, folded, spans)
            document.spans = [span for span in spans if (span.confidence or 0) >= min_confidence]
            for span in document.spans:
                attribute = self.table.by_name[span.label]
                span.value, span.unit = self._values.normalise(attribute, folded[span.start : span.end])
            stating = stating_spans(document.spans, self.table)
            document.triples = [Triple(str(span.subject), span.label, span.text) for span in stating]
        return documents


def _document(text: Text, number: int) -> Document:
    if isinstance(text, Document | Entry):
        return Document(text.id, text.title, text.text)
    try:
        return to_document(dict(text) if isinstance(text, Mapping) else {"text": text}, number)
    except ValueError as error:
        raise WukuError(f"text {number}: {error}") from error
