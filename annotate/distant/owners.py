"""Giving each value its owner, where that is sure."""

from collections.abc import Sequence

from annotate.distant.draft import Draft
from annotate.distant.known import KnownThings
from annotate.distant.teacher import SURE
from annotate.readers import Readers
from wuku.linking.clauses import bracket_around
from wuku.linking.clusters import TITLE
from wuku.records import Span
from wuku.text.phrases import phrase_set
from wuku.text.sentences import clause_end, clause_start, sentence_end, sentence_start, split_clauses
from wuku.values.types import COUNTRY, KIND, QUANTITY, type_of

_UNSURE = "unsure"
_NAME_REACH = 300  # characters before a value in which a known name can claim it
_TOPIC_REACH = 150  # likewise, for a name that a later sentence goes on about


class OwnerLabeller:
    def __init__(self, readers: Readers, known: KnownThings) -> None:
        table = readers.table
        self._rows, self._values, self._known, self._finder = table.by_name, readers.values, known, readers.subjects
        self._quantities = QUANTITY.attributes(table)
        self._pronouns = phrase_set(table.words_for("pronoun"))

    def apply_to_text(self, draft: Draft) -> None:
        """In running text most makers, dates and numbers are of nothing named. One with no sure owner is no label."""
        self._add_known_values(draft)
        document, kept = draft.document, []
        for span in reversed(document.spans):
            if span.thing is None:
                maker = next(
                    (s for s in draft.spans_in(span.end, span.end + 1) if draft.types[s.label].is_institution), None
                )
                if maker and draft.types[span.label] is COUNTRY:  # 美国波音公司
                    span.thing, reason = maker.thing, _UNSURE if maker.thing is None else "owner of the maker"
                else:
                    span.thing, reason = self._owner(draft, span)
                span.evidence = f"{span.evidence}; {reason}"
                if span.thing is None and reason == _UNSURE:
                    if draft.types[span.label] is QUANTITY and self._is_asserted(draft, span):
                        kept.append(span)
                    else:
                        draft.doubt(span.start, span.end, span.label)
            if span.thing is not None:
                kept.append(span)
        document.spans = kept[::-1]
        draft.refresh()

    def apply_to_taught(self, draft: Draft) -> None:
        """Keep what a teacher is sure of or an infobox confirms, and leave the rest of its reading in doubt."""
        kept = []
        for span in draft.document.spans:
            kind, owner = draft.types[span.label], draft.fullest.get(-1 if span.thing is None else span.thing)
            is_hedged = kind.is_measured and self._finder.hedges.find(draft.masked, span.start, span.end, span.label)
            if is_hedged and not self._head(draft, span):
                continue
            is_sure = (span.confidence or 0) >= SURE or any((link.confidence or 0) >= SURE for link in span.links)
            # Whatever stands near a known thing may be its country, so an infobox confirms none.
            if owner and (is_sure or kind is not COUNTRY and self._is_known(draft, span, owner)):
                span.evidence = "teacher" if is_sure else "teacher, and a known value"
                kept.append(span)
            else:
                draft.doubt(span.start, span.end, span.label)
            for link in span.links:
                if (link.confidence or 0) < SURE:
                    draft.doubt(span.start, span.end, link.relation)
            span.links = [link for link in span.links if (link.confidence or 0) >= SURE]
        draft.document.spans = kept
        draft.refresh()

    def _add_known_values(self, draft: Draft) -> None:
        """Label what the rules left, where the infobox of a name near it has that value."""
        text = draft.masked
        for start, end, labels in list(draft.document.doubts):
            kind = draft.types[labels[0]]
            if kind.is_measured:
                self._add_if_known(draft, start, end, labels)
            if kind.is_institution and draft.is_free(start, end) and (made := self._made(draft, end, labels[0])):
                draft.add(start, end, labels[0], "cue between it and a name", made.thing)
        for start, end, quantity in self._values.quantities.find(text):
            rows = [row for row in self._quantities if self._values.measures(row, quantity.dimension)]
            opening, stop = sentence_start(text, start), sentence_end(text, end)
            is_conversion = bracket_around(text, start) is not None
            if is_conversion or not draft.names_in(opening - _TOPIC_REACH, stop):
                continue
            if end - start > 3 and not self._values.stands_in_name(quantity):
                self._add_if_known(draft, start, end, [row.name for row in rows])
            clause = text[clause_start(text, start) : clause_end(text, end)]
            cued = [row.name for row in rows if any(len(cue) > 1 and cue in clause for cue in row.before)]
            if cued and draft.is_free(start, end) and not self._finder.hedges.find(text, start, end, cued[0]):
                draft.doubt(start, end, *cued)
        draft.refresh()

    def _made(self, draft: Draft, end: int, label: str) -> Span | None:
        """The name in 北方造船厂[正在建造3艘]20380型护卫舰."""
        name = next(iter(draft.names_in(end, clause_end(draft.masked, end))), None)
        between = draft.masked[end : name.start] if name else ""
        return name if any(cue in between for cue in self._rows[label].after) else None

    def _add_if_known(self, draft: Draft, start: int, end: int, labels: Sequence[str]) -> None:
        opening, stop = sentence_start(draft.masked, start), sentence_end(draft.masked, end)
        for name in draft.names_in(opening - _TOPIC_REACH, stop):
            for label in labels:
                span = Span(start, end, draft.text[start:end], label)
                is_known = draft.is_free(start, end) and self._is_known(draft, span, draft.name_of(name))
                if is_known and not self._finder.hedges.find(draft.masked, start, end, label):
                    draft.add(start, end, label, "no cue, but a known value of a name near it", name.thing)

    def apply_to_entry(self, draft: Draft) -> None:
        """A summary's values are mostly the title's, so the subject rules are right about them."""
        document = draft.document
        settled = [(span, span.thing) for span in document.spans if span.thing is not None]
        self._finder.assign_owners(document.title, draft.masked, document.spans, draft.fullest)
        for span, thing in settled:
            span.thing = thing
        is_named = any(name.thing == TITLE for name in draft.names)
        for span in document.spans:
            span.subject = None
            if document.title and span.thing != TITLE and not draft.types[span.label].is_naming:
                # Related things share their country and kind, so those confirm nothing against the text.
                is_telling = span.thing is None or draft.types[span.label] not in (COUNTRY, KIND)
                if is_telling and self._is_known(draft, span, document.title) and not self._head(draft, span):
                    span.thing = TITLE if span.thing is None or is_named else None

    def _head(self, draft: Draft, span: Span) -> Span | None:
        """The name that a value qualifies."""
        following = draft.spans_in(span.end, clause_end(draft.masked, span.end))
        return self._finder.clauses.qualified_name(
            draft.masked, clause_start(draft.masked, span.start), span, following
        )

    def _is_known(self, draft: Draft, span: Span, name: str) -> bool:
        row = self._rows[span.label]
        kind, known = type_of(row), self._known.values(name, row)
        if not known or not (item := self._values.item(row, draft.text, span.start, span.end)):
            return False
        if kind.is_shortened:
            return any(str(item) in other or other in str(item) for other in known if len(other) > 1)
        return any(kind.agrees(item, other) for other in known)

    def _owner(self, draft: Draft, span: Span) -> tuple[int | None, str]:
        text, kind = draft.masked, draft.types[span.label]
        head = self._head(draft, span)
        if (not head or kind.is_measured) and self._finder.hedges.find(text, span.start, span.end, span.label):
            return None, _UNSURE if head else "plan, rumour or denial"
        opening, end = sentence_start(text, span.start), sentence_end(text, span.end)
        near = draft.names_in(span.start - _NAME_REACH, end)
        if not near:
            is_possible = kind.is_measured and draft.names and draft.names[0].start < span.start
            return None, _UNSURE if is_possible else "no name near it"
        if kind is KIND:
            return self._described(draft, span, opening)
        if head and head.thing is not None:
            return head.thing, "qualifies the name"
        for name in sorted(near, key=lambda name: abs(name.start - span.start)):
            if self._is_known(draft, span, draft.name_of(name)):
                return name.thing, "known value of a name near it"
        if kind.is_institution and (made := self._made(draft, span.end, span.label)):
            return made.thing, "cue between it and a name"
        if kind.is_naming or kind.is_institution and not self._is_asserted(draft, span):
            return None, _UNSURE
        before, after = draft.names_in(opening, span.start), draft.names_in(span.end, clause_end(text, span.end))
        if before:
            subject = self._subject(draft, opening, span.start)
            if subject is not None and (subject == before[-1].thing or not after):
                return subject, "subject of its sentence"
            if len({name.thing for name in before + after}) == 1:
                return before[-1].thing, "only name of its sentence"
            return None, _UNSURE
        if after and not self._pronouns.find(text[opening : span.start]):
            return (after[0].thing, "name in its clause") if len(after) == 1 else (None, _UNSURE)
        return self._topic(draft, span, opening)

    def _described(self, draft: Draft, span: Span, opening: int) -> tuple[int | None, str]:
        """A kind is that of the name, or the pronoun, before its copula."""
        if before := draft.names_in(opening, span.start):
            subject = self._subject(draft, opening, span.start)
            is_only = len({name.thing for name in before}) == 1
            if subject is not None or is_only:
                return before[0].thing if subject is None else subject, "described by its sentence"
            return None, _UNSURE
        if self._pronouns.find(draft.masked[opening : span.start]):
            return self._topic(draft, span, opening)
        return None, "describes nothing named"

    def _topic(self, draft: Draft, span: Span, opening: int) -> tuple[int | None, str]:
        """The thing that a sentence with no name goes on about."""
        text, earlier = draft.masked, draft.names_in(opening - _TOPIC_REACH, opening)
        has_pronoun = bool(self._pronouns.find(text[opening : span.start]))
        if earlier and has_pronoun:
            last = earlier[-1]
            opening = sentence_start(text, last.start)
            things = {name.thing for name in draft.names_in(opening, last.end)}
            if len(things) == 1 or self._subject(draft, opening, last.end) == last.thing:
                return last.thing, "name before its pronoun"
        return None, _UNSURE

    def _is_asserted(self, draft: Draft, span: Span) -> bool:
        return self._finder.assertions.is_asserted(draft.masked, clause_start(draft.masked, span.start), span)

    def _subject(self, draft: Draft, opening: int, position: int) -> int | None:
        """The thing that is the subject of the last clause to have one, from a sentence's opening to a position."""
        text, thing = draft.masked, None
        for start, end in split_clauses(text[opening : clause_end(text, position)]):
            spans = draft.spans_in(opening + start, min(opening + end, position))
            if name := self._finder.clauses.subject_name(text, opening + start, opening + end, spans, is_first=False):
                thing = name.thing
        return thing
