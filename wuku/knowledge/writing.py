"""Writing merged records and findings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from wuku.io.files import write_file
from wuku.knowledge.claims import Claim
from wuku.knowledge.findings import COLUMNS, Finding
from wuku.knowledge.merging import Merged, Record
from wuku.outputs.facts import amounts, value_text
from wuku.outputs.neo4j import write_neo4j
from wuku.outputs.rdf import ntriples_lines, turtle_lines
from wuku.outputs.rows import TABLE_WRITERS, write_table
from wuku.records import Fact
from wuku.table import Table

_VALUE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("subject", "attribute", "text", "value", "unit"), str),
    **dict.fromkeys(("low", "high", "confidence"), float),
    **dict.fromkeys(("sense", "conflicts_with", "names"), str),
    "record": int,
    "documents": int,
    **dict.fromkeys(("file", "document", "sentence"), str),
    **dict.fromkeys(("start", "end", "sentence_start"), int),
}
_EVIDENCE = ("document", "subject", "text", "sentence", "start", "end", "sentence_start", "confidence")


def _evidence(claim: Claim) -> dict[str, Any]:
    return {"file": claim.source} | {name: getattr(claim.fact, name) for name in _EVIDENCE}


def _sense(merged: Merged) -> str | None:
    return " ".join(sorted(set().union(*merged.senses))) or None


def _value_json(merged: Merged) -> dict[str, Any]:
    rivals = [rival.value for rival in merged.rivals]
    optional = {"unit": merged.unit, "sense": _sense(merged), "conflicts_with": rivals, "confidence": merged.confidence}
    return (
        {"text": merged.claims[0].fact.text, "value": merged.value}
        | {name: item for name, item in optional.items() if item}
        | {"documents": len(merged.documents), "evidence": [_evidence(claim) for claim in merged.claims]}
    )


def _record_json(record: Record) -> dict[str, Any]:
    return {
        "name": record.name,
        "names": record.names,
        "documents": record.documents,
        "conflicts": record.conflicts,
        "attributes": {name: list(map(_value_json, values)) for name, values in record.attributes.items()},
    }


def _value_rows(records: list[Record]) -> Iterator[tuple[Any, ...]]:
    """The cells under _VALUE_COLUMNS. The evidence is that of the most exact wording."""
    for number, record in enumerate(records, 1):
        for name, values in record.attributes.items():
            for merged in values:
                source, fact = merged.claims[0].source, merged.claims[0].fact
                value = value_text(merged.value) if isinstance(merged.value, list) else merged.value
                yield (
                    *(record.name, name, fact.text, value, merged.unit, *amounts(merged.value), merged.confidence),
                    *(_sense(merged), "; ".join(value_text(rival.value) for rival in merged.rivals) or None),
                    *("; ".join(record.names), number, len(merged.documents)),
                    *(source, fact.document, fact.sentence, fact.start, fact.end, fact.sentence_start),
                )


def _facts(records: list[Record]) -> Iterator[Fact]:
    """Each piece of evidence, said of its record and its joined value, so that a graph has one node for each."""
    for record in records:
        for merged in (merged for values in record.attributes.values() for merged in values):
            for claim in merged.claims:
                yield claim.fact._replace(subject=record.name, value=merged.value, unit=merged.unit)


def _json_line(item: dict[str, Any]) -> str:
    return orjson.dumps(item).decode() + "\n"


def write_merged(path: Path, records: list[Record], form: str, table: Table) -> None:
    if form in TABLE_WRITERS:
        write_table(path, _VALUE_COLUMNS, _value_rows(records), form)
    elif form == "neo4j":
        write_neo4j(path, _facts(records), table)
    else:
        with write_file(path) as file:
            if rdf_lines := {"ntriples": ntriples_lines, "turtle": turtle_lines}.get(form):
                file.writelines(rdf_lines(_facts(records), table))
            else:
                file.writelines(map(_json_line, map(_record_json, records)))


def finding_line(finding: Finding) -> str:
    return _json_line(dict(zip(COLUMNS, finding.row(), strict=True)))


def write_findings(path: Path, findings: list[Finding]) -> None:
    if path.suffix.lower().removeprefix(".") in TABLE_WRITERS:
        write_table(path, COLUMNS, map(Finding.row, findings))
    else:
        with write_file(path) as file:
            file.writelines(map(finding_line, findings))
