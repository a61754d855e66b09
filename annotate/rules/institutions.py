"""Organisations, places and formations."""

import re
from collections.abc import Iterator, Sequence

from annotate.annotation import InfoboxPair
from annotate.cues import Cue, Siblings
from annotate.matching.cores import looks_proper
from annotate.matching.suffixes import SuffixMatcher
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.text.characters import HAN, LETTERS
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import cut, cuts_word, word_class
from wuku.text.sentences import clause_end, sentence_end
from wuku.values.types import NAME, PART

_ASIDE = re.compile(r"\((?![^()]{0,40}[现今后])[^()。\n]{1,80}\)")  # its other names; a successor is one of its own
_NAME_FOLLOWS = re.compile(rf"的? ?[“\"{LETTERS}]")
_NOT_ONE_NAME = re.compile("[由的和与及等: ]|^[原前现在于]")
_HAN = re.compile(f"[{HAN}]")


class _InstitutionRule:
    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        self._siblings = siblings
        self._cores = cores = domain.cores(*siblings.rows)
        counts = domain.gazetteer.organisations
        names = {name: name.removeprefix(cores.countries.starting_at(name, 0)) for name in counts}
        openings = {name[:4] for whole, name in names.items() if counts[whole] > 1}
        self._matcher = SuffixMatcher(
            domain.table, siblings.rows, cores, (w for name in openings for w in cut(name)[:1])
        )
        self._listed = phrase_set(name for name in names.values() if not _NOT_ONE_NAME.search(name))
        shortened = ((name, name[: self._matcher.nouns.run_ending_at(name, len(name))]) for name in names.values())
        short = {
            core for name, core in shortened if (core != name or "·" not in name) and core[:1] != "第"
        }  # infoboxes list inventors too
        self._known = phrase_set(n for n in short if not cores.is_stop(n) and looks_proper(n) and word_class(n) != "ns")

    def _cues(self, text: str, start: int, end: int, taken: bytearray) -> tuple[Sequence[Cue], Sequence[Cue]]:
        """The cues before a name, where a country may stand between (由美国波音公司), and those later in its clause."""
        before = self._siblings.ending_at(text, start - len(self._cores.countries.ending_at(text, start)))
        return before.cues, self._siblings.following(text, end, clause_end(text, end + 1), taken, frozenset()).cues

    def _pairs(self, passage: Passage, name: str) -> list[InfoboxPair]:
        """The pairs that hold a name. If none holds it whole, its first characters will do."""
        pairs = passage.pairs_of(self._siblings.rows)
        whole = [pair for pair in pairs if name in pair.value or any(item in name for item in pair.items)]
        return whole or [pair for pair in pairs if name[:3] in pair.value]


class SuffixRule(_InstitutionRule):
    """Names that end in one of their type's nouns."""

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, nouns = passage.text, self._matcher.nouns
        for start, end in self._matcher.find(text):
            whole = self._listed.ending_at(text, end)  # a name from an infobox may hold any word
            start = min(start, end - len(whole))
            name, aside = text[start:end], _ASIDE.match(text, end)
            past = aside.end() if aside else end
            rows = nouns[nouns.ending_at(text, end)]
            pairs, (before, after) = self._pairs(passage, name), self._cues(text, start, past, settled.taken)
            has_sign = (
                not (rows[0].before or rows[0].after)
                or _NAME_FOLLOWS.match(text, past)
                or (
                    self._known.starting_at(name, 0)
                    and self._siblings.after.find(text[past : sentence_end(text, past)])
                )
            )
            sure = bool(pairs or before or after or has_sign)
            yield Proposal(start, end, rows, "type noun", pairs, (*after, *before), sure)
            if aside:
                yield Proposal(end, past, (), "another name of an organisation or place")


class ShortNameRule(_InstitutionRule):
    """The organisations of the corpus's infoboxes, without their noun."""

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text = passage.text
        for start, end in self._known.spans(text):
            if (
                not settled.is_free(start, end)
                or cuts_word(text, start, end)
                or "·" in (text[start - 1 : start], text[end : end + 1])
            ):
                continue
            aside = _ASIDE.match(text, end)
            past = aside.end() if aside else end + (text[end : end + 1] in ("所", " "))
            pairs, (before, after) = self._pairs(passage, text[start:end]), self._cues(text, start, past, settled.taken)
            ends_here = self._cores.is_stop(text[end : end + 1]) or not _HAN.match(text, end)
            is_cued = after and (not after[0].distance or (before or pairs) and ends_here)
            sure = bool(is_cued or settled.starting.get(past) in (NAME, PART))
            if sure or not text[start:end].isascii():
                note = "known organisation"
                yield Proposal(start, end, self._siblings.rows, note, pairs, (*after, *before), sure, holds=False)
