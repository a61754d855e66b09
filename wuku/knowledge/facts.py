"""Working out the rows of `facts` and `support` for a thing, from its evidence."""

import math
import sqlite3
from collections import defaultdict
from typing import Any

from wuku.knowledge.claims import Claim, ClaimReader
from wuku.knowledge.decisions import Decision
from wuku.knowledge.lookup import json_list, things_named
from wuku.knowledge.mentions import Evidence, name_key
from wuku.knowledge.merging import Merged, Statement, is_meant, merge_statements
from wuku.knowledge.profiles import CLASS
from wuku.outputs.facts import amounts
from wuku.table import Attribute
from wuku.values.dates import Period
from wuku.values.qualifiers import BOUNDS, Bound
from wuku.values.quantities import Quantity

EVIDENCE_COLUMNS = ", ".join(f"evidence.{column}" for column in Evidence._fields)
_STATEMENTS = f"""
SELECT mentions.document, mention, evidence.id, targets.thing, spellings.name, {EVIDENCE_COLUMNS}
FROM spellings JOIN mentions ON mentions.spelling = spellings.id JOIN evidence ON evidence.mention = mentions.id
LEFT JOIN spellings AS targets ON targets.id = evidence.target
WHERE spellings.thing = ?
"""


def statements_about(database: sqlite3.Connection, reader: ClaimReader, thing: int) -> dict[Attribute, list[Statement]]:
    found: dict[Attribute, list[Statement]] = defaultdict(list)
    for document, mention, number, target, subject, *columns in database.execute(_STATEMENTS, [thing]):
        evidence = Evidence(*columns)
        claim = evidence.claim(reader)
        is_misplaced = target == thing or evidence.key is None and _is_hull_of_class(claim, subject, reader)
        found[claim.attribute].append(Statement(claim, target, evidence, document, (mention, number), is_misplaced))
    return found


def _is_hull_of_class(claim: Claim, subject: str, reader: ClaimReader) -> bool:
    """A report of “伯克”级驱逐舰（DDG-52） means one ship, which it does not name."""
    is_hull = claim.attribute.name in reader.distinctions.attributes("serial") and not isinstance(claim.item, Period)
    return is_hull and reader.profiler.profile(subject).level == CLASS


def rulings_on(database: sqlite3.Connection, reader: ClaimReader, thing: int) -> list[tuple[Decision, Statement]]:
    """The keeper's decisions on a thing's values, each with the value that it is about."""
    rulings = []
    query = f"SELECT {', '.join(Decision._fields)} FROM decisions WHERE thing = ? ORDER BY line"
    for row in map(Decision._make, database.execute(query, [thing]).fetchall()):
        for claim in row.claims(reader):
            named = things_named(database, reader, claim.target, exactly=True) if claim.target else []
            rulings.append((row, Statement(claim, named[0] if len(named) == 1 else None)))
    return rulings


def limits(claim: Claim) -> tuple[float | None, float | None]:
    """The least and the most that a value can be, in its unit; a date as 19891111. An open end is None."""
    item = claim.item
    if not isinstance(item, Period | Quantity):
        return None, None
    bound = BOUNDS.get(item.qualifier or "")
    if isinstance(item, Period):
        first, last = (*item.first, 1, 1)[:3], (*item.last, *(12, 31)[len(item.last) - 1 :])
        low, high = (float(year * 10000 + month * 100 + day) for year, month, day in (first, last))
    else:
        low, high = (float(end or 0) for end in amounts(claim.value.value))
        if bound is Bound.AND_MORE and item.high:
            high = float(f"{high * item.bounds[1] / item.high:.9g}")
    return None if bound is Bound.UNDER else low, None if bound is Bound.OVER or math.isinf(high) else high


def refill(database: sqlite3.Connection, reader: ClaimReader, thing: int) -> list[Decision]:
    """Replace a thing's facts. Return the decisions on it that fit none of them."""
    statements, rulings = statements_about(database, reader, thing), rulings_on(database, reader, thing)
    documents = len({statement.document for group in statements.values() for statement in group})
    attributes = statements.keys() | {ruling.claim.attribute for _, ruling in rulings}
    known = [attribute for attribute in reader.table.attributes if attribute in attributes]
    values = [
        merged
        for attribute in (*known, *sorted(attributes.difference(known), key=lambda attribute: attribute.name))
        for merged in merge_statements(
            attribute,
            statements[attribute],
            reader,
            [(row.decision, said) for row, said in rulings if said.claim.attribute is attribute],
        )
    ]
    for table in ("facts", "support"):
        database.execute(f"DELETE FROM {table} WHERE thing = ?", [thing])
    database.execute("UPDATE things SET documents = ? WHERE id = ?", [documents, thing])
    rows = [(merged.claim.attribute.name, thing, rank, *_row(database, merged)) for rank, merged in enumerate(values)]
    database.executemany(f"INSERT INTO facts VALUES ({', '.join('?' * 19)})", rows)
    places = (
        (thing, rank, place, *statement.row)
        for rank, merged in enumerate(values)
        for place, statement in enumerate(merged.evidence)
    )
    database.executemany("INSERT INTO support VALUES (?, ?, ?, ?, ?)", places)
    return [row for row, said in rulings if not any(is_meant(said, merged, reader) for merged in values)]


def _row(database: sqlite3.Connection, merged: Merged) -> tuple[Any, ...]:
    """The columns of `facts` from `status` on."""
    claim, target = merged.claim, merged.statements[0].target
    value, unit, qualifier = _storable(claim.value.value), claim.value.unit, claim.value.qualifier
    if target:
        (value,) = database.execute("SELECT name FROM things WHERE id = ?", [target]).fetchone()
    key = name_key(value if isinstance(value, str) and not isinstance(claim.item, Period) else claim.text)
    stated = claim.text, json_list(value) if isinstance(value, list) else value, unit, qualifier, merged.sense
    documents = len({document for document, _ in merged.voices})
    weighed = merged.support, len(merged.independent), documents, merged.confidence
    rivals = json_list(_storable(rival.claim.value.value) for rival in merged.rivals) if merged.rivals else None
    return merged.status, *stated, *limits(claim), key, target, *weighed, rivals, merged.decision


def _storable(value: Any) -> Any:
    """SQLite and JSON hold whole numbers of 64 bits."""
    if isinstance(value, list):
        return list(map(_storable, value))
    return float(value) if isinstance(value, int) and abs(value) >= 2**63 else value
