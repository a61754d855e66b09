"""People: those in the infobox, and the names or lists of names beside a cue."""

import re
from collections import Counter
from collections.abc import Iterator

from annotate.cues import Cue, Siblings
from annotate.matching.cores import looks_proper
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.text.characters import HAN, LETTERS
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.segmentation import cut, word_across, word_class

_NAME = re.compile(rf"(?:[{HAN}]{{1,8}}|[{LETTERS}])(?:[·.](?:[{HAN}]{{1,12}}|[{LETTERS}])){{1,8}}|[{HAN}]{{1,10}}")
_SET_OFF = re.compile(rf"(?<![^由是、,。 \n])[{HAN}]{{2,3}}$")
_MAY_HOLD_NAME = re.compile(f"·[{HAN}]+$|[由、][{HAN}]{{2,6}}$")
_REACH = 14
_JOINT = re.compile(" ?[、和与及/,] ?")
_LONGEST_LIST = 30
_LEAST_NAMESAKES = 5
_FAR = 9  # past a comma, a cue must not outweigh the name's own


class PersonRule:
    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        self._siblings = siblings
        self._cores = domain.cores(*siblings.rows)
        self._fillers = phrase_set(domain.table.own_words("filler", *siblings.rows), "是为: 所")
        self._breaks = phrase_set(siblings.before.meanings, siblings.after.meanings, self._fillers.meanings)
        self._known = phrase_set(filter(self._can_be_name, domain.gazetteer.people))
        initials = Counter(name[0] for name in self._known.meanings if len(name) == 3)
        self._surnames = {initial for initial, count in initials.items() if count >= _LEAST_NAMESAKES}

    def _can_be_name(self, item: str) -> bool:
        """由某人发明 is no name."""
        return len(item) > 1 and not self._siblings.after.find(item) and not self._cores.is_stop(item)

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, siblings, pairs = passage.text, self._siblings, passage.pairs_of(self._siblings.rows)
        own = phrase_set(item for pair in pairs for item in pair.items if self._can_be_name(item))
        found: dict[tuple[int, int], list[Cue]] = {span: [] for span in (own.spans(text) if pairs else ())}
        for first, last in siblings.after.spans(text):
            for start, end in self._list_before(text, self._fillers.run_ending_at(text, first), own, settled):
                cues = siblings.after[text[first:last]].cues
                distance = _FAR * ("," in text[end:first])
                found.setdefault((start, end), []).extend(cue._replace(distance=distance) for cue in cues)
        for first, last in siblings.before.spans(text):
            for span in self._list_after(text, last + len(self._fillers.starting_at(text, last)), own):
                # In 甲导演乙主演 a name has a cue on either side, and belongs to the one after it.
                cues = siblings.before[text[first:last]].cues
                found.setdefault(span, []).extend(cue._replace(distance=1) for cue in cues)
        for (start, end), cued in sorted(found.items(), key=lambda item: (item[0][0], -item[0][1])):
            stating = [pair for pair in pairs if text[start:end] in pair.items]
            supported = {pair.attribute for pair in stating} | {cue.attribute for cue in cued}
            rows = [row for row in siblings.rows if row in supported - siblings.beside(text, start, end).barred]
            yield Proposal(start, end, rows, "" if rows else "person in another role", stating, cued, holds=False)

    def _list_before(self, text: str, end: int, own: Phrases[bool], settled: Settled) -> Iterator[tuple[int, int]]:
        for _ in range(_LONGEST_LIST):
            if not end or settled.taken[end - 1] or (start := self._start(text, end, own)) == end:
                return
            yield start, end
            joint = _JOINT.match(text[max(0, start - 3) : start][::-1])
            if not joint:
                return
            end = start - joint.end()

    def _start(self, text: str, end: int, own: Phrases[bool]) -> int:
        """The longest of a known name, a transliterated one, and a short one that stands apart with a surname."""
        known = own.ending_at(text, end) or self._known.ending_at(text, end)
        starts = [end if 0 < len(known) < 3 and word_across(text, end - len(known)) else end - len(known)]
        lead = text[max(0, end - _REACH) : end]
        start = self._cores.start_of(text, 0, end, self._breaks) if _MAY_HOLD_NAME.search(lead) else end
        name = text[start:end].removeprefix("人")  # 美国人…
        if looks_proper(name) and (
            "·" in name or text[start - 1 : start] in ("由", "、") and word_class(name)[:2] == "nr"
        ):
            starts.append(end - len(name))
        short = _SET_OFF.search(text, max(0, end - 3), end)
        if short and short[0][0] in self._surnames and word_class(short[0])[:2] in ("", "nr"):
            starts.append(end if self._breaks.find(short[0][1:]) else short.start())
        return min(starts)

    def _list_after(self, text: str, start: int, own: Phrases[bool]) -> Iterator[tuple[int, int]]:
        for _ in range(_LONGEST_LIST):
            end = start + (len(own.starting_at(text, start)) or self._length(text, start))
            if end - start < 2 or self._siblings.before.starting_at(text, start):
                return
            yield start, end
            joint = _JOINT.match(text, end)
            if not joint or "," in joint[0]:
                return
            start = joint.end()

    def _length(self, text: str, start: int) -> int:
        run, name = _NAME.match(text, start), ""
        for word in cut(run[0]) if run else ():
            is_common = len(word) > 1 and word_class(word)[:2] not in ("", "nr", "nz")
            if (is_common or self._cores.is_stop(word)) and not name.endswith("·"):
                break
            name += word
        known = self._known.starting_at(text, start)
        return len(known if known and "·" not in name[len(known) :] else name)
