"""CLUENER's JSON lines: label → text → [start, last], where the last character is included."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from wuku.corpora.json_records import Record, document_of, read_records, record_of
from wuku.corpora.offsets import Mark, code_points, locate
from wuku.corpora.reading import Place, Reading
from wuku.io.jsonl import write_objects
from wuku.records import Document


def read_cluener(path: Path, reading: Reading) -> None:
    for place, record in read_records(path, reading.encoding):
        document = document_of(place, record)
        document.spans = locate(document.text, list(_marks(place, record.get("label"))), code_points)
        reading.add(document, place)


def _marks(place: Place, labels: Any) -> Iterator[Mark]:
    try:
        for label, mentions in labels.items():
            for quoted, ranges in mentions.items():
                for start, last in ranges:
                    if not (label and isinstance(start, int) and isinstance(last, int)):
                        raise TypeError
                    yield Mark(place, start, last + 1, label, quoted)
    except (AttributeError, TypeError, ValueError) as error:
        raise place.error(f'"label" must be like {{"name": {{"text": [[0, 3]]}}}}, not {labels!r:.60}') from error


def _record(document: Document) -> Record:
    labels: dict[str, dict[str, list[tuple[int, int]]]] = {}
    for span in document.spans:
        labels.setdefault(span.label, {}).setdefault(span.text, []).append((span.start, span.end - 1))
    return record_of(document) | {"label": labels}


def write_cluener(path: Path, documents: Iterable[Document]) -> None:
    write_objects(path, map(_record, documents))
