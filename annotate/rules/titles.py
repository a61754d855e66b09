"""Names that stand between the table's `quote` marks, as the titles of works do: 《红楼梦》."""

import re
from collections.abc import Iterator

from annotate.cues import SILENT, Siblings
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.values.types import NAME

_LINKS = "为是: "
_JOINTS = ("", "、", "/", "或", "和")


class QuotedNameRule:
    """What is quoted is a name, or another name of it if it follows such a cue: 又名《石头记》."""

    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        self._siblings, self._names = siblings, NAME.attributes(domain.table)
        self._marks = {row: domain.table.words_for("quote", row) for row in self._names}
        pairs = (map(re.escape, marks) for marks in sorted(set().union(*self._marks.values())))
        self._quoted = re.compile("|".join(f"{a}[^{a}{b}\n]{{1,60}}{b}" for a, b in pairs) or "(?!)")

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, last_end, meaning = passage.text, -1, SILENT
        for quoted in self._quoted.finditer(text):
            start, end = quoted.span()
            if last_end < 0 or text[last_end:start] not in _JOINTS:  # a list shares its cue
                meaning = self._siblings.beside(text, start - (text[start - 1 : start] in _LINKS and start > 0), end)
            names = [row for row in self._names if text[start] + text[end - 1] in self._marks[row]]
            rows = [row for row in (*names, *(cue.attribute for cue in meaning.cues)) if row not in meaning.barred]
            yield Proposal(start + 1, end - 1, rows, "quoted" if rows else "name of something else", cues=meaning.cues)
            last_end = end
