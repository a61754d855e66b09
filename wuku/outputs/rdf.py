"""RDF, streamed as N-Triples or Turtle. Each fact is a plain triple, and an rdf:Statement that holds its evidence."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from wuku.outputs.columns import extra_cells
from wuku.outputs.facts import amounts, value_text
from wuku.outputs.graph import VALUE, Node, digest, edges
from wuku.records import Fact
from wuku.table import Table

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    **{name: f"urn:wuku:{name}:" for name in ("entity", "document", "attribute", "fact", "term", "column")},
}
_UNSAFE_IN_NAMES = re.compile(r"^-|[^A-Za-z0-9_一-鿿-]")  # what is left is valid in an IRI, and after a Turtle prefix
_UNSAFE_IN_STRINGS = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029"\\]')
_IDENTIFYING = Fact._fields.index("qualifier")  # the fields from which a statement gets its name

Description = tuple[str, list[tuple[str, str]]]  # a subject, and its predicates with their objects


class _Terms:
    def __init__(self, prefixed: bool) -> None:
        self._prefixed = prefixed

    def iri(self, prefix: str, name: str) -> str:
        name = _UNSAFE_IN_NAMES.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), name)
        return f"{prefix}:{name}" if self._prefixed else f"<{PREFIXES[prefix]}{name}>"

    def literal(self, value: Any, datatype: str | None = None) -> str:
        if isinstance(value, int | float):
            value, datatype = f"{Decimal(str(value)):f}", datatype or "decimal"
        text = _UNSAFE_IN_STRINGS.sub(lambda match: f"\\u{ord(match[0]):04X}", value)
        return f'"{text}"^^{self.iri("xsd", datatype)}' if datatype else f'"{text}"'

    def node(self, node: Node) -> str:
        if node.kind != VALUE:
            return self.iri(node.kind.lower(), node.name)
        return self.literal(node.value if isinstance(node.value, int | float) else node.name, node.datatype)

    def evidence(self, fact: Fact) -> Iterator[tuple[str, str]]:
        low, high = amounts(fact.value)
        details = {"text": fact.text, "unit": fact.unit, "low": low, "high": high, "confidence": fact.confidence}
        source = {"document": value_text(fact.document) or None, "sentence": fact.sentence, "title": fact.title}
        places = {"start": fact.start, "end": fact.end, "sentenceStart": fact.sentence_start, "page": fact.page}
        for name, value in (details | {"qualifier": fact.qualifier} | source | places).items():
            if value is not None:
                yield self.iri("term", name), self.literal(value, "integer" if name in places else None)
        for name, cell in extra_cells(fact).items():
            if cell is not None:
                yield self.iri("column", name), self.literal(str(cell) if isinstance(cell, bool) else cell)


def _descriptions(facts: Iterable[Fact], table: Table, terms: _Terms) -> Iterator[Description]:
    parts = [terms.iri("rdf", name) for name in ("type", "subject", "predicate", "object")]
    for source, target, fact, new_nodes in edges(facts, table):
        for node in new_nodes:
            if node.kind != VALUE:
                yield terms.node(node), [(terms.iri("rdfs", "label"), terms.literal(node.name))]
        triple = terms.node(source), terms.iri("attribute", fact.attribute), terms.node(target)
        yield triple[0], [triple[1:]]
        statement = zip(parts, (terms.iri("rdf", "Statement"), *triple), strict=True)
        yield terms.iri("fact", digest(*fact[:_IDENTIFYING])), [*statement, *terms.evidence(fact)]


def ntriples_lines(facts: Iterable[Fact], table: Table) -> Iterator[str]:
    for subject, pairs in _descriptions(facts, table, _Terms(prefixed=False)):
        yield from (f"{subject} {predicate} {item} .\n" for predicate, item in pairs)


def turtle_lines(facts: Iterable[Fact], table: Table) -> Iterator[str]:
    yield from (f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
    for subject, pairs in _descriptions(facts, table, _Terms(prefixed=True)):
        yield f"\n{subject} " + " ;\n    ".join(map(" ".join, pairs)) + " .\n"
