"""Comparing entries' text with their own infoboxes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from wuku.knowledge.claims import TOLERANCE, Claim, ClaimReader
from wuku.knowledge.findings import KINDS, Finding
from wuku.knowledge.infoboxes import Infobox, Pair
from wuku.knowledge.outliers import find_outliers
from wuku.knowledge.passages import Passage, PassageReader
from wuku.outputs.facts import facts_of
from wuku.records import Document, Entry, Fact
from wuku.table import Attribute
from wuku.values.types import type_of

_SLIP = 8  # no two senses of a measure are so many times apart; a slip of the unit or the point is


class Auditor:
    def __init__(self, reader: ClaimReader, least_confidence: float) -> None:
        self._reader = reader
        self._passages = PassageReader(reader)
        self._least_confidence = least_confidence

    def audit(self, entries: Sequence[Entry], documents: Sequence[Document]) -> list[Finding]:
        """The findings, by kind. `documents` holds the model's document for each entry."""
        pairs = zip(entries, documents, strict=True)
        boxed = [(Infobox(entry, self._reader), document) for entry, document in pairs]
        findings = [finding for infobox, document in boxed for finding in self._compare(infobox, document)]
        findings += find_outliers((infobox for infobox, _ in boxed), self._reader)
        return sorted(findings, key=lambda finding: KINDS.index(finding.kind))

    def _compare(self, infobox: Infobox, document: Document) -> Iterator[Finding]:
        entry, passage = infobox.entry, Passage(document, self._reader.table)
        by_attribute: dict[Attribute, list[tuple[Fact, Claim]]] = defaultdict(list)
        for fact in facts_of(document, self._reader.table):
            if fact.subject == entry.title and (claim := self._reader.read(fact)).item:
                by_attribute[claim.attribute].append((fact, claim))
        for attribute, stated in by_attribute.items():
            if any(infobox.confirms(claim) for _, claim in stated):  # the text's other values then mean something else
                continue
            # The first value is the entry's own; later ones tend to be of variants, buyers and parts.
            firsts = {claim.sense: (fact, claim) for fact, claim in reversed(stated)}
            for fact, claim in sorted(firsts.values(), key=lambda item: item[0].start or 0):
                is_sure = fact.confidence is None or fact.confidence >= self._least_confidence
                if not (is_sure and self._passages.is_plain(fact, claim, passage)) or infobox.holds(claim):
                    continue
                place = entry.id, entry.title, attribute.name
                if not (pairs := infobox.pairs.get(attribute)):
                    yield Finding("missing", *place, None, "the infobox has no such value", fact)
                elif self._passages.is_outright(fact, claim, passage) and (
                    rivals := self._rivals(claim, pairs, passage)
                ):
                    written = "; ".join(f"{pair.key}: {pair.text}" for pair in rivals)
                    yield Finding("contradicted", *place, written, "the text gives another value", fact)

    def _rivals(self, claim: Claim, pairs: list[Pair], passage: Passage) -> list[Pair]:
        """The pairs that cannot be true together with a claim that none of them confirms."""
        attribute, kind, reader = claim.attribute, type_of(claim.attribute), self._reader
        if not all(pair.claims for pair in pairs):
            return []
        if attribute is reader.origin:
            named = set(map(reader.land_of, reader.values.items(attribute, passage.normalised)))
            return [] if any(reader.land_of(str(other.item)) in named for p in pairs for other in p.claims) else pairs
        same = [
            pair
            for pair in pairs
            for other in pair.claims[:1]
            if other.sense == claim.sense
            and reader.is_single(attribute, other.sense)
            and kind.conflicts(claim.item, other.item, TOLERANCE)
        ]
        is_slip = bool(attribute.units) and all(
            kind.conflicts(claim.item, pair.claims[0].item, _SLIP - 1) for pair in pairs
        )
        return same or (pairs if is_slip else [])
