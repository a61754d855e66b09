"""The texts that a caller in Python gives, as documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from wuku.errors import WukuError
from wuku.io.fields import Columns, as_keywords, with_usual_names
from wuku.io.frames import as_frame, as_record, frame_records
from wuku.io.jsonl import to_document
from wuku.io.limits import check_size
from wuku.records import Document, Entry

Text = str | Mapping[str, Any] | Document | Entry | None
Texts = Text | Iterable[Text]


def as_documents(texts: Texts, columns: Columns) -> Iterator[Document]:
    """New documents, without spans."""
    items: Iterable[tuple[str | int, Text]]
    if (frame := as_frame(texts, columns)) is not None:
        items = frame_records(frame, columns)
    else:
        several = texts if isinstance(texts, Iterable) and not isinstance(texts, str | bytes | Mapping) else [texts]
        items = ((str(number), text) for number, text in enumerate(several, 1))  # type: ignore[misc]
    for label, text in items:
        try:
            check_size(document := _document(text, label, columns))
        except ValueError as error:
            raise WukuError(f"text {label}: {as_keywords(error)}") from error
        yield document


def _document(text: Text, label: str | int, columns: Columns) -> Document:
    if isinstance(text, str):
        return Document(label, None, text)
    if isinstance(text, Document):
        return replace(text, spans=[], doubts=[], triples=[], facts=[], extra=dict(text.extra))
    if isinstance(text, Entry):
        return to_document(text.to_json(), label)
    if isinstance(text, PathLike):
        raise ValueError("is a path; give wuku.read(path) for the documents in a file")
    if (cells := as_record(text)) is not None:
        return to_document({"id": label} | with_usual_names(cells, columns), label)
    return _document({"text": text}, label, Columns())
