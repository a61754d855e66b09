"""Relations between named things, from an entry's infobox and from the table's cues."""

import re
from collections.abc import Container
from typing import NamedTuple

from annotate.annotation import InfoboxPair, read_pairs
from annotate.cues import words_under
from annotate.distant.draft import Draft
from annotate.readers import Readers
from wuku.linking.clauses import words_of
from wuku.linking.clusters import TITLE
from wuku.records import Link, Span
from wuku.table import Attribute, Table
from wuku.text.normalising import normalise
from wuku.text.phrases import phrase_set
from wuku.text.sentences import clause_end, clause_start, sentence_end, sentence_start
from wuku.values.types import RELATION

_LISTED = re.compile("(?:[/、和与及或]|以及|或者)[^的]{0,4}")  # and perhaps a count
_LEAD, _REST = 8, 10  # characters between a name and its cue


class _Relation:
    """The words.csv rows for a relation say what can stand in it: `noun` of the linked name, `marker` of the other."""

    def __init__(self, table: Table, row: Attribute) -> None:
        self.row = row
        self.before, self.after = phrase_set(row.before), phrase_set(row.after)
        self.nouns, self.markers = (phrase_set(words_under(table, role, row.name)) for role in ("noun", "marker"))

    def is_cued_in(self, text: str) -> bool:
        return bool(self.before.find(text) or self.after.find(text))

    def can_link(self, linked: str, other: str) -> bool:
        if self.markers.meanings:
            return bool(self.nouns.find(linked) and self.markers.find(other) and not self.nouns.find(other))
        noun = self.nouns.ending_at(linked, len(linked))
        return not self.nouns.meanings or bool(noun) and not other.endswith(noun[-1])


class _Setting(NamedTuple):
    """What stands around a name in its sentence."""

    sentence: str
    before: list[Span]  # the names of other things
    after: list[Span]
    lead: str  # the words that may hold a cue
    rest: str

    @classmethod
    def of(cls, draft: Draft, name: Span) -> "_Setting":
        text = draft.masked
        opening, end = sentence_start(text, name.start), sentence_end(text, name.end)
        others = [other for other in draft.names_in(opening, end) if other.thing != name.thing]
        before, after = [o for o in others if o.start < name.start], [o for o in others if o.start > name.start]
        lead = words_of(text[max(clause_start(text, name.start), before[-1].end if before else 0) : name.start])
        rest = words_of(text[name.end : after[0].start if after else end])
        return cls(text[opening:end], before, after, lead[-_LEAD:], rest[:_REST])


class LinkLabeller:
    def __init__(self, readers: Readers) -> None:
        self._readers, table = readers, readers.table
        self._relations = [_Relation(table, row) for row in RELATION.attributes(table)]

    def apply(self, draft: Draft, known: Container[str] = ()) -> None:
        """Add the links of each relation that is not `known` already."""
        stated = list(read_pairs(draft.entry, self._readers, RELATION.name)) if draft.entry else []
        settings = [_Setting.of(draft, name) for name in draft.names]
        for relation in (relation for relation in self._relations if relation.row.name not in known):
            listed: tuple[Span, int] | None = None  # the last name linked by a cue before it, and the other thing
            for name, setting in zip(draft.names, settings, strict=True):
                if listed and _LISTED.fullmatch(words_of(draft.masked[listed[0].end : name.start])):
                    thing, is_possible = listed[1] if self._fits(draft, relation, name, listed[1]) else None, True
                else:
                    thing, is_possible = self._by_cue(draft, relation, name, setting)
                if thing is None and stated and self._is_in_infobox(relation, name, stated):
                    draft.doubt(name.start, name.end, relation.row.name)
                    if self._fits(draft, relation, name, TITLE):
                        name.links.append(Link(relation.row.name, TITLE))
                elif thing is not None:
                    name.links.append(Link(relation.row.name, thing))
                elif is_possible:
                    draft.doubt(name.start, name.end, relation.row.name)
                listed = None if thing is None else (name, thing)

    def _fits(self, draft: Draft, relation: _Relation, name: Span, thing: int | None) -> bool:
        if thing is None or thing == name.thing or thing not in draft.fullest:
            return False
        return relation.can_link(normalise(draft.name_of(name)), normalise(draft.fullest[thing]))

    def _is_in_infobox(self, relation: _Relation, name: Span, pairs: list[InfoboxPair]) -> bool:
        parse = self._readers.names.parse
        items = (item for pair in pairs if pair.attribute is relation.row for item in pair.items)
        return name.thing != TITLE and any(parse(item).matches(parse(normalise(name.text))) for item in items)

    def _by_cue(self, draft: Draft, relation: _Relation, name: Span, setting: _Setting) -> tuple[int | None, bool]:
        """The thing that a name is surely linked to; else None, and whether a link is possible at all."""
        text, (sentence, before, after, lead, rest) = draft.masked, setting
        is_adjacent = relation.markers.meanings and after and not rest
        if is_adjacent and self._fits(draft, relation, name, after[0].thing):  # 055型驱逐舰南昌舰
            return after[0].thing, True
        has_rest = relation.after.starting_at(rest.lstrip("的"), 0) or relation.after.starting_at(rest, 0)
        if not (has_rest or relation.before.find(lead)):
            is_cued = bool(before or after) and relation.is_cued_in(sentence)
            return None, is_cued and any(self._fits(draft, relation, name, other.thing) for other in before + after)
        if self._readers.hedges.find(text, name.start, name.end, relation.row.name):
            return None, False
        things = [other.thing for other in before if not other.links] or [TITLE] * (not before and not after)
        if after and rest.endswith("的") and after[0].start < clause_end(text, name.end):  # 配备X的Y
            things = [after[0].thing]
        fitting = {thing for thing in things if self._fits(draft, relation, name, thing)}
        return fitting.pop() if len(fitting) == 1 else None, True
