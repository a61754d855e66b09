"""The files that `neo4j-admin database import full` reads, with its default options."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wuku.io.files import write_folder
from wuku.outputs.columns import extra_cells, with_extra_columns
from wuku.outputs.facts import amounts
from wuku.outputs.graph import digest, edges
from wuku.records import Fact
from wuku.table import Table

NODES, RELATIONSHIPS = "nodes.csv", "relationships.csv"
_NODE_HEADER = (":ID", ":LABEL", "name", "unit", "low:double", "high:double")
_EVIDENCE = (
    *("text", "confidence:double", "document", "sentence", "start:long", "end:long", "sentence_start:long"),
    *("qualifier", "page:long", "title"),
)
_TYPES = {str: "", int: ":long", float: ":double", bool: ":boolean"}
_HEADER_MARKS = str.maketrans(":(){}", "：（）｛｝")  # they would give a column a type or options
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # by default, the importer refuses a field that spans lines


def _one_line(*cells: Any) -> list[Any]:
    return [
        _CONTROL.sub(" ", cell) if isinstance(cell, str) else str(cell).lower() if isinstance(cell, bool) else cell
        for cell in cells
    ]


def write_neo4j(folder: Path, facts: Iterable[Fact], table: Table) -> None:
    with (
        with_extra_columns(facts) as (columns, facts),
        write_folder(folder) as draft,
        (draft / NODES).open("w", encoding="utf-8", newline="") as node_file,
        (draft / RELATIONSHIPS).open("w", encoding="utf-8", newline="") as relationship_file,
    ):
        nodes, relationships = (csv.writer(file, lineterminator="\n") for file in (node_file, relationship_file))
        nodes.writerow(_NODE_HEADER)
        extra_header = (name.translate(_HEADER_MARKS) + _TYPES[kind] for name, kind in columns.items())
        relationships.writerow(_one_line(":START_ID", ":END_ID", ":TYPE", *_EVIDENCE, *extra_header))
        for source, target, fact, new_nodes in edges(facts, table):
            nodes.writerows(_one_line(digest(*n), n.kind, n.name, n.unit, *amounts(n.value)) for n in new_nodes)
            evidence = (getattr(fact, column.partition(":")[0]) for column in _EVIDENCE)
            extra = map(extra_cells(fact).get, columns)
            relationships.writerow(_one_line(digest(*source), digest(*target), fact.attribute, *evidence, *extra))
