"""Facts as a graph, which the Neo4j and RDF files share."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from wuku.outputs.facts import value_text
from wuku.records import Fact
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.values.types import TEXT, type_of

ENTITY, VALUE, DOCUMENT = "Entity", "Value", "Document"


class Node(NamedTuple):
    kind: str
    name: str
    value: Any = None  # it, its unit and its XML Schema type are set only on a VALUE
    unit: str | None = None
    datatype: str | None = None


class Edge(NamedTuple):
    source: Node
    target: Node
    fact: Fact
    new_nodes: list[Node]  # those of the two that no earlier edge had


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _entity(name: str) -> Node:
    """Names are normalised as values are, so that a part meets its own facts."""
    return Node(ENTITY, " ".join(normalise(name).split()))


def _ends(fact: Fact, table: Table) -> tuple[Node, Node]:
    name = value_text(fact.value) or fact.text
    if fact.subject is None:
        return Node(DOCUMENT, value_text(fact.document)), _entity(name)
    kind = type_of(table.by_name[fact.attribute]) if fact.attribute in table.by_name else TEXT
    target = _entity(name) if kind.is_entity else Node(VALUE, name, fact.value, fact.unit, kind.datatype(fact.value))
    return _entity(fact.subject), target


def edges(facts: Iterable[Fact], table: Table) -> Iterator[Edge]:
    """An edge for each fact, from its subject, or from its document if it has none."""
    with closing(sqlite3.connect("")) as seen:  # a temporary database, which spills to disk

        def is_new(node: Node) -> bool:
            return bool(seen.execute("INSERT OR IGNORE INTO nodes VALUES (?)", [digest(*node)]).rowcount)

        seen.execute("CREATE TABLE nodes (id TEXT PRIMARY KEY) WITHOUT ROWID")
        for fact in facts:
            ends = _ends(fact, table)
            yield Edge(*ends, fact, list(filter(is_new, ends)))
