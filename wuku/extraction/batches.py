"""The batches in which documents are read, shared out, and saved."""

from collections.abc import Callable, Iterable, Iterator

from wuku.records import Document

Batch = list[Document]
BatchReader = Callable[[Iterable[Batch]], Iterator[Batch]]  # gives each batch back with spans, in order

_BATCH_CHARACTERS = 30_000
_BATCH_DOCUMENTS = 1000


def in_batches(documents: Iterable[Document]) -> Iterator[Batch]:
    batch: Batch = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if characters >= _BATCH_CHARACTERS or len(batch) >= _BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
