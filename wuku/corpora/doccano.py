"""doccano's JSON lines: `label` triples, or the `entities` of a project with relations.

doccano stores the browser's offsets, which count UTF-16 units. Scripts that make such files count characters.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wuku.corpora.json_records import Record, document_of, read_records, record_of, write_json_lines
from wuku.corpora.offsets import Mark, code_points, locate, utf16_units
from wuku.corpora.reading import Place, Reading
from wuku.records import Document

SPAN_FIELDS = ("entities", "label", "labels", "annotations")  # the last two in older versions


def read_doccano(path: Path, reading: Reading) -> None:
    for place, record in read_records(path):
        document = document_of(place, {"text": record["data"]} | record if "data" in record else record)
        items = next((record[field] for field in SPAN_FIELDS if field in record), None)
        if not isinstance(items, list):
            raise place.error(f'needs a list of spans in "label" or "entities"; its fields are {list(record)}')
        exported = "Comments" in record or any(isinstance(item, dict) and "id" in item for item in items)
        countings = [utf16_units, code_points] if exported else [code_points, utf16_units]
        document.spans = locate(document.text, [mark_of(place, item) for item in items], *countings)
        if isinstance(record.get("relations"), list):
            reading.note("relations left out", place, len(record["relations"]))
        reading.add(document, place)


def mark_of(place: Place, item: Any) -> Mark:
    match item:
        case (
            [int(start), int(end), str(label)]
            | {"start_offset": int(start), "end_offset": int(end), "label": str(label)}
            | {"start": int(start), "end": int(end), "label": str(label)}
        ) if label:
            return Mark(place, start, end, label)
    raise place.error(f"a span needs a start, an end and a label's name: {item!r:.100}")


def _record(document: Document, entities: bool) -> Record:
    units = utf16_units(document.text)
    triples = [(units[span.start], units[span.end], span.label) for span in document.spans]
    if not entities:
        # "Comments" is what tells the reader that offsets count as doccano's do.
        return record_of(document) | {"label": triples, "Comments": []}
    items = [
        {"id": number, "label": label, "start_offset": start, "end_offset": end}
        for number, (start, end, label) in enumerate(triples)
    ]
    return record_of(document) | {"entities": items, "relations": []}


def write_doccano(path: Path, documents: Iterable[Document], entities: bool) -> None:
    write_json_lines(path, (_record(document, entities) for document in documents))
