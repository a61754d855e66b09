"""Reading what `wuku merge` takes: entries, what `wuku extract` wrote, and other stores."""

import re
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from wuku.errors import InputError, warn
from wuku.io.jsonl import read_objects, to_document, to_entry
from wuku.io.limits import check_size
from wuku.io.sheets import SHEET_SUFFIXES, read_rows
from wuku.knowledge.database import id_of, is_store, reading
from wuku.outputs.facts import facts_of
from wuku.records import Document, Fact
from wuku.table import Table
from wuku.text.arguments import argument_text
from wuku.text.normalising import normalise
from wuku.values.types import type_of

Record = dict[str, Any]

_FACT_FIELDS = ("subject", "attribute", "text")
_ROW_FIELDS = (*_FACT_FIELDS, "value", "confidence", "sentence", "start", "end", "sentence_start", "qualifier", "page")
_NUMBER = re.compile(r"[0-9]{1,15}(?:\.[0-9]*)?(?:[eE]-[0-9]+)?")
_OPENING = 100  # characters of a sentence; a very long one is cut after each value
_DAY = re.compile(r"([0-9]{4})(?:[-/.年] ?([0-9]{1,2})[-/.月] ?([0-9]{1,2})|([0-9]{2})([0-9]{2}))(?![0-9])")


class Source(NamedTuple):
    """One document as it came in: `id`, `title`, `url` and `date`, with an `infobox`, `spans` or `facts`."""

    document: int  # an entry and its extraction share it; different texts with one id do not
    file: str
    record: Record

    def packed(self) -> tuple[int, int, str, bytes]:
        """A row of the table `sources`."""
        return id_of(self.document, self.record), self.document, self.file, zlib.compress(orjson.dumps(self.record), 1)

    def facts(self, table: Table) -> list[Fact]:
        """Those that have a subject, and are not just its name."""
        if "spans" in self.record:
            document = to_document(self.record, 0, labelled=True)
            check_labels(_labels(document), table)
            facts = facts_of(document, table)
        else:
            facts = [Fact(**row) for row in self.record.get("facts", ())]
            check_labels((fact.attribute for fact in facts), table)
        named = (fact for fact in facts if fact.subject and fact.subject.strip())
        return [fact for fact in named if not type_of(table.by_name[fact.attribute]).is_subject]


def stored_sources(database: sqlite3.Connection, document: int | None = None) -> Iterator[Source]:
    where, values = ("", []) if document is None else ("WHERE document = ?", [document])
    for owner, file, record in database.execute(f"SELECT document, file, record FROM sources {where}", values):
        yield Source(owner, file, orjson.loads(zlib.decompress(record)))


def day_of(written: str) -> str | None:
    """2021-04-06 for 2021/4/6, 2021年4月6日 or 2021-04-06T08:00."""
    if match := _DAY.search(normalise(written)):
        with suppress(ValueError):
            return date(*map(int, filter(None, match.groups()))).isoformat()
    return None


def check_labels(labels: Iterable[str], table: Table) -> None:
    for label in labels:
        if label not in table.by_name:
            raise ValueError(f"the attribute {label!r:.40} is not in the table; name the model's table with --table")


def _labels(document: Document) -> Iterator[str]:
    for span in document.spans:
        yield from (span.label, *(link.relation for link in span.links))


def checked_document(record: Record, line: int, table: Table) -> Document:
    document = to_document(record, line, labelled=True)
    check_labels(_labels(document), table)
    for span in document.spans:
        span.confidence = _number(span.confidence, "confidence")
        span.links = [link._replace(confidence=_number(link.confidence, "confidence")) for link in span.links]
        if span.text.isspace():
            raise ValueError(f"the span at {span.start}:{span.end} holds only white space")
        for name in (span.subject, span.qualifier, *(link.subject for link in span.links)):
            if not isinstance(name, str | None):
                raise ValueError(f'"subject" must be a string or null, and so must "qualifier", not {name!r:.40}')
    return document


def _name_things(document: Document, table: Table) -> None:
    """Labelled documents only number their things. Each takes its longest name, and 0 the title."""
    names = [span for span in document.spans if type_of(table.by_name[span.label]).is_subject]
    longest = {span.thing: span.text for span in sorted(names, key=lambda span: len(span.text))}
    longest |= {0: document.title} if document.title else {}
    for span in document.spans:
        if span.subject is None and span.thing is not None and span.confidence is None:
            span.subject = longest.get(span.thing)
            span.links = [link._replace(subject=link.subject or longest.get(link.thing)) for link in span.links]


def _number(cell: Any, name: str) -> float | None:
    if cell in (None, ""):
        return None
    written = normalise(str(cell)).strip()
    # A confidence has a decimal comma, if any; an offset a thousands one.
    written = written.replace(",", "." if name == "confidence" else "")
    if not _NUMBER.fullmatch(written):
        raise ValueError(f'"{name}" must be a number, not {cell!r:.40}')
    if name == "confidence" and float(written) > 1:
        raise ValueError(f'"confidence" must be a number from 0 to 1, not {cell!r:.40}')
    return float(written)


