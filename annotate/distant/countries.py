"""Whether a country is a named thing's origin, its operator, or neither.

The words alone seldom tell: 美军F-16 and 希腊空军F-16 read alike. The infoboxes do.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from annotate.cues import words_under
from annotate.distant.draft import Draft
from annotate.distant.known import KnownThings
from annotate.readers import Readers
from annotate.rules.countries import into_lists
from wuku.linking.clauses import words_of
from wuku.records import Span
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import cut, word_across, word_at, word_class
from wuku.text.sentences import clause_end, clause_start, sentence_end, sentence_start
from wuku.values.types import COUNTRY

_AND = re.compile("[/、和与及]|以及")
_LONGEST_GAP = 12  # characters between a country and the name that it qualifies
_CUE_REACH = 10
_TOPIC_REACH = 150
_SOURCE_REACH = 16
_CLAUSE_WORDS = ("v", "p", "c", "d", "ul")  # jieba's classes of words that no noun phrase holds


class Mention(NamedTuple):
    start: int
    end: int
    country: str
    list_start: int
    list_end: int


class Verdict(NamedTuple):
    labels: tuple[str, ...]  # none for a certain negative
    reason: str
    name: Span | None = None  # the owner; without one the labels are in doubt
    is_certain: bool = False  # enough to overrule a teacher


class CountryLabeller:
    """The table's first attribute of type country is the origin, and its second, if any, the operator."""

    def __init__(self, readers: Readers, known: KnownThings) -> None:
        table = readers.table
        origin, *operators = COUNTRY.attributes(table)
        self._origin, self._operator = (origin.name,), tuple(row.name for row in operators[:1])
        self._known, self._countries, self._parser = known, readers.values.countries, readers.names
        self._hedges = readers.hedges
        self._forces = phrase_set(table.words_for("owner"), table.words_for("short country"))
        self._markers = phrase_set(table.words_for("naming marker"))
        self._owned = phrase_set(words_under(table, "noun", origin.name))
        self._sources = phrase_set(table.words_for("source"))
        self._attributives = phrase_set(table.words_for("attributive"))
        self._making = phrase_set(origin.after)
        self._introducers = phrase_set(origin.before)
        self._given = phrase_set(*(row.before for row in operators[:1]))
        self._using = phrase_set(*(row.after for row in operators[:1]))
        self._not_before = phrase_set(table.words_for("not before", origin))
        self._not_operators = phrase_set(*(table.words_for("not before", row) for row in operators[:1]))
        self._not_after = phrase_set(table.words_for("not after", origin))

    def apply(self, draft: Draft, keep_origins: bool) -> None:
        """With `keep_origins`, what the rules made of an entry's countries stands, unless the infoboxes deny it."""
        document, labels = draft.document, {*self._origin, *self._operator}
        ruled = {span.start: span for span in document.spans if span.label in labels}
        document.spans = [span for span in document.spans if span.label not in labels]
        if not keep_origins:
            document.doubts = [doubt for doubt in document.doubts if not labels & set(doubt.labels)]
        draft.refresh()
        for mention in list(self._mentions(draft)):
            verdict, span = self._judge(draft, mention), ruled.pop(mention.start, None)
            is_denied = verdict.name and verdict.labels == self._operator
            if span and keep_origins and not is_denied:
                ruled[span.start] = span
            elif verdict.name and verdict.labels:
                draft.add(mention.start, mention.end, verdict.labels[0], verdict.reason, verdict.name.thing)
            elif self._opens_maker(draft, mention):
                draft.add(mention.start, mention.end, self._origin[0], "before a maker")
            elif span and self._is_made_by(draft.text, mention) and self._introducers.ending_at(draft.text, span.start):
                draft.add(span.start, span.end, span.label, "cue of making")
            elif verdict.labels:
                draft.doubt(mention.start, mention.end, *verdict.labels)
        for span in ruled.values() if keep_origins else ():
            if draft.is_free(span.start, span.end):
                draft.add(span.start, span.end, span.label, str(span.evidence))
        draft.refresh()

    def overrule(self, draft: Draft) -> None:
        """Put what is certain about each country in the place of a teacher's reading."""
        document = draft.document
        taught = {span.start: span for span in document.spans if draft.types[span.label] is COUNTRY}
        document.spans = [span for span in document.spans if span.start not in taught]
        draft.refresh()
        settled = set()
        for mention in list(self._mentions(draft)):
            if (verdict := self._judge(draft, mention)).is_certain:
                taught.pop(mention.start, None)
                settled.add((mention.start, mention.end))
                if verdict.name:
                    draft.add(mention.start, mention.end, verdict.labels[0], verdict.reason, verdict.name.thing)
        document.doubts = [doubt for doubt in document.doubts if doubt[:2] not in settled]
        for span in taught.values():
            if draft.is_free(span.start, span.end):
                draft.add(span.start, span.end, span.label, str(span.evidence), span.thing)
        draft.refresh()

    def reconcile(self, draft: Draft) -> None:
        """A country is no operator of a thing whose origin the same document says it is."""
        spans = [span for span in draft.document.spans if draft.types[span.label] is COUNTRY and span.thing is not None]
        ties = [(span.thing, self._countries.meanings.get(draft.text[span.start : span.end])) for span in spans]
        origins = {tie for tie, span in zip(ties, spans, strict=True) if span.label in self._origin}
        for tie, span in zip(ties, spans, strict=True):
            span.label = self._origin[0] if tie in origins else span.label

    def _opens_maker(self, draft: Draft, mention: Mention) -> bool:
        return any(draft.types[span.label].is_institution for span in draft.spans_in(mention.end, mention.end + 1))

    def _is_made_by(self, text: str, mention: Mention) -> bool:
        return len(self._making.starting_at(text, mention.list_end)) > 1

    def _mentions(self, draft: Draft) -> Iterator[Mention]:
        text, spans = draft.text, []
        for start, end in self._countries.spans(draft.masked):
            may_be_cut = end - start == 2 and text[start] in self._countries and not self._forces.starting_at(text, end)
            if may_be_cut and len(word_at(text[start + 1 : end + 3], 0)[1]) > 2:
                end = start + 1  # 俄国防部
            if self._is_country(draft, start, end):
                spans.append((start, end))
        for listed in into_lists(text, spans, _AND):
            for start, end in listed:
                yield Mention(start, end, self._countries[text[start:end]], listed[0][0], listed[-1][1])

    def _is_country(self, draft: Draft, start: int, end: int) -> bool:
        text = draft.masked
        if self._markers.starting_at(text, end):  # 美国号 is a ship
            return False
        if word_class(text[start:end]) == "r":  # 我国 is a pronoun
            return False
        if end - start > 1:
            return end - start > 2 or not word_across(text, start)
        is_alone = word_class(text[start]) != "p" and not word_class(word_across(text, end)).startswith(_CLAUSE_WORDS)
        is_counted = text[start - 1 : start].isdigit()  # 5日, 2台
        return bool(self._forces.starting_at(text, end) or is_alone) and not is_counted and not word_across(text, start)

    def _judge(self, draft: Draft, mention: Mention) -> Verdict:
        text, start, end = draft.masked, mention.list_start, mention.list_end
        names = draft.names_in(sentence_start(text, start), sentence_end(text, end))
        stop = clause_end(text, end)
        following = next((name for name in names if end <= name.start < stop), None)
        if self._sources.find(text[end : min(following.start if following else stop, end + _SOURCE_REACH)]):
            return Verdict((), "news source", is_certain=True)
        if not names:
            earlier = draft.names_in(start - _TOPIC_REACH, start)
            is_origin = any(mention.country in self._known.origins(draft.name_of(name)) for name in earlier)
            is_tied = self._is_made_by(text, mention) or self._introducers.ending_at(text, start)
            if earlier and self._given.ending_at(text, start):
                return Verdict(self._operator, "no name in its sentence")
            is_possible = is_origin and is_tied or earlier and self._is_made_by(text, mention)
            return Verdict(self._origin if is_possible else (), "no name in its sentence")
        is_known = following and mention.country in self._known.origins(draft.name_of(following))
        if mention.end - mention.start == 1 and not self._forces.starting_at(text, end) and not is_known:
            return Verdict((), "perhaps no country")
        if following and self._qualifies(text[end : following.start]):
            return self._before_name(draft, mention, following)
        return self._apart(draft, mention, names, following)

    def _qualifies(self, gap: str) -> bool:
        """Whether the words between a country and a name keep both in one noun phrase: 美国[空军的两架]F-22."""
        words = words_of(gap)
        if len(words) > _LONGEST_GAP or any(len(name) > 1 for name in self._countries.find(words)):
            return False
        for phrases in (self._forces, self._making, self._using):
            for phrase in phrases.find(words):
                is_attributive = len(phrase) == 1 or phrase + "的" in words or phrase in self._attributives
                if phrases is self._forces or is_attributive:
                    words = words.replace(phrase, "/")
        return not any(
            word_class(word).startswith(_CLAUSE_WORDS) and word_class(word) != "vn" or word == "、"
            for word in cut(words)
        )

    def _is_owned(self, draft: Draft, name: Span) -> bool:
        """A ship or a spacecraft counts as its owner's, wherever it was built."""
        parsed = self._parser.parse(draft.text[name.start : name.end])
        return any(marker in self._markers for marker in parsed.cores.values()) or bool(
            self._owned.ending_at(draft.name_of(name), len(draft.name_of(name)))
        )

    def _before_name(self, draft: Draft, mention: Mention, name: Span) -> Verdict:
        origins, gap = self._known.origins(draft.name_of(name)), draft.masked[mention.list_end : name.start]
        is_force = bool(self._forces.starting_at(gap, 0))
        if mention.country in origins:
            return Verdict(self._origin, "known origin, before the name", name, is_certain=True)
        if self._making.starting_at(gap, 0) and not origins:
            return Verdict(self._origin, "cue of making, before a name", name)
        if self._is_owned(draft, name):
            return Verdict(self._origin, "owner, before the name", name)
        if self._operator and self._hedges.find(draft.masked, mention.start, mention.end, self._operator[0]):
            return Verdict(self._origin + self._operator, "perhaps a plan")
        if self._not_operators.ending_at(draft.text, mention.list_start):
            return Verdict(self._origin + self._operator, "perhaps the seller")
        is_producer = mention.country in self._known.producers
        if self._making.starting_at(gap, 0):
            return Verdict(self._origin + self._operator, "cue of making, against the infoboxes")
        if self._using.find(gap) and (origins or not is_producer):
            return Verdict(self._operator, "cue of use, before a name", name)
        if origins and is_force:
            return Verdict(self._operator, "known not to be the origin, before the name", name)
        if origins and not is_producer:
            return Verdict(self._operator, "known not to be the origin, and a maker of few things", name)
        if not origins and is_producer and not self._using.find(gap):
            return Verdict(self._origin, "a country that makes many things, before a name", name)
        return Verdict(self._origin + self._operator, "before a name of unsure origin")

    def _tie(self, draft: Draft, mention: Mention, name: Span, following: Span | None) -> str:
        """Why the words alone make a country the origin of a thing that no infobox knows; or "" if they do not."""
        text, start, end = draft.masked, mention.list_start, mention.list_end
        words = text[end : following.start if following else clause_end(text, end)]
        is_maker = any(len(cue) > 1 for cue in self._making.find(words)) and not self._using.find(words)
        opens_clause = not words_of(text[clause_start(text, start) : start])
        is_producer, is_force = mention.country in self._known.producers, self._forces.starting_at(text, end)
        if not following and self._introducers.ending_at(text, start) and (is_maker or is_producer):
            return "unknown thing, described as the country's" if name.start < start else ""
        if following and opens_clause and is_force and self._is_owned(draft, name):
            return "owner, opening the name's clause"
        if following and opens_clause and is_producer and (is_maker or is_force):
            return "a country that makes many things, opening the name's clause"
        return ""

    def _apart(self, draft: Draft, mention: Mention, names: list[Span], following: Span | None) -> Verdict:
        """A country that shares a sentence with names, and qualifies none."""
        text, start, end = draft.masked, mention.list_start, mention.list_end
        nearest = sorted(names, key=lambda name: (name is not following, abs(name.start - start)))
        made = next((name for name in nearest if mention.country in self._known.origins(draft.name_of(name))), None)
        is_force = bool(self._forces.starting_at(text, end))
        is_given = bool(self._given.ending_at(text, start))
        is_user = bool(self._using.starting_at(text, end))
        is_bystander = not (is_force or is_user) and self._not_after.starting_at(text, end)
        if made and not self._not_before.ending_at(text, start):
            if is_bystander:
                return Verdict(self._origin, "known origin, near the name")
            if self._is_made_by(text, mention):
                return Verdict(self._origin, "known origin, with a cue of making", made, is_certain=True)
            if made is following and not words_of(text[clause_start(text, start) : start]):
                return Verdict(self._origin, "known origin, opening the name's clause", made)
            if made is following:
                return Verdict(self._origin, "known origin, in the name's clause", made)
            is_described = made.start < start and self._introducers.ending_at(text, start)
            if is_described or is_force and len({name.thing for name in names}) == 1:
                return Verdict(self._origin, "known origin, in the name's sentence", made)
            return Verdict(self._origin, "known origin, near the name")
        if made:
            return Verdict(self._origin if is_given else (), "opponent or place")
        name = nearest[0]
        if not self._known.origins(draft.name_of(name)) and (tie := self._tie(draft, mention, name, following)):
            return Verdict(self._origin, tie, name)
        cue_end = following.start if following else min(end + _CUE_REACH, clause_end(text, end))
        if is_given or self._using.find(text[end:cue_end]):
            if self._operator and self._hedges.find(text, start, max(end, cue_end), self._operator[0]):
                return Verdict((), "plan, rumour or denial")
            is_near = following or len({other.thing for other in names}) == 1
            is_near = is_near and not self._not_operators.ending_at(text, start)
            if is_near and self._known.origins(draft.name_of(name)) and not self._is_owned(draft, name):
                return Verdict(self._operator, "known not to be the origin, with a cue of use", name)
            return Verdict(self._origin + self._operator, "cue of use")
        is_tied = following or is_force or self._introducers.ending_at(text, start) or start < mention.start
        if self._is_made_by(text, mention) and not self._not_before.ending_at(text, start):
            return Verdict(self._origin, "cue of making, against the infoboxes")
        if is_bystander or self._not_before.ending_at(text, start) or not is_tied:
            return Verdict((), "opponent or place")
        is_known = self._known.origins(draft.name_of(name)) and not self._is_owned(draft, name)
        return Verdict(self._operator if is_known else self._origin + self._operator, "near a name")
