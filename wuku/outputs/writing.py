"""Writing extracted documents in any format."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from wuku.io.files import write_file
from wuku.io.jsonl import to_line
from wuku.io.sheets import csv_lines
from wuku.outputs.facts import triples_of
from wuku.outputs.neo4j import write_neo4j
from wuku.outputs.rdf import ntriples_lines, turtle_lines
from wuku.outputs.rows import FACT_COLUMNS, fact_row, write_table
from wuku.outputs.terminal import inert, show
from wuku.records import Document, Fact

if TYPE_CHECKING:
    from wuku.extraction.extractor import Extractor


def write_output(documents: Iterable[Document], extractor: "Extractor", form: str, output: Path | None) -> None:
    """Write to `output`, or to standard output."""
    if output is None:
        _print(documents, extractor, form)
    elif form == "neo4j":
        write_neo4j(output, _facts(documents, extractor), extractor.table)
    elif form in ("xlsx", "parquet"):
        write_table(output, FACT_COLUMNS, map(fact_row, _facts(documents, extractor)), form)
    else:
        with write_file(output) as file:
            file.writelines(_lines(documents, extractor, form))


def _print(documents: Iterable[Document], extractor: "Extractor", form: str) -> None:
    if form == "view":
        show(documents, extractor)
    else:
        lines = _lines(documents, extractor, form)
        sys.stdout.writelines(map(inert, lines) if sys.stdout.isatty() else lines)
    sys.stdout.flush()


def _facts(documents: Iterable[Document], extractor: "Extractor") -> Iterator[Fact]:
    return (fact for document in documents for fact in extractor.facts(document))


def _lines(documents: Iterable[Document], extractor: "Extractor", form: str) -> Iterator[str]:
    facts, table = _facts(documents, extractor), extractor.table
    match form:
        case "facts":
            return (orjson.dumps(fact.to_json()).decode() + "\n" for fact in facts)
        case "triples":
            triples = (triple for document in documents for triple in triples_of(document, table))
            return (orjson.dumps(list(triple)).decode() + "\n" for triple in triples)
        case "csv":
            return csv_lines(list(FACT_COLUMNS), map(fact_row, facts))
        case "ntriples":
            return ntriples_lines(facts, table)
        case "turtle":
            return turtle_lines(facts, table)
    return map(to_line, documents)
