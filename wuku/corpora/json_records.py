"""JSON corpora, which come as one object a line or as one array."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from wuku.corpora.reading import Place
from wuku.errors import InputError
from wuku.io.files import read_lines, read_text, write_file
from wuku.io.jsonl import read_objects, to_document
from wuku.records import Document

Record = dict[str, Any]


def read_records(path: Path) -> Iterator[tuple[Place, Record]]:
    first = next((line.strip() for _, line in read_lines(path) if line.strip()), "")
    if first != "{" and not first.startswith("["):
        yield from ((Place(path, line), record) for line, record in read_objects(path))
        return
    try:
        whole = orjson.loads(read_text(path))
    except orjson.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"is not JSON ({error.msg}, column {error.colno})") from error
    for item, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
        if not isinstance(record, dict):
            raise Place(path, None, item).error(f"{record!r:.40} is not a JSON object")
        yield Place(path, None, item), record


def document_of(place: Place, record: Record, labelled: bool = False) -> Document:
    try:
        return to_document(record, place.line or place.item or 1, labelled)
    except ValueError as error:
        raise place.error(str(error)) from error


def record_of(document: Document) -> Record:
    return {"id": document.id, **({} if document.title is None else {"title": document.title}), "text": document.text}


def write_json_lines(path: Path, records: Iterable[Record]) -> None:
    with write_file(path) as file:
        file.writelines(orjson.dumps(record).decode() + "\n" for record in records)
