"""How firmly a text says something of its title. An audit asks more of a fact than extraction does."""

import re
from bisect import bisect_left
from functools import cached_property

from wuku.knowledge.claims import Claim, ClaimReader
from wuku.linking.assertions import AssertionReader
from wuku.linking.clauses import LEAD_REACH, bracket_around
from wuku.linking.subjects import mask_spans
from wuku.records import Document, Span
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.text.phrases import phrase_set

_CLAUSE_BREAK = re.compile("[,;。!?\n]")
_SENTENCE_BREAK = re.compile("[。!?\n]")
_NEAR = 8


class Passage:
    def __init__(self, document: Document, table: Table) -> None:
        self._document = document
        self._names = [span for span in document.spans if table.by_name[span.label].type == "name"]
        self._starts = [span.start for span in self._names]

    @cached_property
    def normalised(self) -> str:
        return normalise(self._document.text)

    @cached_property
    def held(self) -> str:
        return mask_spans(self.normalised, self._document.spans)

    def clause_start(self, position: int) -> int:
        lead = self.held[max(0, position - LEAD_REACH) : position]
        return position - len(_CLAUSE_BREAK.split(lead)[-1])

    def stranger_near(self, position: int, side: int) -> Span | None:
        """The nearest name before (-1) or after (0) a position, unless it is the title's."""
        index = bisect_left(self._starts, position) + side
        name = self._names[index] if 0 <= index < len(self._names) else None
        return name if name and name.subject != self._document.title else None


class StatementReader:
    def __init__(self, reader: ClaimReader) -> None:
        self._assertions = AssertionReader(reader.table)
        self._copulas = phrase_set(reader.table.words_for("copula"))
        self._owners = phrase_set(reader.table.words_for("owner"))
        self._partials = phrase_set(reader.distinctions.partials, reader.table.words_for("hedge"))

    def is_plain(self, claim: Claim, passage: Passage) -> bool:
        """Whether a cue stands by the value, with no plan or denial, and no other thing's name goes with it."""
        span = _span(claim)
        start = passage.clause_start(span.start)
        if claim.attribute.type in ("alias", "foreign"):
            return not passage.stranger_near(span.start, -1)
        before, after = passage.stranger_near(span.start, -1), passage.stranger_near(span.start, 0)
        if before and before.start >= start:
            return False
        if after and after.start - span.end <= _NEAR and passage.clause_start(after.start) <= span.start:
            return False
        if claim.attribute.type == "country" and self._owners.starting_at(passage.normalised, span.end):
            return self._copulas.ending_at(passage.normalised, span.start) != ""
        return self._assertions.is_asserted(passage.held, start, span)

    def is_outright(self, claim: Claim, passage: Passage) -> bool:
        """Whether a plain value can deny another: it is no bound, plan, partner or user, and not of a part."""
        span, attribute = _span(claim), claim.attribute
        lead = _SENTENCE_BREAK.split(passage.held[max(0, span.start - LEAD_REACH) : span.start])[-1]
        rest = _CLAUSE_BREAK.split(passage.held[span.end : span.end + LEAD_REACH])[0]
        if self._partials.find(f"{lead} {rest}") or passage.stranger_near(span.start, -1):
            return False
        if bracket_around(passage.held, span.start) is not None:
            return False
        if attribute.type == "country":
            return lead.endswith(tuple(attribute.before)) and not self._owners.starting_at(rest, 0)
        clause = _CLAUSE_BREAK.split(lead)[-1]
        cues = (cue for cue in attribute.before + attribute.keys if len(cue) > 1)  # 长 alone may be of an aerial
        return attribute.type != "quantity" or any(cue in clause for cue in cues)


def _span(claim: Claim) -> Span:
    return Span(claim.fact.start or 0, claim.fact.end or 0, claim.fact.text, claim.fact.attribute)
