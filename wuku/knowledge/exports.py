"""Writing a store out as records, a table of values or a graph."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from wuku.knowledge.database import stored_reader
from wuku.knowledge.merging import REJECTED
from wuku.knowledge.records import Record, record_of
from wuku.outputs.facts import amounts, value_text
from wuku.outputs.formats import TABLE_FORMATS, write_facts, write_table
from wuku.outputs.streams import write_json_lines
from wuku.records import Fact
from wuku.table import Attribute
from wuku.values.types import RELATION

BASE = Attribute("base", "BASE", type=RELATION.name)  # the edge from a variant or a ship to what it is one of
_EVIDENCE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("file", "document", "sentence"), str),
    **dict.fromkeys(("start", "end", "sentence_start"), int),
    **dict.fromkeys(("source", "title", "url", "date"), str),
}
_VALUE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("subject", "attribute", "text", "value", "unit"), str),
    **dict.fromkeys(("low", "high", "confidence"), float),
    **dict.fromkeys(("sense", "conflicts_with", "names"), str),
    **dict.fromkeys(("record", "documents"), int),
    **_EVIDENCE_COLUMNS,
    **dict.fromkeys(("qualifier", "status"), str),
    "support": float,
    "sources": int,
}


def all_records(database: sqlite3.Connection, most_evidence: int | None = None) -> Iterator[Record]:
    """Those of which something is said, in order of name."""
    query = "SELECT id FROM things WHERE EXISTS (SELECT 1 FROM facts WHERE thing = things.id) ORDER BY name, id"
    return (record_of(database, thing, most_evidence) for (thing,) in database.execute(query))


def _values(record: Record) -> Iterator[tuple[str, Record]]:
    return ((attribute, value) for attribute, values in record["attributes"].items() for value in values)


def write_values(output: Path, records: Iterable[Record], form: str | None = None) -> None:
    """A row for each value, with the evidence for its most exact wording."""

    def rows() -> Iterator[tuple[Any, ...]]:
        for number, record in enumerate(records, 1):
            for attribute, item in _values(record):
                value, evidence = item["value"], next(iter(item["evidence"]), Record())
                yield (
                    *(record["name"], attribute, item["text"], value_text(value) if isinstance(value, list) else value),
                    *(item.get("unit"), *amounts(value), item.get("confidence"), item.get("sense")),
                    "; ".join(map(value_text, item.get("conflicts_with", ()))) or None,
                    *("; ".join(record["names"]), number, item["documents"], *map(evidence.get, _EVIDENCE_COLUMNS)),
                    *map(item.get, ("qualifier", "status", "support", "sources")),
                )

    write_table(output, _VALUE_COLUMNS, rows(), form)


def _edges(database: sqlite3.Connection) -> Iterator[Fact]:
    """Each piece of evidence, said of its record and its joined value, so that a graph has one node for each."""
    for record in all_records(database):
        for attribute, item in _values(record):
            for evidence in item["evidence"] or [{"text": item["text"]}] if item["status"] != REJECTED else ():
                place = map(evidence.get, ("confidence", "document", "sentence", "start", "end", "sentence_start"))
                source = (
                    evidence.get("page"),
                    evidence.get("title"),
                    {name: evidence.get(name) for name in ("url", "date")} | {"status": item["status"]},
                )
                stated = record["name"], attribute, evidence["text"], item["value"], item.get("unit")
                yield Fact._make((*stated, *place, item.get("qualifier"), *source))
    bases = "SELECT things.name, bases.name FROM things JOIN things AS bases ON bases.id = things.base ORDER BY 1, 2"
    yield from (Fact(name, BASE.name, base, base) for name, base in database.execute(bases))


def export(database: sqlite3.Connection, output: Path, form: str) -> None:
    if form == "records":
        write_json_lines(output, all_records(database))
    elif form in TABLE_FORMATS:
        write_values(output, all_records(database, 1), form)
    else:
        table = stored_reader(database).table
        write_facts(output, _edges(database), form, replace(table, attributes=[BASE, *table.attributes]))
