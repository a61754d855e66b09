"""From a batch of documents to their spans, subjects and values."""

from wuku.extraction.folder import ModelFolder
from wuku.linking.subjects import SubjectFinder
from wuku.linking.titles import TitleReader
from wuku.records import Document
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader


class DocumentReader:
    def __init__(self, folder: ModelFolder, device: str | None, threads: int | None, read_all: bool) -> None:
        self.table = folder.table
        self.labels: list[str] = folder.manifest["labels"]
        self.finds_facts: bool = folder.manifest["finds_facts"]
        self.min_confidence: float = folder.manifest.get("min_confidence", 0.0)
        self._finder = folder.span_finder(device, threads)
        self._screens = bool(self._finder.screen) and not read_all
        self.uses_torch = type(self._finder.backend).__name__ == "TorchBackend"  # to import the class loads torch
        self._values, self._titles = ValueReader(self.table), TitleReader(self.table)
        by_rules = self.finds_facts and not self._finder.owners
        self._subjects = SubjectFinder(self.table, self._values) if by_rules else None

    def read(self, documents: list[Document], min_confidence: float | None = None) -> list[Document]:
        floor = self.min_confidence if min_confidence is None else min_confidence
        texts = [document.text for document in documents]
        forms = [normalise(text) for text in texts]
        # In an article on one thing, a sentence with no name may hold a fact, and few hold none.
        screened = [self._screens and not self._titles.is_name(document.title) for document in documents]
        found = self._finder.find(texts, forms, screened)
        for document, normalised, (spans, vectors) in zip(documents, forms, found, strict=True):
            if owners := self._finder.owners:
                names = (span.text for span in spans if span.label in owners.roles.names)
                title = document.title if self._titles.is_name(document.title, normalised, names) else None
                owners.assign(title, normalised, spans, vectors)
            elif self._subjects:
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
