"""doccano's JSON lines: `label` triples, or the `entities` of a project with relations.

doccano stores the browser's offsets, which count UTF-16 units. Scripts that make such files count characters.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from wuku.corpora.json_records import (
    NAME_LABELS,
    Record,
    document_of,
    name_labels,
    objects_in,
    read_records,
    record_of,
)
from wuku.corpora.offsets import Mark, code_points, locate, utf16_units
from wuku.corpora.reading import Place, Reading
from wuku.corpora.things import add_with_arrows, arrows_between, has_things, with_arrows
from wuku.io.jsonl import write_objects
from wuku.records import Document

SPAN_FIELDS = ("entities", "label", "labels", "annotations")  # the last two in older versions
_EXPORT_FIELDS = {"Comments", "data", "annotation_approver"}  # each version's export has one; scripts write none


def read_doccano(path: Path, reading: Reading) -> None:
    for place, record in read_records(path, reading.encoding):
        document = document_of(place, {"text": record["data"]} | record if "data" in record else record)
        items = next((record[field] for field in SPAN_FIELDS if field in record), None)
        if not isinstance(items, list):
            raise place.error(f'needs a list of spans in "label" or "entities"; its fields are {list(record)}')
        exported = record.keys() & _EXPORT_FIELDS or any(isinstance(item, dict) and "id" in item for item in items)
        countings = [utf16_units, code_points] if exported else [code_points, utf16_units]
        document.spans = locate(document.text, [mark_of(place, item) for item in items], *countings)
        arrows = None
        if "relations" in record:
            ends = ((r.get("from_id"), r.get("to_id"), str(r.get("type", ""))) for r in objects_in(record["relations"]))
            arrows = arrows_between([item.get("id") if isinstance(item, dict) else "" for item in items], ends)
        add_with_arrows(reading, document, place, arrows, name_labels(record))


def mark_of(place: Place, item: Any) -> Mark:
    match item:
        case (
            [int(start), int(end), str(label)]
            | {"start_offset": int(start), "end_offset": int(end), "label": str(label)}
            | {"start": int(start), "end": int(end), "label": str(label)}
        ) if label:
            return Mark(place, start, end, label)
    raise place.error(f"a span needs a start, an end and a label's name: {item!r:.100}")


def _triples(document: Document) -> list[tuple[int, int, str]]:
    units = utf16_units(document.text)
    return [(units[span.start], units[span.end], span.label) for span in document.spans]


def _with_relations(document: Document, names: Collection[str], fresh: Iterator[int]) -> Record:
    """Ids are `fresh` throughout the file: some versions look a relation's ends up among the spans of all texts."""
    shown, arrows = with_arrows(document, names)
    entities = [
        {"id": next(fresh), "label": label, "start_offset": start, "end_offset": end}
        for start, end, label in _triples(shown)
    ]
    relations = [
        {"id": next(fresh), "from_id": entities[source]["id"], "to_id": entities[target]["id"], "type": relation}
        for source, target, relation in arrows
    ]
    recorded = {NAME_LABELS: sorted(names)} if has_things(document) else {}
    return record_of(shown) | recorded | {"entities": entities, "relations": relations}


def write_doccano(path: Path, documents: Iterable[Document], names: Collection[str], entities: bool) -> None:
    """Triples have no room for things, so documents that have any are written with `entities` too."""
    documents, fresh = list(documents), count()
    if entities or any(map(has_things, documents)):
        write_objects(path, (_with_relations(document, names, fresh) for document in documents))
    else:  # "Comments" is what tells the reader that offsets count as doccano's do
        write_objects(path, (record_of(item) | {"label": _triples(item), "Comments": []} for item in documents))
