"""The extractor that `wuku.load` returns."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wuku.errors import WukuError
from wuku.extraction.batches import Batch, in_batches
from wuku.extraction.folder import ModelFolder
from wuku.extraction.reader import DocumentReader
from wuku.extraction.rows import RowReader
from wuku.extraction.sections import SectionReader
from wuku.io.fields import Columns
from wuku.io.frames import as_frame, other_columns
from wuku.io.layout import Reflowed
from wuku.io.texts import Texts, as_documents
from wuku.outputs.facts import facts_of
from wuku.outputs.frames import facts_frame
from wuku.records import Document, Fact, Triple
from wuku.values.types import attributes_where

if TYPE_CHECKING:
    import pandas


class Extractor:
    def __init__(
        self, path: Path, device: str | None = None, threads: int | None = None, read_all: bool = False
    ) -> None:
        folder = ModelFolder(path)
        self._reader = DocumentReader(folder, device, threads, read_all)
        self.path, self.read_all = folder.path, read_all
        self._opened_with = folder.path.absolute(), device, threads, read_all
        self.table = self._reader.table
        self.labels = self._reader.labels
        self.finds_facts = self._reader.finds_facts  # or else only entities
        self.uses_torch = self._reader.uses_torch
        self.min_confidence = self._reader.min_confidence  # the floor where none is given
        self._rows = RowReader(self.table, self.labels)
        names = [row.name for row in attributes_where(self.table, lambda kind: kind.is_subject)]
        self._sections = SectionReader(self._reader.read, names)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Another process opens the model's folder for itself."""
        return Extractor, self._opened_with

    def extract(self, texts: Texts, min_confidence: float | None = None, **columns: str | None) -> list[Document]:
        """A document with spans and facts for each text: a string, a dict, or a row of a DataFrame or Series.

        Spans below `min_confidence` are left out, with their facts. `column`, `id_column` and `title_column` name the
        keys or columns to read, where these do not have their usual names.
        """
        return list(self.stream(texts, min_confidence, **columns))

    def stream(self, texts: Texts, min_confidence: float | None = None, **columns: str | None) -> Iterator[Document]:
        """As `extract`, for more texts than memory holds."""
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise WukuError(f"min_confidence must lie between 0 and 1, not {min_confidence}")
        for batch in in_batches(as_documents(texts, Columns.named(**columns))):
            for document in self.read(batch, min_confidence):
                document.facts = self.facts(document)
                document.triples = [Triple(fact.subject, *fact[1:3]) for fact in document.facts if fact.subject]
                yield document

    def extract_frame(
        self, texts: Texts, min_confidence: float | None = None, **columns: str | None
    ) -> "pandas.DataFrame":
        """A row for each fact. The facts of a DataFrame or Series keep their row's index and its other columns."""
        found = [document.facts for document in self.stream(texts, min_confidence, **columns)]
        names = Columns.named(**columns)
        if (source := as_frame(texts, names)) is not None:
            source = other_columns(source, names).iloc[[row for row, facts in enumerate(found) for _ in facts]]
        return facts_frame((fact for facts in found for fact in facts), source)

    def read(self, batch: Batch, min_confidence: float | None = None) -> Batch:
        """Give documents their spans. The model reads them reflowed, and the offsets point into the source."""
        views = [Reflowed(document.text, document.may_be_wrapped) for document in batch]
        reflowed = [replace(document, text=view.text) for document, view in zip(batch, views, strict=True)]
        for document, view, done in zip(batch, views, self._reader.read(reflowed, min_confidence), strict=True):
            if self.finds_facts:
                rows = self._rows.find(done.text)
                self._sections.reread(done, rows, min_confidence)
                self._rows.relabel(done, rows)
            document.spans = view.in_source(done.spans)
        return batch

    def facts(self, document: Document) -> list[Fact]:
        """An extracted document's triples with their evidence; or its entities, if the model finds no facts."""
        return facts_of(document, self.table, self.finds_facts)
