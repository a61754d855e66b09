"""Countries, where the text ties one to a thing. The table's first country is the origin, which needs the least."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from annotate.cues import Cue, Siblings
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.table import Attribute
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import word_across
from wuku.text.sentences import clause_end
from wuku.values.types import NAME, ORGANISATION, PART

_OF = re.compile('(?:[一-鿿]{0,6}的)?[“"]?')
_AND = re.compile("(?:[/、和与及]|、?以及)?原?")
_AND_SO_ON = re.compile("(?:等[多0-9]*个?国家?(?:的?.军|军队)?)?[也亦均都曾已还]*")


@dataclass(slots=True)
class _Setting:
    """What stands around a country, or a list of them."""

    cues: tuple[Cue, ...]  # those that touch it
    barred: frozenset[Attribute]
    is_predicate: bool  # 是美国…, 美国研制
    is_owner: bool  # 美国海军
    is_linked: bool  # 美国的, or a cue for the origin later in the clause
    takes_part: bool  # a cue follows it: 从苏联进口
    qualifies: bool  # it stands before a name or a maker


def into_lists(text: str, spans: Iterable[tuple[int, int]], joint: re.Pattern[str]) -> list[list[tuple[int, int]]]:
    """Group the spans that only a joint keeps apart. The words around a list speak of all in it."""
    lists: list[list[tuple[int, int]]] = []
    for start, end in spans:
        if not lists or not joint.fullmatch(text, lists[-1][-1][1], start):
            lists.append([])
        lists[-1].append((start, end))
    return lists


class CountryRule:
    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        table, self._siblings, self._countries = domain.table, siblings, domain.values.countries
        self._origin = siblings.rows[0]
        self._suffixes = phrase_set(table.words_for("short country"))
        self._markers = phrase_set(table.words_for("naming marker"))
        self._owners = phrase_set(table.words_for("owner"))

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text = passage.text
        free = (span for span in self._countries.spans(text) if settled.is_free(*span))
        lists = into_lists(text, (span for span in free if self._is_country(text, *span)), _AND)
        stated = passage.pairs_of(self._siblings.rows) if lists else []
        origins = {country for pair in stated if pair.attribute is self._origin for country in pair.items}
        seen: set[str] = set()
        for spans in lists:
            setting, found = self._setting(text, spans[0][0], spans[-1][1], settled), set()
            for start, end in spans:
                country = self._countries[text[start:end]]
                pairs = [pair for pair in stated if country in pair.items]
                is_first_owner = bool(passage.title and setting.is_owner and not (origins or setting.barred))
                rows, note, sure = self._judge(
                    setting, country in origins or is_first_owner, bool(origins), country in seen
                )
                yield Proposal(start, end, rows, note, pairs, setting.cues, sure)
                seen.add(country)
                if sure and rows[:1] == [self._origin] and (setting.is_predicate or setting.is_owner or len(seen) == 1):
                    found.add(country)
            if passage.title and not origins:  # with no infobox, what an entry first says of itself stands in
                origins = found

    def _is_country(self, text: str, start: int, end: int) -> bool:
        if self._markers.starting_at(text, end):  # 美国号 is a ship
            return False
        is_whole = end - start > 1 or self._suffixes.starting_at(text, end)
        return end - start > 2 or bool(is_whole) and not word_across(text, start)

    def _setting(self, text: str, start: int, end: int, settled: Settled) -> _Setting:
        owner = self._owners.starting_at(text, end)
        before = self._siblings.ending_at(text, start)
        after = self._siblings.starting_at(text, _AND_SO_ON.match(text, end + len(owner)).end())  # type: ignore[union-attr]
        past = end + len(owner or self._suffixes.starting_at(text, end))
        head = settled.starting.get(past) or settled.starting.get(_OF.match(text, past).end())  # type: ignore[union-attr]
        qualifies = head in (NAME, PART, ORGANISATION)
        reach = end if qualifies or owner else clause_end(text, end)  # these need no further sign
        later = self._siblings.following(text, end, reach, settled.taken, frozenset()).cues
        is_object = bool(owner) or not qualifies  # in 装备苏联的T-34 the verb's object is the tank
        return _Setting(
            cues=(*after.cues, *(cue for cue in before.cues if cue.is_firm and is_object)),
            barred=before.barred if owner else before.barred | after.barred,
            is_predicate=any(cue.attribute is self._origin for cue in (*before.cues, *after.cues)),
            is_owner=bool(owner),
            is_linked=text[end : end + 1] == "的" or any(c.attribute is self._origin and c.word[1:] for c in later),
            takes_part=bool(after.cues or owner),
            qualifies=qualifies,
        )

    def _judge(
        self, at: _Setting, is_origin: bool, knows_origin: bool, is_repeat: bool
    ) -> tuple[list[Attribute], str, bool]:
        """The attributes that a country may have, a note, and whether it is sure."""
        origin = self._origin
        if is_origin:  # which is nothing else, even where it buys or uses the thing
            if origin in at.barred and not at.takes_part:
                return [], "country as opponent or place", False
            is_tied = at.qualifies or at.is_predicate or at.is_owner or at.is_linked
            is_placed = bool(at.barred)  # 在法国首飞, 向中国转交
            return [origin], "the origin", is_tied or bool(at.cues) or not (is_repeat or is_placed)
        rows = [row for row in self._siblings.rows if row not in at.barred]
        if cued := [cue.attribute for cue in at.cues if cue.attribute in rows]:
            # 美军装备了: without the origin, there is no telling an operator from it.
            return rows, "", origin in cued or knows_origin or not at.is_owner
        if origin in rows and at.qualifies:
            return rows, "before a name", knows_origin or not at.is_owner  # in news, 日军F-35 was bought
        if origin in rows and at.is_predicate:
            return rows, "after a copula", at.is_owner or at.is_linked or not knows_origin
        return rows if at.is_owner or at.is_linked else [], "country not tied to a thing", False
