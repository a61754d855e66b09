"""People: those in the infobox, and the names or lists of names beside a cue."""

import re
from collections.abc import Iterator

from annotate.cues import Cue, Siblings
from annotate.matching.cores import looks_proper
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.text.characters import HAN, LETTERS
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.segmentation import cut, word_across, word_class

_NAME = re.compile(rf"(?:[{HAN}]{{1,8}}|[{LETTERS}])(?:[·.](?:[{HAN}]{{1,12}}|[{LETTERS}])){{1,8}}|[{HAN}]{{1,10}}")
_JOINTS = frozenset("、和与及/")
_LONGEST_LIST = 30


class PersonRule:
    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        self._siblings = siblings
        self._cores = domain.cores(*siblings.rows)
        self._fillers = phrase_set(domain.table.own_words("filler", *siblings.rows), "是为: 所")
        self._breaks = phrase_set(siblings.before.meanings, siblings.after.meanings, self._fillers.meanings)
        self._known = phrase_set(filter(self._can_be_name, domain.gazetteer.people))

    def _can_be_name(self, item: str) -> bool:
        """由某人发明 is no name."""
        return len(item) > 1 and not self._siblings.after.find(item) and not self._cores.is_stop(item)

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, siblings = passage.text, self._siblings
        pairs = passage.pairs_of(siblings.rows)
        own = phrase_set(item for pair in pairs for item in pair.items if self._can_be_name(item))
        found: dict[tuple[int, int], list[Cue]] = {span: [] for span in (own.spans(text) if pairs else ())}
        for first, last in siblings.after.spans(text):
            for span in self._list_before(text, self._fillers.run_ending_at(text, first), own, settled):
                found.setdefault(span, []).extend(siblings.after[text[first:last]].cues)
        for first, last in siblings.before.spans(text):
            # In 甲导演乙主演 a name has a cue on either side, and belongs to the one after it.
            cues = [cue._replace(distance=1) for cue in siblings.before[text[first:last]].cues]
            for span in self._list_after(text, last + len(self._fillers.starting_at(text, last)), own):
                found.setdefault(span, []).extend(cues)
        for (start, end), cues in sorted(found.items(), key=lambda item: (item[0][0], -item[0][1])):
            stating = [pair for pair in pairs if text[start:end] in pair.items]
            barred = siblings.beside(text, start, end).barred
            if stating or cues:
                supported = {item.attribute for item in (*stating, *cues)} - barred
                rows = [row for row in siblings.rows if row in supported]
                yield Proposal(start, end, rows, "" if rows else "person in another role", stating, cues)

    def _list_before(self, text: str, end: int, own: Phrases[bool], settled: Settled) -> Iterator[tuple[int, int]]:
        for place in range(_LONGEST_LIST):
            if not end or settled.taken[end - 1]:
                return
            known = own.ending_at(text, end) or self._known.ending_at(text, end)
            start = self._cores.start_of(text, 0, end, self._breaks)
            start += text[start] == "人"  # 美国人…
            name, lead = text[start:end], text[start - 1 : start]
            is_placed = lead == "、" or place and lead in ",由" or lead == "由" and word_class(name).startswith("nr")
            if not (len(name) > len(known) and ("·" in name or is_placed and len(name) < 5) and looks_proper(name)):
                start = end - len(known)
                if not known or len(known) < 3 and word_across(text, start):
                    return
            yield start, end
            if text[start - 1 : start] not in _JOINTS:
                return
            end = start - 1

    def _list_after(self, text: str, start: int, own: Phrases[bool]) -> Iterator[tuple[int, int]]:
        for _ in range(_LONGEST_LIST):
            end = start + len(own.starting_at(text, start)) if own.starting_at(text, start) else self._end(text, start)
            if end - start < 2 or self._siblings.before.starting_at(text, start):
                return
            yield start, end
            if text[end : end + 1] not in _JOINTS:
                return
            start = end + 1

    def _end(self, text: str, start: int) -> int:
        run, end = _NAME.match(text, start), start
        for word in cut(run[0]) if run else ():
            if self._cores.is_stop(word) or len(word) > 1 and (not looks_proper(word) or word_class(word) == "nt"):
                break
            end += len(word)
        known = self._known.starting_at(text, start)
        return start + len(known) if known and "·" not in text[start + len(known) : end] else end
