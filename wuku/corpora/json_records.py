"""JSON corpora, which come as one object a line or as one array."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from wuku.corpora.reading import Place
from wuku.errors import InputError
from wuku.io.files import read_lines, read_text
from wuku.io.jsonl import read_objects, to_document
from wuku.records import Document

Record = dict[str, Any]

NAME_LABELS = "name_labels"  # the tools hand back the fields that they do not know
_TOOL_FIELDS = {
    *(NAME_LABELS, "document_id", "data", "originalText", "label", "labels", "entities", "relations", "annotations"),
    *("Comments", "annotation_approver", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"),
}


def read_records(path: Path, encoding: str | None) -> Iterator[tuple[Place, Record]]:
    first = next((line.strip() for _, line in read_lines(path, encoding) if line.strip()), "")
    if first != "{" and not first.startswith("["):
        yield from ((Place(path, line), record) for line, record in read_objects(path, encoding))
        return
    try:
        whole = orjson.loads(read_text(path, encoding))
    except orjson.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"is not JSON ({error.msg}, column {error.colno})") from error
    for item, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
        if not isinstance(record, dict):
            raise Place(path, None, item).error(f"{record!r:.40} is not a JSON object")
        yield Place(path, None, item), record


def document_of(place: Place, record: Record, labelled: bool = False) -> Document:
    try:
        document = to_document(record, place.line or place.item or 1, labelled)
    except ValueError as error:
        raise place.error(str(error)) from error
    document.extra = document.extra if labelled else _own_fields(document.extra)
    return document


def _own_fields(extra: Record) -> Record:
    """Such as a document's url and date. Lists and objects are likely to be labels, which would go stale."""
    return {key: item for key, item in extra.items() if key not in _TOOL_FIELDS and not isinstance(item, list | dict)}


def record_of(document: Document) -> Record:
    title = {} if document.title is None else {"title": document.title}
    return {"id": document.id, **title, **_own_fields(document.extra), "text": document.text}


def name_labels(record: Record) -> list[str] | None:
    labels = record.get(NAME_LABELS)
    return [label for label in labels if isinstance(label, str)] if isinstance(labels, list) else None


def objects_in(field: Any) -> list[Record]:
    return [item for item in field if isinstance(item, dict)] if isinstance(field, list) else []