def _fact_row(row: Record, table: Table) -> Record:
    subject, attribute, text, sentence, qualifier = cells = [
        row.get(name) or "" for name in (*_FACT_FIELDS, "sentence", "qualifier")
    ]
    if not (all(isinstance(cell, str) for cell in cells) and attribute and text.strip()):
        raise ValueError(
            'is neither a fact, with a "subject", "attribute" and "text", nor a document with "spans" or an "infobox"'
        )
    check_labels([attribute], table)
    numbers = (_number(row.get(name), name) for name in ("start", "end", "sentence_start", "page"))
    *place, page = (None if number is None else round(number) for number in numbers)
    name = row.get("value") if type_of(table.by_name[attribute]).is_relation else None
    statement = subject or None, attribute, text, name or None, _number(row.get("confidence"), "confidence")
    return dict(zip(_ROW_FIELDS, (*statement, sentence or None, *place, qualifier or None, page), strict=True))


def _parquet_rows(path: Path) -> Iterator[tuple[int, Record]]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        with path.open("rb") as file:
            yield from enumerate((row for batch in ParquetFile(file).iter_batches() for row in batch.to_pylist()), 1)
    except ArrowException as error:
        raise InputError(path, None, "is not a whole Parquet file") from error


def _heading(record: Record, name: Any) -> Record:
    title, url, written = (str(record.get(field) or "").strip() or None for field in ("title", "url", "date"))
    is_plain = isinstance(name, str) or isinstance(name, int) and abs(name) < 2**63
    return {
        "id": name if is_plain else str(name),
        "title": title,
        "url": url,
        "date": written and (day_of(written) or written),
    }


class _RowDocuments:
    """Fact rows, gathered by document. Rows with one id are of different documents if their sentences cannot agree."""

    def __init__(self) -> None:
        self._documents: dict[bytes, list[tuple[dict[int, str], list[bytes]]]] = defaultdict(list)

    def add(self, heading: Record, row: Record) -> None:
        start, sentence = row["sentence_start"], row["sentence"]
        namesakes = self._documents[orjson.dumps(heading)]
        opening = sentence[:_OPENING] if start is not None and sentence else ""
        fitting = [item for item in namesakes if not opening or item[0].get(start, opening) == opening]
        if not fitting:
            namesakes.append(({}, []))
        sentences, rows = (fitting or namesakes)[-1]
        if opening:
            sentences[start] = opening
        rows.append(orjson.dumps(row))

    def sources(self, file: str) -> Iterator[Source]:
        for heading, namesakes in self._documents.items():
            for _, rows in namesakes:
                record = orjson.loads(heading) | {"facts": list(map(orjson.loads, sorted(set(rows))))}
                yield Source(id_of(str(record["id"]), record["title"], record["facts"]), file, record)


def read_sources(
    path: Path, table: Table, least_confidence: float = 0, encoding: str | None = None
) -> Iterator[Source]:
    """The documents of a file that have an infobox or a fact. Facts below `least_confidence` are left out."""
    found = empty = 0
    for source in _stored(path) if is_store(path) else _read(path, table, encoding):
        record = source.record
        stated = record.get("spans") or record.get("facts") or []
        if not (record.get("infobox") or any(item["subject"] for item in stated)):
            empty += 1
            continue
        found += 1
        yield source._replace(record=_without_unsure(record, least_confidence)) if least_confidence else source
    if not found:
        raise InputError(path, None, "has no facts with a subject, and no infobox; `wuku extract` writes facts")
    if empty:
        warn(path, f"{empty:,} of its {found + empty:,} documents have neither a fact nor an infobox")


def _without_unsure(record: Record, least: float) -> Record:
    def sure(items: Iterable[Record]) -> list[Record]:
        return [item for item in items if item.get("confidence") is None or item["confidence"] >= least]

    if "spans" in record:
        return record | {"spans": [span | {"links": sure(span.get("links", ()))} for span in sure(record["spans"])]}
    return record | {"facts": sure(record["facts"])} if "facts" in record else record


def _stored(path: Path) -> Iterator[Source]:
    with reading(path) as database:
        yield from stored_sources(database)


def _read(path: Path, table: Table, encoding: str | None) -> Iterator[Source]:
    file, suffix = argument_text(str(path), "replace"), path.suffix.lower()
    records: Iterable[tuple[int, Record]]
    if is_sheet := suffix in SHEET_SUFFIXES:
        records = read_rows(path, _FACT_FIELDS, encoding)
    else:
        records = _parquet_rows(path) if suffix == ".parquet" else read_objects(path, encoding)
    rows = _RowDocuments()
    for line, record in records:
        try:
            if not is_sheet and "attribute" not in record and record.keys() & {"spans", "infobox", "paragraphs"}:
                yield from _of_document(record, line, file, table)
            else:
                row = {name.replace(" ", "_"): cell for name, cell in record.items()}
                name = row.get("document")
                rows.add(_heading(row, str(line) if name in (None, "") else name), _fact_row(row, table))
        except ValueError as error:
            raise InputError(getattr(record, "source", path), line, str(error)) from error
    yield from rows.sources(file)


def _of_document(record: Record, line: int, file: str, table: Table) -> Iterator[Source]:
    if not record.keys() & {"text", "paragraphs"}:  # an entry may be an infobox alone
        record = record | {"text": ""}
    document = checked_document(record, line, table) if "spans" in record else to_document(record, line)
    check_size(document)
    heading = _heading(record, document.id)
    number = id_of(str(document.id), heading["title"], document.text)
    if record.get("infobox"):
        check_size(entry := to_entry(record, line))
        yield Source(number, file, heading | {"infobox": entry.infobox})
    if document.spans or not record.get("infobox"):
        _name_things(document, table)
        pages = {"page_starts": document.page_starts} if document.page_starts else {}
        spans = [span.to_json() for span in document.spans]
        yield Source(number, file, heading | pages | {"text": document.text, "spans": spans})
