"""Label Studio's tasks, as JSON or JSON-MIN. Its offsets count code points; early versions counted UTF-16 units."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from typing import Any

import orjson

from wuku.corpora.json_records import Record, document_of, read_records, record_of
from wuku.corpora.offsets import Mark, code_points, locate, utf16_units
from wuku.corpora.reading import Place, Reading
from wuku.io.files import write_file
from wuku.records import Document

_ID = "document_id"  # JSON-MIN writes the task's number over a field named id
_NOT_TEXT = (_ID, "id", "title", "annotator", "created_at", "updated_at")


def label_studio_config(labels: Iterable[str]) -> str:
    """The labelling interface that fits the tasks written here."""
    choices = "".join(f'    <Label value="{escape(label)}"/>\n' for label in labels)
    return (
        f'<View>\n  <Labels name="label" toName="text">\n{choices}  </Labels>\n'
        '  <Text name="text" value="$text"/>\n</View>\n'
    )


def read_label_studio(path: Path, reading: Reading) -> None:
    rows: dict[str, tuple[Document, Place]] = {}
    for place, task in read_records(path):
        if isinstance(task.get("data"), dict):
            if (results := _chosen_results(place, task, reading)) is not None:
                values = [result.get("value") for result in results]
                reading.add(_document(place, {"id": task.get("id")} | task["data"], values), place)
            continue
        # JSON-MIN has a row for each annotation of a task.
        document = _document(place, task, [item for field in task.values() for item in _objects(field)])
        key = repr((task.get("id", place), document.text))
        reading.note("other annotations of a task passed over", place, key in rows)
        rows[key] = document, place
    for document, place in rows.values():
        reading.add(document, place)


def _objects(field: Any) -> list[Record]:
    return [item for item in field if isinstance(item, dict)] if isinstance(field, list) else []


def _chosen_results(place: Place, task: Record, reading: Reading) -> list[Record] | None:
    """Those of the ground truth, else of the latest annotation, else of the last prediction."""
    annotations = _objects(task.get("annotations") or task.get("completions"))
    if done := [annotation for annotation in annotations if not annotation.get("was_cancelled")]:
        reading.note("other annotations of a task passed over", place, len(done) - 1)
        done.sort(key=lambda annotation: (bool(annotation.get("ground_truth")), str(annotation.get("updated_at"))))
        return _objects(done[-1].get("result"))
    if predictions := _objects(task.get("predictions")):
        reading.note("tasks that no person labelled, read from their prediction", place)
        return _objects(predictions[-1].get("result"))
    reading.note("tasks without labels left out", place)
    return None


def _document(place: Place, data: Record, values: list[Any]) -> Document:
    texts = [field for name, field in data.items() if isinstance(field, str) and name not in _NOT_TEXT]
    if "text" not in data and not texts:
        raise place.error(f"has no text; its fields are {list(data)}")
    record = {"text": data["text"] if "text" in data else max(texts, key=len), "title": data.get("title")}
    if (name := data.get(_ID, data.get("id"))) is not None:
        record["id"] = name
    document = document_of(place, record)
    document.spans = locate(document.text, list(marks_in(place, values)), code_points, utf16_units)
    return document


def marks_in(place: Place, values: list[Any]) -> Iterator[Mark]:
    """The spans among the values of a result. Other values, such as choices, are passed over."""
    for value in values:
        match value:
            case {"start": int(start), "end": int(end), "labels": list(labels)} if all(
                isinstance(label, str) and label for label in labels
            ):
                quoted = value.get("text") if isinstance(value.get("text"), str) else None
                yield from (Mark(place, start, end, label, quoted) for label in labels)
            case {"labels": _}:
                raise place.error(f'a span needs numbers in "start" and "end", and "labels": {value!r:.100}')


def _task(document: Document, field: str) -> Record:
    results = [
        {
            "id": f"span{number}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {"start": span.start, "end": span.end, "text": span.text, "labels": [span.label]},
            **({} if span.confidence is None else {"score": span.confidence}),
        }
        for number, span in enumerate(document.spans, 1)
    ]
    data = record_of(document)
    data[_ID] = data.pop("id")
    return {"data": data, field: [{"result": results} | ({"model_version": "wuku"} if field == "predictions" else {})]}


def write_label_studio(path: Path, documents: Iterable[Document], field: str) -> None:
    """Write the spans as `annotations` or as `predictions`."""
    with write_file(path) as file:
        file.write("[")
        for number, document in enumerate(documents):
            file.write((",\n" if number else "\n") + orjson.dumps(_task(document, field)).decode())
        file.write("\n]\n")
