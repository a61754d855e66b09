"""From a batch of documents to their spans, subjects and values."""

from wuku.extraction.folder import ModelFolder
from wuku.linking.subjects import SubjectFinder
from wuku.records import Document
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader


class DocumentReader:
    def __init__(self, folder: ModelFolder, device: str | None = None, threads: int | None = None) -> None:
        self.table = folder.table
        self.labels: list[str] = folder.manifest["labels"]
        self.finds_facts: bool = folder.manifest["finds_facts"]
        self.min_confidence: float = folder.manifest.get("min_confidence", 0.0)
        self._finder = folder.span_finder(device, threads)
        self.uses_torch = type(self._finder.backend).__name__ == "TorchBackend"  # to import the class loads torch
        self._values = ValueReader(self.table)
        self._subjects = SubjectFinder(self.table, self._values)

    def read(self, documents: list[Document], min_confidence: float | None = None) -> list[Document]:
        floor = self.min_confidence if min_confidence is None else min_confidence
        texts = [document.text for document in documents]
        forms = [normalise(text) for text in texts]
        for document, normalised, (spans, vectors) in zip(
            documents, forms, self._finder.find(texts, forms), strict=True
        ):
            if owners := self._finder.owners:
                names = (span.text for span in spans if span.label in owners.roles.names)
                title = document.title if self._subjects.titles.is_name(document.title, normalised, names) else None
                owners.assign(title, normalised, spans, vectors)
            elif self.finds_facts:
                self._subjects.assign(document.title, normalised, spans)
            for span in spans:
                span.links = [link for link in span.links if (link.confidence or 0) >= floor]
            document.spans = [span for span in spans if (span.confidence or 0) >= floor or span.links]
            for span in document.spans:
                attribute = self.table.by_name[span.label]
                span.value, span.unit, span.qualifier = self._values.read(
                    attribute, document.text, span.start, span.end
                )
        return documents
