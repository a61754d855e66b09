"""Entries and documents, one JSON object a line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from wuku.errors import InputError
from wuku.io.fields import Columns, joined_text
from wuku.io.files import read_lines, write_file
from wuku.io.limits import check_size
from wuku.records import Document, Entry, Link, Span

_DOCUMENT_FIELDS = {"id", "title", "text", "paragraphs", "headings", "infobox", "spans", "page_starts"}


def read_objects(path: Path, encoding: str | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Stream (line number, object), passing over empty lines."""
    return parse_objects(path, read_lines(path, encoding))


def parse_objects(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            problem = f"is not JSON ({error.msg}, column {error.colno}); each line must hold one whole object"
            raise InputError(path, number, problem) from error
        if not isinstance(record, dict):
            raise InputError(path, number, f"holds {line[:40]!r}, not a JSON object")
        yield number, record


def json_line(item: Any) -> str:
    return orjson.dumps(item, default=str).decode() + "\n"


def to_line(record: Entry | Document) -> str:
    return json_line(record.to_json())


def write_objects(path: Path, objects: Iterable[dict[str, Any]]) -> int:
    """Write the objects, and return how many there were."""
    count = 0
    with write_file(path) as file:
        for item in objects:
            file.write(json_line(item))
            count += 1
    return count


def write_records(path: Path, records: Iterable[Entry | Document]) -> int:
    return write_objects(path, (record.to_json() for record in records))


def read_entries(path: Path, encoding: str | None = None) -> Iterator[Entry]:
    for number, record in read_objects(path, encoding):
        try:
            check_size(entry := to_entry(record, number))
            yield entry
        except ValueError as error:
            raise InputError(path, number, str(error)) from error


def read_documents(path: Path, labelled: bool = False, encoding: str | None = None) -> Iterator[Document]:
    """Read documents or entries. With `labelled`, each must have `spans`; without, spans are left out."""
    for number, record in read_objects(path, encoding):
        try:
            document = to_document(record, number, labelled)
        except ValueError as error:
            raise InputError(path, number, str(error)) from error
        yield document


def to_document(record: dict[str, Any], default_id: int | str, labelled: bool = False) -> Document:
    """Make a document of a record that has `text` or `paragraphs`, and with `labelled`, `spans`."""
    text = record["text"] if "text" in record else "\n".join(_paragraphs(record))
    if not isinstance(text, str):
        raise ValueError(f'"text" must be a string, not {text!r:.40}')
    title, pages = record.get("title"), record.get("page_starts", [])
    if not isinstance(title, str | None):
        raise ValueError(f'"title" must be a string, not {title!r:.40}')
    if not isinstance(pages, list) or not all(isinstance(start, int) for start in pages):
        raise ValueError(f'"page_starts" must be a list of offsets, not {pages!r:.40}')
    extra = {key: item for key, item in record.items() if key not in _DOCUMENT_FIELDS}
    document = Document(record.get("id", str(default_id)), title, text, extra=extra, page_starts=pages)
    document.may_be_wrapped = not record.get("paragraphs")
    if labelled:
        document.spans = _spans(record, document)
    return document


def _paragraphs(record: dict[str, Any]) -> list[str]:
    if "paragraphs" not in record:
        raise ValueError(f'has neither "paragraphs" nor "text"; its fields are {list(record)}')
    paragraphs = record["paragraphs"]
    if not isinstance(paragraphs, list) or not all(isinstance(paragraph, str) for paragraph in paragraphs):
        raise ValueError(f'"paragraphs" must be a list of strings, not {paragraphs!r:.40}')
    return paragraphs


def to_entry(record: dict[str, Any], number: int) -> Entry:
    if not (record.get("paragraphs") or record.get("text")) and (names := Columns().holding_text(record)):
        record = {key: item for key, item in record.items() if key not in names} | {
            "paragraphs": joined_text(record, names).splitlines()
        }
    document = to_document(record, number)
    if not document.title or not document.title.strip():
        raise ValueError(f'an entry needs a "title"; the fields here are {list(record)}')
    infobox = record.get("infobox") or []
    pairs = list(infobox.items()) if isinstance(infobox, dict) else infobox
    if not isinstance(pairs, list) or not all(_is_pair(pair) for pair in pairs):
        raise ValueError(f'"infobox" must be a list of [key, value] strings, not {infobox!r:.60}')
    extra = {key: item for key, item in record.items() if key not in ("id", "title", "infobox", "paragraphs", "text")}
    paragraphs = document.text.split("\n") if "text" in record else record["paragraphs"]
    return Entry(str(document.id), document.title, [(key, str(value)) for key, value in pairs], paragraphs, extra)


def _is_pair(pair: Any) -> bool:
    match pair:
        case [str(), str() | int() | float()]:
            return True
    return False


def _spans(record: dict[str, Any], document: Document) -> list[Span]:
    if not isinstance(record.get("spans"), list):
        raise ValueError('labelled data needs a list of "spans"')
    spans = []
    for item in record["spans"]:
        match item:
            case {"start": int(start), "end": int(end), "label": str(label)} if 0 <= start < end <= len(document.text):
                text = document.text[start:end]
            case _:
                raise ValueError(f'a span needs a "label", and a "start" and "end" inside the text: {item!r:.100}')
        if item.get("text", text) != text:
            raise ValueError(f"the span {item['text']!r} is not at {start}:{end}, where the text has {text!r}")
        subject = document.title if item.get("about") == "title" else item.get("subject")
        details = (item.get(field) for field in ("confidence", "value", "unit", "evidence"))
        thing, links = item.get("thing"), item.get("links") or []
        if not isinstance(thing, int | None) or not isinstance(links, list):
            raise ValueError(f'the "thing" of a span must be a number, and its "links" a list: {item!r:.100}')
        span = Span(start, end, text, label, subject, *details)
        span.thing, span.links, span.qualifier = thing, list(map(_link, links)), item.get("qualifier")
        spans.append(span)
    return sorted(spans, key=lambda span: span.start)


def _link(item: Any) -> Link:
    match item:
        case [str(relation), int(thing)]:
            return Link(relation, thing)
        case {"relation": str(relation), "thing": int(thing)}:
            return Link(relation, thing, item.get("subject"), item.get("confidence"))
    raise ValueError(f'a link needs a relation and the number of a thing, as in ["relation", 1]: {item!r:.100}')
