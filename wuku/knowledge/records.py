"""A thing's record, as JSON."""

import sqlite3
from collections import defaultdict
from typing import Any

import orjson

from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.lookup import hits, variants_of

Record = dict[str, Any]

_ALWAYS = ("text", "value", "status", "support", "sources", "documents")
_OPTIONAL = ("unit", "qualifier", "sense", "confidence", "conflicts_with", "decision")
_FACTS = f"SELECT attribute, rank, target, {', '.join(_ALWAYS + _OPTIONAL)} FROM facts WHERE thing = ? ORDER BY rank"
_EVIDENCE = {
    "source": "CASE WHEN evidence.key IS NULL THEN 'sentence' ELSE 'infobox' END",
    **{name: f"documents.{name}" for name in ("title", "url", "date", "file")},
    "document": "documents.name",
    "subject": "spellings.name",
    **{name: f"evidence.{name}" for name in ("key", "text", "sentence", "start", "end", "sentence_start", "page")},
    "confidence": "evidence.confidence",
}
_SUPPORT = f"""
SELECT rank, {", ".join(_EVIDENCE.values())}
FROM support JOIN evidence ON evidence.mention = support.mention AND evidence.id = support.evidence
JOIN mentions ON mentions.id = support.mention
JOIN documents ON documents.id = mentions.document JOIN spellings ON spellings.id = mentions.spelling
WHERE support.thing = ? AND place < ? ORDER BY rank, place
"""
_NAMES = """
SELECT name FROM spellings WHERE thing = ? GROUP BY name
ORDER BY sum((SELECT count(*) FROM mentions WHERE spelling = spellings.id)) DESC, length(name) DESC, name
"""
_INCOMING = "SELECT attribute, thing, status, support FROM facts WHERE target = ?"


def value_of(cell: Any, unit: str | None) -> Any:
    """The column `value` holds a range as JSON."""
    return orjson.loads(cell) if unit and isinstance(cell, str) else cell


def record_of(database: sqlite3.Connection, thing: int, most_evidence: int | None = None) -> Record:
    """What is said of a thing, with at most so many pieces of evidence for each value."""
    evidence = defaultdict(list)
    for rank, *cells in database.execute(_SUPPORT, [thing, 2**62 if most_evidence is None else most_evidence]):
        evidence[rank].append(dict(zip(_EVIDENCE, cells, strict=True)))
    facts = database.execute(_FACTS, [thing]).fetchall()
    (base,) = database.execute("SELECT base FROM things WHERE id = ?", [thing]).fetchone()
    known = {hit["id"]: hit for hit in hits(database, [thing, base, *(target for _, _, target, *_ in facts)])}
    attributes: dict[str, list[Record]] = {}
    for attribute, rank, target, *cells in facts:
        value: Record = dict(zip(_ALWAYS + _OPTIONAL, cells, strict=True)) | {"thing": known.get(target)}
        value["value"] = value_of(value["value"], value["unit"])
        value["conflicts_with"] = value["conflicts_with"] and orjson.loads(value["conflicts_with"])
        value = {name: item for name, item in value.items() if item is not None or name in _ALWAYS}
        attributes.setdefault(attribute, []).append(value | {"evidence": evidence[rank]})
    return known[thing] | {
        "names": [name for (name,) in database.execute(_NAMES, [thing])],
        "base": known.get(base),
        "conflicts": [name for name, values in attributes.items() if any("conflicts_with" in item for item in values)],
        "attributes": attributes,
    }


def relations_to(database: sqlite3.Connection, reader: ClaimReader, thing: int) -> Record:
    """What other records say of a thing."""
    rows = database.execute(_INCOMING, [thing]).fetchall()
    known = {hit["id"]: (place, hit) for place, hit in enumerate(hits(database, (row[1] for row in rows)))}
    rows.sort(key=lambda row: (row[0], known[row[1]][0]))
    return {
        "variants": hits(database, variants_of(database, reader, [thing])),
        "incoming": [
            {"attribute": attribute, "thing": known[other][1], "status": status, "support": support}
            for attribute, other, status, support in rows
        ],
    }
