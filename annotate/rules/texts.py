"""Values with no type of their own."""

import re
from collections.abc import Iterator

from annotate.cues import Cue, Siblings
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.text.phrases import occurrences, phrase_set
from wuku.text.segmentation import cuts_word
from wuku.text.sentences import clause_end, clause_start

_CODE = r"((?:[A-Z]{1,4}[- ]?)?[0-9]{1,4}[A-Z]?)(?![0-9A-Za-z年月.])"
_AFTER_CUE = re.compile(rf"(?:曾经?|改|原|分别)?[为是]? ?:? ?{_CODE}")
_IN_BRACKETS = re.compile(rf"\({_CODE}\)")


class TextRule:
    """The infobox's items, where they cut no word and, if their attribute has cues, where one is in the clause."""

    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        self._siblings = siblings

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, pairs = passage.text, passage.pairs_of(self._siblings.rows)
        items = dict.fromkeys(item for pair in pairs for item in pair.items if len(item) > 1)
        for item in sorted(items, key=len, reverse=True):
            stating = {pair.attribute: pair for pair in pairs if item in pair.items}
            for start, end in occurrences(text, item):
                if len(item) < 4 and cuts_word(text, start, end):
                    continue
                lead, rest = text[clause_start(text, start) : start][::-1], text[end : clause_end(text, end)]
                places = [(word, row, lead.find(word[::-1])) for row in stating for word in row.before]
                places += [(word, row, rest.find(word)) for row in stating for word in row.after]
                cues = [Cue(word, row, distance=at) for word, row, at in sorted(places, key=lambda p: p[2]) if at >= 0]
                cued, barred = {cue.attribute for cue in cues}, self._siblings.beside(text, start, end).barred
                rows = [row for row in stating if row not in barred and (row in cued or not (row.before or row.after))]
                note = "" if rows else "infobox value without its cue"
                yield Proposal(start, end, rows, note, list(stating.values()), cues, holds=False)


class CodeRule:
    """Codes such as hull numbers: after a cue, or in brackets after a word that their `code of` row lists."""

    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        self._owners = {row: tuple(words) for row in siblings.rows if (words := domain.table.words_for("code of", row))}
        self._siblings = Siblings(domain.table, list(self._owners))
        self._nouns = phrase_set(domain.table.words_for("noun", *domain.table.attributes))

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text = passage.text
        for first, last in self._siblings.before.spans(text):
            cues = self._siblings.before[text[first:last]].cues
            if cues and (code := _AFTER_CUE.match(text, last)):
                pairs = [pair for pair in passage.pairs_of(self._siblings.rows) if code[1] in pair.value]
                yield Proposal(*code.span(1), [cue.attribute for cue in cues], "", pairs, cues)
        for code in _IN_BRACKETS.finditer(text):
            rows = [row for row, words in self._owners.items() if text.endswith(words, 0, code.start())]
            if rows and not self._nouns.starting_at(text, code.end()):  # 温州号(526)护卫舰 is one name
                yield Proposal(*code.span(1), rows, "code after a name")
