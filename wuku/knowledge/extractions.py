"""What a model reads in entries: from the model itself, or from what `wuku extract` wrote of them."""

from collections.abc import Sequence
from pathlib import Path

import wuku
from wuku.errors import InputError
from wuku.io.jsonl import read_objects
from wuku.knowledge.sources import check_labels, checked_document
from wuku.records import Document, Entry
from wuku.table import Table


def extractions(
    source: Path,
    entries: Sequence[Entry] | Sequence[Document],
    table: Table,
    device: str | None = None,
    min_confidence: float | None = None,
) -> list[Document]:
    """A document with spans for each entry. `min_confidence` takes the place of a model's own floor."""
    if source.is_file():
        return _stored(source, entries, table)
    from tqdm import tqdm

    model = wuku.load(source, device)
    try:
        check_labels(model.labels, table)
    except ValueError as error:
        raise InputError(source, None, str(error)) from error
    documents = model.stream(entries, min_confidence)
    return list(tqdm(documents, "extracting", len(entries), unit=" entries", delay=2, disable=None))


def _stored(path: Path, entries: Sequence[Entry] | Sequence[Document], table: Table) -> list[Document]:
    stored = {}
    for line, record in read_objects(path):
        try:
            document = checked_document(record, line, table)
        except ValueError as error:
            raise InputError(path, line, str(error)) from error
        stored[document.title, document.text] = document.spans
    for entry in entries:
        if entry.text and (entry.title, entry.text) not in stored:
            raise InputError(path, None, f"lacks the present text of entry {entry.id!r}; run `wuku extract` again")
    return [Document(entry.id, entry.title, entry.text, stored.get((entry.title, entry.text), [])) for entry in entries]
