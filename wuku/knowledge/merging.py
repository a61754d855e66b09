"""Joining and weighing all that is said of one attribute of one thing."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from wuku.knowledge.claims import Claim, ClaimReader, Sense
from wuku.knowledge.mentions import LEAST_SUPPORT, Evidence, name_key
from wuku.knowledge.things import MOST_COMPARED
from wuku.table import Attribute
from wuku.values.dates import Period
from wuku.values.types import type_of

STATUSES = LEADING, OTHER, UNCONFIRMED, DISPUTED, REJECTED = "leading", "other", "unconfirmed", "disputed", "rejected"
STANDING = LEADING, OTHER, UNCONFIRMED  # those that nothing speaks against

_OUTWEIGHED, _STRAY = 2, 8  # times the weight
_FAR = 1.0  # as a tolerance: no rounding, load or variant doubles a measure
_REPRINT_SHARE, _SHINGLE, _MOST_REPRINTS_COMPARED = 0.8, 4, 20
_FROM_TO = re.compile("[至到~～—–-]")


class Statement(NamedTuple):
    """A claim, with where it comes from. The keeper's have no evidence."""

    claim: Claim
    target: int | None = None  # the thing that the claim names
    evidence: Evidence | None = None
    document: int = 0
    row: tuple[int, int] = (0, 0)  # its mention and its id in the table `evidence`
    is_misplaced: bool = False  # it cannot be of its subject

    @property
    def chance(self) -> float:
        return self.evidence.chance if self.evidence else 1

    @property
    def voice(self) -> tuple[int, bool]:
        """An entry's infobox and its text speak separately."""
        return self.document, self.evidence is not None and self.evidence.key is not None


@dataclass(eq=False)
class Merged:
    """One value, and all that state it. The first statement is the most exact."""

    statements: list[Statement]
    rivals: list["Merged"] = field(default_factory=list)
    decision: str | None = None
    status: str = OTHER

    @property
    def claim(self) -> Claim:
        return self.statements[0].claim

    @cached_property
    def evidence(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.evidence]

    @cached_property
    def senses(self) -> set[Sense]:
        """A claim that names no sense takes that of its equals."""
        return {statement.claim.sense for statement in self.statements if statement.claim.sense} or {frozenset()}

    @property
    def sense(self) -> str | None:
        return " ".join(sorted(frozenset().union(*self.senses))) or None

    @cached_property
    def voices(self) -> set[tuple[int, bool]]:
        return {statement.voice for statement in self.evidence}

    @cached_property
    def independent(self) -> list[Statement]:
        """One statement for each document, and one for all the copies of an infobox or a sentence."""
        if len(self.evidence) < 2:
            return self.evidence
        kept: list[Statement] = []
        documents, origins, sentences = set(), set(), list[set[str]]()
        for statement in sorted(self.evidence, key=lambda statement: (-statement.chance, statement.row)):
            assert statement.evidence
            is_new = statement.document not in documents and statement.evidence.origin not in origins
            origins.add(statement.evidence.origin)
            if is_new and statement.evidence.origin != statement.document and len(sentences) < _MOST_REPRINTS_COMPARED:
                ours = _shingles(statement.evidence.sentence or "")
                is_new = not any(len(ours & old) > _REPRINT_SHARE * min(len(ours), len(old)) for old in sentences)
                sentences += [ours] if ours and is_new else []
            if is_new:
                documents.add(statement.document)
                kept.append(statement)
        return kept

    @cached_property
    def weight(self) -> float:
        return sum(-math.log(1 - statement.chance) for statement in self.independent)

    @property
    def support(self) -> float:
        """The chance that one of its independent sources is right."""
        if self.decision:
            return float(self.decision != "reject")
        return round(1 - math.exp(-self.weight), 4)

    @property
    def confidence(self) -> float | None:
        found = (statement.evidence.confidence for statement in self.statements if statement.evidence)
        return max((confidence for confidence in found if confidence is not None), default=None)

    def outweighs(self, other: "Merged") -> bool:
        return not other.decision and (bool(self.decision) or self.weight >= _OUTWEIGHED * other.weight)


def _shingles(sentence: str) -> set[str]:
    key = name_key(sentence)
    return {key[start : start + _SHINGLE] for start in range(len(key) - _SHINGLE + 1)}


