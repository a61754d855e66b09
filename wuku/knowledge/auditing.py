"""Comparing entries' text with their own infoboxes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from wuku.knowledge.claims import MEASURED, Claim, ClaimReader
from wuku.knowledge.findings import KINDS, Finding
from wuku.knowledge.infoboxes import Infobox, Pair
from wuku.knowledge.outliers import find_outliers
from wuku.knowledge.statements import Passage, StatementReader
from wuku.outputs.facts import facts_of
from wuku.records import Document, Entry
from wuku.table import Attribute
from wuku.values.quantities import Quantity

_SLIP = 8  # no two senses of a measure are so many times apart; a slip of the unit or the point is


class Auditor:
    def __init__(self, reader: ClaimReader, least_confidence: float) -> None:
        self._reader = reader
        self._statements = StatementReader(reader)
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
        by_attribute: dict[Attribute, list[Claim]] = defaultdict(list)
        for fact in facts_of(document, self._reader.table):
            if fact.subject == entry.title and (claim := self._reader.read(fact)).value:
                by_attribute[claim.attribute].append(claim)
        for attribute, claims in by_attribute.items():
            if any(map(infobox.confirms, claims)):  # the text's other values then mean something else
                continue
            # The first value is the entry's own; later ones tend to be of variants, buyers and parts.
            firsts = {claim.sense: claim for claim in reversed(claims)}
            for claim in sorted(firsts.values(), key=lambda claim: claim.fact.start or 0):
                if not self._is_reliable(claim, passage) or infobox.holds(claim):
                    continue
                place = entry.id, entry.title, attribute.name
                if not (pairs := infobox.pairs.get(attribute)):
                    yield Finding("missing", *place, None, "the infobox has no such value", claim.fact)
                elif self._statements.is_outright(claim, passage) and (rivals := self._rivals(claim, pairs, passage)):
                    stated = "; ".join(f"{pair.key}: {pair.text}" for pair in rivals)
                    yield Finding("contradicted", *place, stated, "the text gives another value", claim.fact)

    def _is_reliable(self, claim: Claim, passage: Passage) -> bool:
        is_sure = claim.fact.confidence is None or claim.fact.confidence >= self._least_confidence
        return is_sure and self._statements.is_plain(claim, passage)

    def _rivals(self, claim: Claim, pairs: list[Pair], passage: Passage) -> list[Pair]:
        """The pairs that cannot be true together with a claim that none of them confirms."""
        attribute, reader = claim.attribute, self._reader
        if not all(pair.items for pair in pairs):
            return []
        if attribute.type in MEASURED:
            same = [pair for pair in pairs if pair.sense == claim.sense and reader.is_single(attribute, pair.sense)]
            return same or (pairs if all(_is_slip(claim, pair) for pair in pairs) else [])
        if attribute.type == "country":
            named = set(map(reader.land_of, reader.items(attribute, passage.normalised)))
            return [] if any(reader.land_of(item) in named for pair in pairs for item in pair.items) else pairs
        return []  # a second maker, name or engine does not deny the first


def _is_slip(claim: Claim, pair: Pair) -> bool:
    ours, theirs = claim.value, pair.items[0]
    if not (isinstance(ours, Quantity) and isinstance(theirs, Quantity)):
        return False
    return max(ours.low, theirs.low) > _SLIP * min(ours.high, theirs.high)
