"""The one test for plans, rumours and denials. The text is normalised, and its spans may be masked."""

from wuku.table import Attribute, Table
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.sentences import clause_end, clause_start, sentence_end, sentence_start
from wuku.values.types import DATE

_LEAD, _REST = 24, 12  # characters before and after a value in which a hedge bears on it
_REACH = 200  # likewise, of a sentence
_ROLES = ("hedge", "rumour", "denial")


class Hedges:
    """Reads three roles of words.csv.

    A `hedge` (计划, 并非) bears on the rest of its clause, a `rumour` (传言, 如果) on the rest of its sentence, and a
    `denial` (否认) on its whole sentence. A longer `not a cue` word (计划经济) hides the hedge inside it.
    """

    def __init__(self, table: Table) -> None:
        def words(role: str, row: Attribute) -> Phrases[bool]:
            hiding = dict.fromkeys(table.words_for("not a cue"), False)
            return Phrases(hiding | dict.fromkeys(table.words_for(role, row), True))

        self._hedges, self._rumours, self._denials = (
            {row.name: words(role, row) for row in table.attributes} for role in _ROLES
        )
        self._any = phrase_set(*(table.words_for(role, *table.attributes) for role in _ROLES))
        self._events = {row.name: phrase_set(row.after) for row in DATE.attributes(table)}

    def find(self, text: str, start: int, end: int, label: str) -> str:
        """The word that keeps the text from giving text[start:end] as a true value of an attribute, or ""."""
        if not self._any.find(text[max(0, start - _REACH) : end + _REACH]):
            return ""  # most text has no such word, and the full test is slow
        opening = sentence_start(text, start)
        return (
            _first(self._hedges[label], text[clause_start(text, start, _LEAD) : end] + self._rest(text, end, label))
            or _first(self._rumours[label], text[opening:start])
            or _first(self._denials[label], text[opening : sentence_end(text, end)])
        )

    def _rest(self, text: str, end: int, label: str) -> str:
        """The words between a date and its event: 2015年[将会]退役."""
        if label not in self._events:
            return ""
        rest = text[end : clause_end(text, end, _REST)]
        return rest[: next((start for start, _ in self._events[label].spans(rest)), None)]


def _first(words: Phrases[bool], text: str) -> str:
    return next((word for word in words.find(text) if words[word]), "")