def merge_statements(
    attribute: Attribute,
    statements: Iterable[Statement],
    reader: ClaimReader,
    rulings: Sequence[tuple[str, Statement]] = (),
) -> list[Merged]:
    """The values, the best first. `rulings` are the keeper's decisions, each with the value that it is about."""
    values = _join(attribute, statements, reader)
    for decision, ruling in rulings:
        matching = [merged for merged in values if is_meant(ruling, merged, reader)]
        if decision == "set":
            rest = [statement for merged in matching for statement in merged.statements]
            values = [Merged([ruling, *rest], decision=decision), *(other for other in values if other not in matching)]
        for merged in matching:
            merged.decision = decision
    values.sort(key=lambda merged: (merged.decision != "set", merged.decision != "accept", -merged.weight))
    for merged in values:
        if merged.decision == "reject":
            merged.status = REJECTED
        elif not merged.decision and all(statement.is_misplaced for statement in merged.statements):
            merged.status = DISPUTED
        elif merged.support < LEAST_SUPPORT:
            merged.status = UNCONFIRMED
    stated = [merged for merged in values if merged.status in STANDING and merged.claim.item is not None]
    _dispute(attribute, stated[:MOST_COMPARED], reader)
    if leader := next((merged for merged in stated if merged.status == OTHER), None):
        leader.status = LEADING
    return sorted(values, key=lambda merged: (STATUSES.index(merged.status), merged.claim.item is None))


def is_meant(ruling: Statement, merged: Merged, reader: ClaimReader) -> bool:
    """Whether a decision is about a value: it gives the value as it is shown, in any unit, or as a source words it."""
    claim = ruling.claim
    if claim.attribute is not merged.claim.attribute:
        return False
    if claim.sense and any(merged.senses) and all(map(claim.sense.isdisjoint, merged.senses)):
        return False
    return (
        ruling.target is not None
        and ruling.target == merged.statements[0].target
        or any(name_key(statement.claim.text) == name_key(claim.text) for statement in merged.statements)
        or claim.text == merged.claim.value.value  # 1990/1999
        or claim.item is not None
        and (claim.item == merged.claim.item or claim.value[:2] == merged.claim.value[:2])
        or (reader.covers(claim, merged.claim) and reader.covers(merged.claim, claim))
    )


def _join(attribute: Attribute, statements: Iterable[Statement], reader: ClaimReader) -> list[Merged]:
    """A vague value joins an exact one only if it fits no other: 1989 stays beside two days of that year."""
    equals: dict[object, list[Statement]] = defaultdict(list)
    for statement in sorted(statements, key=lambda statement: (-statement.chance, statement.claim.text, statement.row)):
        claim, (document, is_infobox) = statement.claim, statement.voice
        # 同年8月 is another date in each document.
        equals[statement.target or claim.item or (is_infobox or document, name_key(claim.text))].append(statement)
    if len(equals) == 1:
        return [Merged(group) for group in equals.values()]
    kind = type_of(attribute)
    values: list[Merged] = []
    for group in sorted(
        equals.values(), key=lambda group: kind.vagueness(item) if (item := group[0].claim.item) else ()
    ):
        near = values if len(equals) <= MOST_COMPARED and not group[0].target else []
        covered = [other for other in near if _covers(group[0].claim, other.claim, reader)]
        if len(covered) == 1:
            covered[0].statements += group
        else:
            values.append(Merged(group))
    return values


def _covers(vague: Claim, exact: Claim, reader: ClaimReader) -> bool:
    if isinstance(vague.item, Period) and not vague.item.precision and _FROM_TO.search(vague.text):
        return False  # 1962到1984年 says how long, and is no rough way to say 1963年
    return reader.covers(vague, exact)


def _dispute(attribute: Attribute, values: list[Merged], reader: ClaimReader) -> None:
    """Find the values that cannot both be true, and mark those that are far outweighed. The stronger come first."""
    kind = type_of(attribute)
    if not (kind.is_measured or reader.is_exclusive(attribute)):
        return
    for strong, weak in combinations(values, 2):
        # A source that gives both means two things by them, such as two loads or two partners, unless it is far out.
        is_stray = not kind.is_measured and strong.weight >= _STRAY * weak.weight
        if not (strong.decision or is_stray or strong.voices.isdisjoint(weak.voices)):
            continue
        is_in_infobox = any(is_infobox for _, is_infobox in weak.voices)
        if not kind.is_measured:
            is_other = is_stray or not reader.agree(strong.claim, weak.claim)
            is_denied = is_other and (strong.decision == "set" or not is_in_infobox)
        elif any(reader.is_single(attribute, sense) for sense in strong.senses & weak.senses):
            if is_denied := kind.conflicts(strong.claim.item, weak.claim.item):
                strong.rivals.append(weak)
                weak.rivals.append(strong)
        elif strong.decision == "set" and not any(strong.senses):
            is_denied = kind.conflicts(strong.claim.item, weak.claim.item)
        else:  # a sentence that names no sense cannot be far from all the senses that are known
            is_loose = not is_in_infobox and not any(weak.senses) and reader.is_single(attribute, frozenset())
            stronger = values[: values.index(weak)] if is_loose else []
            is_denied = is_loose and all(kind.conflicts(other.claim.item, weak.claim.item, _FAR) for other in stronger)
        if is_denied and strong.outweighs(weak):
            weak.status = DISPUTED
