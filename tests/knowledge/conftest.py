"""Stores in memory, made of short statements."""

import json
import sqlite3

import pytest

from wuku.knowledge.building import Builder
from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.database import SCHEMA, id_of
from wuku.knowledge.decisions import Decision, Decisions
from wuku.knowledge.exports import all_records
from wuku.knowledge.sources import Source


@pytest.fixture(scope="session")
def reader():
    return ClaimReader.of_table("equipment")


def source_of(number, subject, *stated):
    """An infobox, from a dictionary; or an attribute and a sentence in which brackets set the value off."""
    heading = {"id": number, "title": None, "url": None, "date": None}
    if isinstance(stated[0], dict):
        return Source(id_of(number), "entries", heading | {"title": subject, "infobox": list(stated[0].items())})
    rows = []
    for attribute, marked in zip(stated[::2], stated[1::2], strict=True):
        lead, _, rest = marked.rpartition("[")
        text, _, tail = rest.partition("]")
        place = {"sentence": lead + text + tail, "start": len(lead), "end": len(lead + text), "sentence_start": 0}
        rows.append({"subject": subject, "attribute": attribute, "text": text, "confidence": 0.9} | place)
    return Source(id_of(number), "facts", heading | {"facts": rows})


@pytest.fixture(scope="session")
def build(reader):
    """Merge each batch of (document, subject, ...) in a run of its own."""

    def build(*batches, decisions=()):
        database = sqlite3.connect(":memory:")
        database.executescript(SCHEMA)
        for batch in batches:
            builder = Builder(database, reader)
            for statement in batch:
                builder.add(source_of(*statement))
            builder.finish(Decisions(Decision(line, *row) for line, row in enumerate(decisions, 2)))
        return database

    return build


@pytest.fixture(scope="session")
def merged(build):
    """The records, when each statement is a document of its own."""

    def merged(*statements, decisions=()):
        return list(
            all_records(build([(number, *item) for number, item in enumerate(statements)], decisions=decisions))
        )

    return merged


@pytest.fixture(scope="session")
def groups(merged):
    def groups(*names, aliases=(), decisions=()):
        statements = [(name, "乘员", "2人") for name in names] + [(name, "别名", alias) for name, alias in aliases]
        return {frozenset(record["names"]) for record in merged(*statements, decisions=decisions)}

    return groups


@pytest.fixture
def write_lines(tmp_path):
    def write_lines(name, *records):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
        return tmp_path / name

    return write_lines
