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

ENTITY, VALUE, DOCUMENT = "Entity", "Value", "Document"
_THINGS = ("name", "kind", "part", "country", "organisation", "person", "place", "formation")


class Node(NamedTuple):
    kind: str
    name: str
    value: Any = None  # it, its unit and its attribute's type are set only on a VALUE
    unit: str | None = None
    type: str | None = None


class Edge(NamedTuple):
    source: Node
    target: Node
    fact: Fact
    new_nodes: list[Node]  # those of the two that no earlier edge had


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _entity(name: str) -> Node:
    return Node(
        ENTITY, " ".join(normalise(name).split())
    )  # as values are normalised, so that a part meets its own facts


def _ends(fact: Fact, table: Table) -> tuple[Node, Node]:
    name = value_text(fact.value) or fact.text
    if fact.subject is None:
        return Node(DOCUMENT, value_text(fact.document)), _entity(name)
    kind = table.by_name[fact.attribute].type if fact.attribute in table.by_name else "text"
    return _entity(fact.subject), _entity(name) if kind in _THINGS else Node(VALUE, name, fact.value, fact.unit, kind)


def edges(facts: Iterable[Fact], table: Table) -> Iterator[Edge]:
    """An edge for each fact, from its subject, or from its document if it has none."""
    with closing(sqlite3.connect("")) as seen:  # a temporary database, which spills to disk

        def is_new(node: Node) -> bool:
            return bool(seen.execute("INSERT OR IGNORE INTO nodes VALUES (?)", [digest(*node)]).rowcount)

        seen.execute("CREATE TABLE nodes (id TEXT PRIMARY KEY) WITHOUT ROWID")
        for fact in facts:
            ends = _ends(fact, table)
            yield Edge(*ends, fact, list(filter(is_new, ends)))
