"""Whether a sentence plainly states a value. The text is masked, as in `clauses`."""

import re

from wuku.linking.clauses import LEAD_REACH, MASK, words_of
from wuku.linking.hedges import Hedges
from wuku.records import Span
from wuku.table import Table
from wuku.text.phrases import phrase_set
from wuku.text.sentences import CLAUSE_ENDS, clause_end
from wuku.values.types import COUNTRY, DATE, KIND, ORGANISATION, QUANTITY, types_by_label

_LISTED = re.compile(rf"\n([^{CLAUSE_ENDS}:\0]{{1,8}}): ?$")
_CUE_REACH = 12
_NEAR = 4


class AssertionReader:
    def __init__(self, table: Table) -> None:
        self._types = types_by_label(table)
        self._before = {row.name: phrase_set(row.before, row.keys) for row in table.attributes}
        self._after = {row.name: phrase_set(row.after) for row in table.attributes}
        self._copulas = phrase_set(table.words_for("copula"))
        self._objects = phrase_set(table.words_for("object"), table.words_for("copula"))
        self._hedges = Hedges(table)
        self._fillers = phrase_set(table.words_for("filler"), ": ")

    def is_listed(self, text: str, span: Span) -> bool:
        """Whether a quantity follows its key on a line of its own, as in 全长：1219毫米."""
        listed = _LISTED.search(text, max(0, span.start - _CUE_REACH), span.start)
        return bool(listed and self._types[span.label] is QUANTITY and listed[1] in self._before[span.label])

    def is_asserted(self, text: str, clause_start: int, span: Span) -> bool:
        """Whether one of its attribute's cues stands by a value, and nothing makes it a plan or denies it."""
        lead = text[max(clause_start, span.start - LEAD_REACH) : span.start]
        rest = words_of(text[span.end : clause_end(text, span.end, LEAD_REACH)])[:_CUE_REACH]
        if self._hedges.find(text, span.start, span.end, span.label):
            return False
        before, after, kind = self._before[span.label], self._after[span.label], self._types[span.label]
        distance = next((start for start, _ in after.spans(rest)), _CUE_REACH)
        if kind is QUANTITY:
            while (filler := self._fillers.ending_at(lead, len(lead))) and not before.ending_at(lead, len(lead)):
                lead = lead[: -len(filler)]
            cue = before.ending_at(lead, len(lead))
            return len(cue) > 1 or bool(cue and len(words_of(lead)) <= 2)  # 长 alone may be of the barrel
        if kind is COUNTRY:  # a country's forces use many things that are not its own
            return distance == 0 or text[span.end : span.end + 1] == MASK
        if kind is KIND:
            words = words_of(lead)
            other_verbs = set(self._objects.find(words[1:])) - {"的", "由"}
            return bool(self._copulas.starting_at(words, 0)) and not other_verbs
        if kind is DATE:
            return distance <= _NEAR or bool(before.ending_at(lead, len(lead)))
        if not (before.meanings or after.meanings) or distance <= 1:
            return True
        is_introduced = bool(before.find(words_of(lead)[-_NEAR:]))
        return is_introduced and (distance < _CUE_REACH or kind is not ORGANISATION)
