"""Folding the facts of many documents into one record for each thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from wuku.knowledge.claims import Claim, ClaimReader, Sense, Value, overlap
from wuku.knowledge.identities import MOST_COMPARED, identify
from wuku.table import Attribute
from wuku.text.normalising import key_of, normalise, normalise_value
from wuku.values.dates import Period
from wuku.values.quantities import Quantity

_FROM_TO = re.compile("[至到~-]")


@dataclass(eq=False)
class Merged:
    """One value, and all that state it. The first claim is the most exact."""

    claims: list[Claim]
    rivals: list["Merged"] = field(default_factory=list)
    value: Any = None
    unit: str | None = None

    @property
    def documents(self) -> set[tuple[str, str]]:
        return {claim.document for claim in self.claims}

    @property
    def senses(self) -> set[Sense]:
        """A claim that names no sense takes that of its equals."""
        return {claim.sense for claim in self.claims if claim.sense} or {frozenset()}

    @property
    def confidence(self) -> float | None:
        return max((claim.fact.confidence for claim in self.claims if claim.fact.confidence is not None), default=None)


@dataclass
class Record:
    name: str  # no other record has it
    names: list[str]  # the most used first
    attributes: dict[str, list[Merged]]  # in the table's order; the best supported value first
    documents: int

    @property
    def conflicts(self) -> list[str]:
        return [name for name, values in self.attributes.items() if any(value.rivals for value in values)]


def merge_claims(claims: Iterable[Claim], reader: ClaimReader) -> list[Record]:
    """The records, in order of name. The order of the claims does not matter."""
    placed = {_place(claim): claim for claim in claims}
    ordered = [placed[place] for place in sorted(placed)]
    records = [_record(group, reader) for group in identify(ordered, reader)]
    records.sort(key=lambda record: (record.name, -record.documents, record.names))
    taken = {_as_node(record.name) for record in records}
    uses: Counter[str] = Counter()
    for record in records:
        name = _as_node(record.name)
        uses[name] += 1
        if uses[name] > 1:
            while f"{name} #{uses[name]}" in taken:
                uses[name] += 1
            record.name += f" #{uses[name]}"
    return records


def _as_node(name: str) -> str:
    """A name as a graph spells it."""
    return " ".join(normalise(name).split())


def _place(claim: Claim) -> tuple[tuple[str, str], int, str]:
    return claim.document, claim.fact.start or 0, str(claim.fact)


def _record(claims: list[Claim], reader: ClaimReader) -> Record:
    uses = Counter(claim.fact.subject or "" for claim in claims)
    by_attribute: dict[Attribute, list[Claim]] = defaultdict(list)
    for claim in claims:
        by_attribute[claim.attribute].append(claim)
    attributes = {
        row.name: _values(row, by_attribute[row], reader) for row in reader.table.attributes if row in by_attribute
    }
    names = sorted(uses, key=lambda name: (-uses[name], -len(name), name))
    return Record(names[0], names, attributes, len({claim.document for claim in claims}))


def _vagueness(value: Value | None) -> tuple[float, ...]:
    match value:
        case Period(first, last):
            return last[0] - first[0], first != last, -len(first)
        case Quantity():
            return (value.rounding,)
    return (-len(value or ""),)


def _values(attribute: Attribute, claims: list[Claim], reader: ClaimReader) -> list[Merged]:
    """A vague value joins an exact one only if it fits no other: 1989 stays beside two days of that year."""
    equals: dict[object, list[Claim]] = defaultdict(list)
    for claim in claims:
        # 同年8月 is another date in each document.
        equals[claim.value or (claim.document, key_of(normalise(claim.fact.text)))].append(claim)
    values: list[Merged] = []
    for group in sorted(equals.values(), key=lambda group: (_vagueness(group[0].value), str(group[0].value))):
        near = values if len(equals) <= MOST_COMPARED else []
        covered = [other for other in near if _covers(group[0], other.claims[0], reader)]
        if len(covered) == 1:
            covered[0].claims += group
        else:
            values.append(Merged(group))
    for merged in values:
        merged.value, merged.unit = reader.values.normalise(attribute, normalise_value(merged.claims[0].fact.text))
    values.sort(key=lambda merged: (-len(merged.documents), -(merged.confidence or 0)))
    _find_rivals(attribute, [merged for merged in values if merged.claims[0].value][:MOST_COMPARED], reader)
    return values


def _covers(vague: Claim, exact: Claim, reader: ClaimReader) -> bool:
    if isinstance(vague.value, Period) and not vague.value.precision and _FROM_TO.search(normalise(vague.fact.text)):
        return False  # 1962到1984年 says how long, and is no rough way to say 1963年
    return bool(vague.value and exact.value and reader.covers(vague.attribute, vague.value, exact.value))


def _find_rivals(attribute: Attribute, values: list[Merged], reader: ClaimReader) -> None:
    """A document that gives both values means two things by them, such as two variants or two loads."""
    described = [(merged, merged.documents, merged.senses) for merged in values]
    for (one, our_documents, ours), (other, their_documents, theirs) in combinations(described, 2):
        is_same_sense = any(reader.is_single(attribute, sense) for sense in ours & theirs)
        first, second = one.claims[0].value, other.claims[0].value
        if is_same_sense and our_documents.isdisjoint(their_documents) and not overlap(first, second):
            one.rivals.append(other)
            other.rivals.append(one)
