"""Reading back what `wuku extract` wrote."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import wuku
from wuku.errors import InputError
from wuku.io.jsonl import read_entries, read_objects, to_document
from wuku.io.sheets import read_rows
from wuku.outputs.facts import facts_of
from wuku.records import Document, Entry, Fact
from wuku.table import Table
from wuku.text.normalising import normalise

_FACT_FIELDS = ("subject", "attribute", "text")
_NUMBER = re.compile(r"[0-9]{1,15}(?:\.[0-9]*)?(?:[eE]-[0-9]+)?")
_SHEETS = (".csv", ".tsv", ".xlsx")


def _check_labels(labels: Iterable[str], table: Table) -> None:
    for label in labels:
        if label not in table.by_name:
            raise ValueError(f"the attribute {label!r:.40} is not in the table; name the model's table with --table")


def _document(record: dict[str, Any], line: int, table: Table) -> Document:
    document = to_document(record, line, labelled=True)
    _check_labels((span.label for span in document.spans), table)
    for span in document.spans:
        span.confidence = _number(span.confidence, "confidence")
        if span.text.isspace():
            raise ValueError(f"the span at {span.start}:{span.end} holds only white space")
        if not isinstance(span.subject, str | None):
            raise ValueError(f'"subject" must be a string or null, not {span.subject!r:.40}')
    return document


def _number(cell: Any, name: str) -> float | None:
    if cell in (None, ""):
        return None
    written = normalise(str(cell)).strip()
    # A confidence has a decimal comma, if any; an offset a thousands one.
    written = written.replace(",", "." if name == "confidence" else "")
    if not _NUMBER.fullmatch(written):
        raise ValueError(f'"{name}" must be a number, not {cell!r:.40}')
    return float(written)


def _fact(row: dict[str, Any], line: int, table: Table) -> Fact:
    row = {name.replace(" ", "_"): cell for name, cell in row.items()}
    subject, attribute, text, sentence = (row.get(name) or "" for name in (*_FACT_FIELDS, "sentence"))
    if not (attribute and text and all(isinstance(cell, str) for cell in (subject, attribute, text, sentence))):
        raise ValueError('is neither a fact, with a "subject", "attribute" and "text", nor a document with "spans"')
    _check_labels([attribute], table)
    numbers = (_number(row.get(name), name) for name in ("start", "end", "sentence_start"))
    start, end, sentence_start = (None if number is None else round(number) for number in numbers)
    place = row.get("document", str(line)), sentence or None, start, end, sentence_start
    return Fact(subject or None, attribute, text, None, None, _number(row.get("confidence"), "confidence"), *place)


def _parquet_rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        with path.open("rb") as file:
            yield from enumerate((row for batch in ParquetFile(file).iter_batches() for row in batch.to_pylist()), 1)
    except ArrowException as error:
        raise InputError(path, None, "is not a whole Parquet file") from error


def read_facts(path: Path, table: Table) -> Iterator[Fact]:
    """The facts in a file of documents with spans, or of fact rows. Those without a subject are left out."""
    is_sheet = path.suffix.lower() in _SHEETS
    read_records = _parquet_rows if path.suffix.lower() == ".parquet" else read_objects
    for line, record in read_rows(path, _FACT_FIELDS) if is_sheet else read_records(path):
        try:
            is_document = "spans" in record and not is_sheet
            facts = facts_of(_document(record, line, table), table) if is_document else [_fact(record, line, table)]
        except ValueError as error:
            raise InputError(path, line, str(error)) from error
        yield from (fact for fact in facts if fact.subject and table.by_name[fact.attribute].type != "name")


def read_all_entries(path: Path) -> list[Entry]:
    if entries := list(read_entries(path)):
        return entries
    raise InputError(path, None, "has no entries")


def extractions(source: Path, entries: Sequence[Entry], table: Table, device: str | None = None) -> list[Document]:
    """A document with spans for each entry: from a model folder, or from a file that `wuku extract` wrote of them."""
    if source.is_file():
        return _stored(source, entries, table)
    from tqdm import tqdm

    model = wuku.load(source, device)
    try:
        _check_labels(model.labels, table)
    except ValueError as error:
        raise InputError(source, None, str(error)) from error
    return list(tqdm(model.stream(entries), "extracting", len(entries), unit=" entries", delay=2, disable=None))


def _stored(path: Path, entries: Sequence[Entry], table: Table) -> list[Document]:
    stored = {}
    for line, record in read_objects(path):
        try:
            document = _document(record, line, table)
        except ValueError as error:
            raise InputError(path, line, str(error)) from error
        stored[document.title, document.text] = document.spans
    for entry in entries:
        if entry.text and (entry.title, entry.text) not in stored:
            raise InputError(path, None, f"lacks the present text of entry {entry.id!r}; run `wuku extract` again")
    return [Document(entry.id, entry.title, entry.text, stored.get((entry.title, entry.text), [])) for entry in entries]
