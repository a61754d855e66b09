"""The extractor that `wuku.load` returns."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from wuku.errors import WukuError
from wuku.extraction.batches import in_batches
from wuku.extraction.folder import ModelFolder
from wuku.formats.jsonl import to_document
from wuku.formats.limits import check_size
from wuku.matching.subjects import SubjectFinder
from wuku.outputs.facts import Fact, facts_of, triples_of
from wuku.records import Document, Entry
from wuku.text.folding import fold, fold_value
from wuku.values.reader import ValueReader

Text = str | Mapping[str, Any] | Document | Entry


class Extractor:
    def __init__(self, path: Path, device: str | None = None, threads: int | None = None) -> None:
        folder = ModelFolder(path)
        self.table = folder.table
        self.labels: list[str] = folder.manifest["labels"]
        self.finds_facts: bool = folder.manifest["finds_facts"]  # or else only entities
        self._finder = folder.span_finder(device, threads)
        self.uses_torch = type(self._finder.backend).__name__ == "TorchBackend"  # to import the class loads torch
        self._values = ValueReader(self.table)
        self._subjects = SubjectFinder(self.table, self._values)

    def extract(self, texts: Text | Iterable[Text], min_confidence: float = 0.0) -> list[Document]:
        """A document with spans for each text: a string, or a dict with `text` and perhaps `id` and `title`.

        Spans below `min_confidence` are left out, with their triples. The others keep their subjects.
        """
        return list(self.stream(texts, min_confidence))

    def stream(self, texts: Text | Iterable[Text], min_confidence: float = 0.0) -> Iterator[Document]:
        """As `extract`, for more texts than memory holds."""
        several = [texts] if isinstance(texts, str | Mapping | Document | Entry) else texts
        for batch in in_batches(_document(text, number) for number, text in enumerate(several, 1)):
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
                span.value, span.unit = self._values.normalise(attribute, fold_value(span.text))
            document.triples = triples_of(document, self.table)
        return documents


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
