"""Turning the rules' proposals into labels: the one place where overlaps and sibling attributes are settled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from annotate.annotation import Annotation, InfoboxPair
from annotate.cues import Cue, words_under
from annotate.readers import Readers
from annotate.rules.interface import Passage, Proposal, Rule, Settled
from wuku.records import Doubt, Entry, Span
from wuku.table import Attribute, Table
from wuku.text.phrases import phrase_set
from wuku.text.sentences import sentence_end, sentence_start
from wuku.values.types import ALIAS, COUNTRY, FOREIGN, NAME, type_of

_CONTEXT_REACH = 300
_HEDGING_ROLES = ("hedge", "rumour", "denial")


@dataclass(slots=True)
class Evidence:
    attribute: Attribute
    pair: InfoboxPair | None
    cue: Cue | None

    @property
    def rank(self) -> tuple[int, int]:
        """A cue that touches the value outweighs the infobox, and the infobox any other cue. Then the nearer wins."""
        weight = 0 if not self.cue else 3 if self.cue.is_firm else 1
        return weight + 2 * bool(self.pair), -self.cue.distance if self.cue else 0

    def describe(self, note: str) -> str:
        return ", ".join(map(str, filter(None, (self.pair, self.cue, note))))


def _bars_of(table: Table, row: Attribute) -> tuple[tuple[str, ...], ...]:
    """The words before and after a span that rule an attribute out.

    Those before must be listed under its own name, since the words for a whole type only end a name there.
    """
    return tuple(words_under(table, "not before", row.name)), tuple(table.words_for("not after", row))


def _has_hedges(table: Table, row: Attribute) -> bool:
    return any(table.own_words(role, row) for role in _HEDGING_ROLES)


class Resolver:
    """Applies the table's vetoes to each proposal, ranks the attributes that are left, and keeps the spans apart."""

    def __init__(self, readers: Readers, rules: Sequence[Rule]) -> None:
        """The rules are in order of precedence."""
        self._readers, self._rules = readers, rules
        table, rows = readers.table, readers.table.attributes
        self._never = {row: set(table.words_for("not a name", row)) for row in rows}
        for row in NAME.attributes(table):  # a bare type noun names nothing, even if it is an entry's title
            self._never[row].update(table.words_for("noun", row))
        self._nouns = phrase_set(noun for noun in table.words_for("noun", *NAME.attributes(table)) if len(noun) > 1)
        self._contexts = {row: phrase_set(words) for row in rows if (words := table.words_for("context", row))}
        # Dates, quantities and countries weigh such words against their cues themselves.
        self._bars = {row: bars for row in rows if any(bars := _bars_of(table, row)) and not type_of(row).is_parsed}
        # A name is one even in a plan, and so is the maker or origin of what is planned.
        origin = COUNTRY.attributes(table)[:1]
        self._hedged = {row for row in rows if type_of(row).is_parsed and row not in origin or _has_hedges(table, row)}

    def label(self, entry: Entry) -> Annotation:
        return self.label_all([entry])[0]

    def label_all(self, entries: Iterable[Entry]) -> list[Annotation]:
        """Each rule reads all the entries in turn. That keeps its code and words in the CPU's cache."""
        passages = [Passage(entry, self._readers) for entry in entries]
        annotations = [Annotation(passage.entry, passage.source, passage.text, passage.pairs) for passage in passages]
        states = [Settled(bytearray(len(passage.text)), {}, {}) for passage in passages]
        for rule in self._rules:
            proposed = list(map(list, map(rule.propose, passages, states)))
            for proposals, passage, settled, annotation in zip(proposed, passages, states, annotations, strict=True):
                for proposal in proposals:
                    start, end = proposal.start, proposal.end
                    if not settled.is_free(start, end):
                        continue
                    if attribute := self._settle(passage, proposal, annotation):
                        settled.starting[start] = settled.ending[end] = type_of(attribute)
                    if attribute or proposal.holds:
                        settled.taken[start:end] = b"\1" * (end - start)
        for annotation in annotations:
            annotation.spans.sort(key=lambda span: span.start)
        return annotations

    def _settle(self, passage: Passage, proposal: Proposal, annotation: Annotation) -> Attribute | None:
        """Record a proposal as a span, a doubt or a rejection, and give the attribute if it is a span."""
        start, end = proposal.start, proposal.end
        pairs = {pair.attribute: pair for pair in reversed(proposal.pairs)} if proposal.pairs else {}
        cues = {cue.attribute: cue for cue in reversed(proposal.cues)} if proposal.cues else {}
        ranked, reason = [], proposal.note
        for row in proposal.attributes:
            evidence = Evidence(row, pairs.get(row), cues.get(row))
            if not (reason := self._objection(passage, start, end, evidence)):
                ranked.append(evidence)
        if not ranked:
            annotation.rejections.append(reason)
            return None
        best, *rivals = sorted(ranked, key=lambda evidence: evidence.rank, reverse=True) if ranked[1:] else ranked
        is_tie = rivals and best.pair and not best.cue and rivals[0].rank == best.rank  # the infobox gives it twice
        if is_tie or not proposal.sure or self._lacks_subject(passage, start, end, best.attribute):
            annotation.doubts.append(Doubt(start, end, tuple(item.attribute.name for item in (best, *rivals))))
            return None
        text, label = passage.source[start:end], best.attribute.name
        annotation.spans.append(Span(start, end, text, label, evidence=best.describe(proposal.note)))
        if best.pair:
            annotation.confirmed[start] = best.pair
        return best.attribute

    def _lacks_subject(self, passage: Passage, start: int, end: int, row: Attribute) -> bool:
        """With no title, a country or another name may be of anything, unless its sentence has a type noun."""
        if passage.title or type_of(row) not in (COUNTRY, ALIAS, FOREIGN):
            return False
        sentence = passage.text[sentence_start(passage.text, start) : sentence_end(passage.text, end)]
        return not self._nouns.find(sentence)

    def _objection(self, passage: Passage, start: int, end: int, evidence: Evidence) -> str:
        """Why the table forbids a label here, if it does."""
        text, row = passage.text, evidence.attribute
        if text[start:end] in self._never[row]:
            return "listed as no name"
        bars = self._bars.get(row)
        if bars and (text.endswith(bars[0], 0, start) or text.startswith(bars[1], end + (text[end : end + 1] == "”"))):
            return "ruled out by the word beside it"
        if evidence.pair:  # then it is of this kind of thing, and came true unless the infobox hedges too
            text, start, end = evidence.pair.value, 0, len(evidence.pair.value)
        context = None if evidence.pair else self._contexts.get(row)
        if context and not context.find(f"{passage.title}\n{text[max(0, start - _CONTEXT_REACH) : end + 30]}"):
            return "about another kind of thing"
        if row in self._hedged and self._readers.hedges.find(text, start, end, row.name):
            return "planned, rumoured or denied"
        return ""
