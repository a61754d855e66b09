"""How firmly a text says something of its title. An audit asks more of a fact than extraction does."""

from bisect import bisect_left
from functools import cached_property

from wuku.knowledge.claims import Claim, ClaimReader
from wuku.linking.assertions import AssertionReader
from wuku.linking.clauses import LEAD_REACH, bracket_around
from wuku.linking.subjects import mask_spans
from wuku.records import Document, Fact, Span
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.text.phrases import phrase_set
from wuku.text.sentences import clause_end, clause_start, sentence_start
from wuku.values.qualifiers import BOUNDS, Bound
from wuku.values.types import COUNTRY, QUANTITY, type_of

_NEAR = 8


class Passage:
    def __init__(self, document: Document, table: Table) -> None:
        self._document = document
        self._names = [span for span in document.spans if type_of(table.by_name[span.label]).is_subject]
        self._starts = [span.start for span in self._names]

    @cached_property
    def normalised(self) -> str:
        return normalise(self._document.text)

    @cached_property
    def masked(self) -> str:
        return mask_spans(self.normalised, self._document.spans)

    def clause_start(self, position: int) -> int:
        return clause_start(self.masked, position, LEAD_REACH)

    def stranger_near(self, position: int, side: int) -> Span | None:
        """The nearest name before (-1) or after (0) a position, unless it is the title's."""
        index = bisect_left(self._starts, position) + side
        name = self._names[index] if 0 <= index < len(self._names) else None
        return name if name and name.subject != self._document.title else None


class PassageReader:
    def __init__(self, reader: ClaimReader) -> None:
        self._assertions = AssertionReader(reader.table)
        self._copulas = phrase_set(reader.table.words_for("copula"))
        self._owners = phrase_set(reader.table.words_for("owner"))
        self._partials = phrase_set(reader.distinctions.words("partial"))

    def is_plain(self, fact: Fact, claim: Claim, passage: Passage) -> bool:
        """Whether a cue stands by the value, with no plan or denial, and no other thing's name goes with it."""
        span, kind = _span(fact), type_of(claim.attribute)
        start = passage.clause_start(span.start)
        if kind.is_relation:  # its words are another thing's name, and the model alone tells the relation
            return True
        before, after = passage.stranger_near(span.start, -1), passage.stranger_near(span.start, 0)
        if kind.is_other_name:
            return not before
        if before and before.start >= start:
            return False
        if after and after.start - span.end <= _NEAR and passage.clause_start(after.start) <= span.start:
            return False
        if kind is COUNTRY and self._owners.starting_at(passage.normalised, span.end):
            return self._copulas.ending_at(passage.normalised, span.start) != ""
        return self._assertions.is_asserted(passage.masked, start, span)

    def is_outright(self, fact: Fact, claim: Claim, passage: Passage) -> bool:
        """Whether a plain value can deny another: it is no bound, partner or user, and not of a part."""
        span, attribute, text = _span(fact), claim.attribute, passage.masked
        lead = text[sentence_start(text, span.start, LEAD_REACH) : span.start]
        rest = text[span.end : clause_end(text, span.end, LEAD_REACH)]
        if BOUNDS.get(claim.value.qualifier or "") in (Bound.OVER, Bound.UNDER) or self._partials.find(
            f"{lead} {rest}"
        ):
            return False
        if passage.stranger_near(span.start, -1) or bracket_around(text, span.start) is not None:
            return False
        if type_of(attribute) is COUNTRY:
            return lead.endswith(tuple(attribute.before)) and not self._owners.starting_at(rest, 0)
        clause = text[passage.clause_start(span.start) : span.start]
        cues = (cue for cue in attribute.before + attribute.keys if len(cue) > 1)  # 长 alone may be of an aerial
        return type_of(attribute) is not QUANTITY or any(cue in clause for cue in cues)


def _span(fact: Fact) -> Span:
    return Span(fact.start or 0, fact.end or 0, fact.text, fact.attribute)
