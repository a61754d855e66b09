"""Label Studio's tasks, as JSON or JSON-MIN. Its offsets count code points; early versions counted UTF-16 units."""

from collections.abc import Collection, Iterable, Iterator
from html import escape
from pathlib import Path
from typing import Any

import orjson

from wuku.corpora.json_records import NAME_LABELS, Record, document_of, name_labels, objects_in, read_records, record_of
from wuku.corpora.offsets import Mark, code_points, locate, utf16_units
from wuku.corpora.reading import Place, Reading
from wuku.corpora.things import OWN_RELATIONS, TITLE, Arrow, add_with_arrows, arrows_between, has_things, with_arrows
from wuku.io.files import write_file
from wuku.records import Document

_ID = "document_id"  # JSON-MIN writes the task's number over a field named id
_NOT_TEXT = (_ID, "id", "title", "annotator", "created_at", "updated_at")


def label_studio_config(labels: Iterable[str], relations: Iterable[str] | None = None) -> str:
    """The labelling interface that fits the tasks written here. For tasks with things, give the links' `relations`."""
    labels = labels if relations is None else dict.fromkeys([*labels, TITLE])
    lines = ['<Labels name="label" toName="text">', *(f'  <Label value="{escape(x)}"/>' for x in labels), "</Labels>"]
    lines.append('<Text name="text" value="$text"/>')
    if relations is not None:
        choices = (f'  <Relation value="{escape(relation)}"/>' for relation in (*OWN_RELATIONS, *relations))
        lines += ["<Relations>", *choices, "</Relations>"]
    return "<View>\n" + "".join(f"  {line}\n" for line in lines) + "</View>\n"


def read_label_studio(path: Path, reading: Reading) -> None:
    rows: dict[str, tuple[Document, Place, Record]] = {}
    for place, task in read_records(path, reading.encoding):
        if isinstance(task.get("data"), dict):
            if (results := _chosen_results(place, task, reading)) is not None:
                regions = [(x.get("id"), mark) for x in results for mark in marks_in(place, [x.get("value")])]
                document = _document(place, {"id": task.get("id")} | task["data"], [mark for _, mark in regions])
                arrows = _arrows([name for name, _ in regions], results)
                add_with_arrows(reading, document, place, arrows, name_labels(task["data"]))
            continue
        # JSON-MIN has a row for each annotation of a task.
        values = [item for field in task.values() for item in objects_in(field)]
        document = _document(place, task, list(marks_in(place, values)))
        key = repr((task.get("id", place), document.text))
        reading.note("other annotations of a task passed over", place, key in rows)
        rows[key] = document, place, task
    for document, place, task in rows.values():
        add_with_arrows(reading, document, place, None, name_labels(task))


def _arrows(ids: list[object], results: list[Record]) -> list[Arrow]:
    relations = []
    for result in results:
        if result.get("type") == "relation":
            source, target = ("to_id", "from_id") if result.get("direction") == "left" else ("from_id", "to_id")
            labels = result["labels"] if isinstance(result.get("labels"), list) else []
            relations += [(result.get(source), result.get(target), str(label)) for label in labels or [""]]
    return arrows_between(ids, relations)


def _chosen_results(place: Place, task: Record, reading: Reading) -> list[Record] | None:
    """Those of the ground truth, else of the latest annotation, else of the last prediction."""
    annotations = objects_in(task.get("annotations") or task.get("completions"))
    if done := [annotation for annotation in annotations if not annotation.get("was_cancelled")]:
        reading.note("other annotations of a task passed over", place, len(done) - 1)
        done.sort(key=lambda annotation: (bool(annotation.get("ground_truth")), str(annotation.get("updated_at"))))
        return objects_in(done[-1].get("result"))
    if predictions := objects_in(task.get("predictions")):
        reading.note("tasks that no person labelled, read from their prediction", place)
        return objects_in(predictions[-1].get("result"))
    reading.note("tasks without labels left out", place)
    return None


def _document(place: Place, data: Record, marks: list[Mark]) -> Document:
    texts = [field for name, field in data.items() if isinstance(field, str) and name not in _NOT_TEXT]
    if "text" not in data and not texts:
        raise place.error(f"has no text; its fields are {list(data)}")
    text = data["text"] if "text" in data else max(texts, key=len)
    record = {key: item for key, item in data.items() if key != "id" and item is not text} | {"text": text}
    record["title"] = data.get("title")
    if (name := data.get(_ID, data.get("id"))) is not None:
        record["id"] = name
    document = document_of(place, record)
    document.spans = locate(document.text, marks, code_points, utf16_units)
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
            case {"hypertextlabels": _} | {"paragraphlabels": _}:
                raise place.error("has spans in HTML or in paragraphs; only those of a <Text> tag can be read")
            case {"labels": _}:
                raise place.error(f'a span needs numbers in "start" and "end", and "labels": {value!r:.100}')


def _task(document: Document, names: Collection[str], field: str) -> Record:
    shown, arrows = with_arrows(document, names)
    results: list[Record] = [
        {
            "id": f"span{number}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {"start": span.start, "end": span.end, "text": span.text, "labels": [span.label]},
            **({} if span.confidence is None else {"score": span.confidence}),
        }
        for number, span in enumerate(shown.spans, 1)
    ]
    for source, target, relation in arrows:
        ends = {"from_id": results[source]["id"], "to_id": results[target]["id"]}
        results.append(ends | {"type": "relation", "direction": "right", "labels": [relation]})
    data = record_of(shown) | ({NAME_LABELS: sorted(names)} if has_things(document) else {})
    data[_ID] = data.pop("id")
    return {"data": data, field: [{"result": results} | ({"model_version": "wuku"} if field == "predictions" else {})]}


def write_label_studio(path: Path, documents: Iterable[Document], names: Collection[str], field: str) -> None:
    """Write the spans as `annotations` or as `predictions`."""
    with write_file(path) as file:
        file.write("[")
        for number, document in enumerate(documents):
            file.write((",\n" if number else "\n") + orjson.dumps(_task(document, names, field)).decode())
        file.write("\n]\n")
