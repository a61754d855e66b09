"""Cue words: the words beside a value that say which attribute it is."""

from collections.abc import Sequence
from typing import NamedTuple

from wuku.table import Attribute, Table
from wuku.text.phrases import Phrases

_FIRM_REACH = 4


class Cue(NamedTuple):
    word: str
    attribute: Attribute
    learned: bool = False
    distance: int = 0  # characters between it and the value

    @property
    def is_firm(self) -> bool:
        """One character, such as 由 or 长, says too little to overrule an infobox."""
        return len(self.word) > 1 and self.distance <= _FIRM_REACH

    def __str__(self) -> str:
        return f"{'learned ' if self.learned else ''}cue {self.word}"


class Meaning(NamedTuple):
    """What a word beside a value says: the attributes that it is a cue for, and those that it rules out."""

    cues: tuple[Cue, ...] = ()
    barred: frozenset[Attribute] = frozenset()


SILENT = Meaning()


class LearnedCue(NamedTuple):
    side: str
    word: str
    attribute: str
    support: int


def words_under(table: Table, role: str, scope: str) -> list[str]:
    """The words of a role whose `for` is just this attribute or type."""
    return table.words.get(role, {}).get(scope, [])


class Siblings:
    """Attributes that compete for the same spans, with the words on either side that tell them apart."""

    def __init__(self, table: Table, rows: Sequence[Attribute], learned: Sequence[LearnedCue] = ()) -> None:
        self.rows = rows
        self.before, self.after = (self._meanings(table, side, learned) for side in ("before", "after"))

    def _meanings(self, table: Table, side: str, learned: Sequence[LearnedCue]) -> Phrases[Meaning]:
        """Listed words overrule learned ones."""
        rows = {row.name: row for row in self.rows}
        meanings = {
            cue.word: Meaning((Cue(cue.word, rows[cue.attribute], True),))
            for cue in learned
            if cue.side == side and cue.attribute in rows
        }
        cues = {row: set(getattr(row, side)) for row in self.rows}
        bars = {row: set(table.words_for(f"not {side}", row)) - cues[row] for row in self.rows}
        mutes = {row: set(table.words_for("not a cue", row)) for row in self.rows}
        listed = set().union(*cues.values())
        for word in listed.union(*bars.values(), *mutes.values()):
            # A word that is listed against one attribute must not hide the cue of another that it holds.
            fits = {word} if word in listed else {cue for cue in listed if _holds(word, cue, side)}
            spoken_for = (row for row in self.rows if fits & cues[row] and word not in bars[row] | mutes[row])
            barred = frozenset(row for row in self.rows if word in bars[row])
            meanings[word] = Meaning(tuple(Cue(word, row) for row in spoken_for), barred)
        return Phrases(meanings)

    def ending_at(self, text: str, end: int) -> Meaning:
        return self.before.meanings.get(self.before.ending_at(text, end), SILENT)

    def starting_at(self, text: str, start: int) -> Meaning:
        return self.after.meanings.get(self.after.starting_at(text, start), SILENT)

    def beside(self, text: str, start: int, end: int) -> Meaning:
        """What the words that touch a value say."""
        before, after = self.ending_at(text, start), self.starting_at(text, end)
        if before is after is SILENT:
            return SILENT
        return Meaning(after.cues + before.cues, before.barred | after.barred)

    def following(self, text: str, start: int, end: int, taken: bytearray, barred: frozenset[Attribute]) -> Meaning:
        """The first cue in a stretch, unless a word before it rules its attribute out. Taken text is passed over."""
        for first, last in self.after.spans(text[start:end]) if start < end else ():
            if taken.find(1, start + first, start + last) < 0:
                meaning = self.after[text[start + first : start + last]]
                barred |= meaning.barred
                if meaning.cues:
                    distance = taken.count(0, start, start + first)
                    cues = (cue._replace(distance=distance) for cue in meaning.cues if cue.attribute not in barred)
                    return Meaning(tuple(cues), barred)
        return Meaning((), barred)


def _holds(word: str, cue: str, side: str) -> bool:
    return word.endswith(cue) if side == "before" else word.startswith(cue)
