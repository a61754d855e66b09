"""Finding the names in a text: the title's variants, the corpus's other titles, and whatever is shaped like a name."""

import re
from typing import NamedTuple

from annotate.cues import words_under
from annotate.matching.boundaries import NameGrower
from annotate.matching.candidates import CandidateFinder, Needs
from annotate.matching.cores import CoreFinder, looks_proper
from annotate.matching.gazetteer import Gazetteer
from wuku.linking.names import ParsedName
from wuku.table import Table
from wuku.text.characters import HAN, LETTERS
from wuku.text.phrases import phrase_set
from wuku.values.quantities import FoundQuantity
from wuku.values.reader import ValueReader
from wuku.values.types import NAME

_LEADING_NUMBER = re.compile(r"(?<![0-9A-Za-z])[0-9]{2,4} $")
_NICKNAME = re.compile(rf" ?([{HAN}]{{2,5}}?)(?= ?[(是])")  # an entry opens with its whole name: C-46突击队员是…
_LATIN = re.compile(f"[{LETTERS}]")
_LOOK_AROUND = 99


class Name(NamedTuple):
    start: int
    end: int
    noun: str
    note: str
    certain: bool


class NameFinder:
    def __init__(self, table: Table, gazetteer: Gazetteer, cores: CoreFinder, values: ValueReader) -> None:
        self._values = values
        self._cores = cores
        self._grower = NameGrower(table, cores)
        self.nouns = self._grower.nouns
        self._candidates = CandidateFinder(table, gazetteer, cores, self._grower)
        self._brands = phrase_set(
            brand for brand in gazetteer.brands if looks_proper(brand) and not cores.is_stop(brand)
        )
        # Not those for the type, which are its false markers, such as 型号.
        listed = (words_under(table, "not a name", row.name) for row in NAME.attributes(table))
        self._not_names = phrase_set(table.words_for("not a name"), *listed)

    def find(
        self, text: str, title: str, own: ParsedName, taken: bytearray, quantities: list[FoundQuantity]
    ) -> list[Name]:
        """The names outside what is `taken`, in order. Certain ones do not overlap."""
        own_words = phrase_set(word for word in (*own.cores, *own.brands) if not self._cores.is_stop(word))
        calibres = {
            start: end for start, end, size in quantities if text[start].isdigit() and self._values.stands_in_name(size)
        }
        calibre_starts = {end: start for start, end in calibres.items()}
        candidates = self._candidates.find(text, title, own, {start: end for start, end, _ in quantities})
        names: list[Name] = []
        reached = 0
        for candidate in sorted(candidates, key=lambda candidate: (candidate.start, -candidate.end)):
            if candidate.start < reached or taken.find(1, candidate.start, candidate.end) >= 0:
                continue
            ceiling = taken.find(1, candidate.end, candidate.end + _LOOK_AROUND)
            extent = self._grower.grow(
                text, candidate.end, len(text) if ceiling < 0 else ceiling, calibres, own_words, candidate.noun
            )
            met = Needs.NOUN if extent.noun else Needs.MARKER if extent.marked else Needs.NOTHING
            if (
                met < min(candidate.needs, candidate.may_need)
                or not extent.noun
                and self._not_names.starting_at(text, extent.end)
            ):
                continue
            name = Name(candidate.start, extent.end, extent.noun, candidate.note, met >= candidate.needs)
            if name.certain:
                floor = max(reached, taken.rfind(1, max(0, name.start - _LOOK_AROUND), name.start) + 1)
                name = name._replace(start=self._grow_left(text, floor, name, title, own, calibre_starts))
                if not (name.start or name.noun) and (nickname := _NICKNAME.match(text, name.end)):
                    is_one = self._cores.start_of(text, name.end, nickname.end(), ()) == nickname.start(1)
                    name = name._replace(end=nickname.end()) if is_one else name
                names += self._doubtful_lead(text, floor, name)
                reached = name.end
            names.append(name)
        return names

    def _grow_left(
        self, text: str, floor: int, name: Name, title: str, own: ParsedName, calibres: dict[int, int]
    ) -> int:
        """Take in modifiers, a calibre or a number, and a brand or country where a title has it there."""
        start = name.start
        if name.noun and self._grower.generic.starting_at(text, start):  # nothing but generic words so far
            while (word := self._grower.modifiers.ending_at(text, start))[1:] and start - len(word) >= floor:
                start -= len(word)
        joint = start - (text[start - 1 : start] == " ")
        if calibres.get(joint, -1) >= floor:
            return calibres[joint]
        if number := _LEADING_NUMBER.search(text, max(floor, start - 5), start):
            return number.start()
        lead = title[: max(0, title.find(text[start : start + 2]))].rstrip()
        if lead[-1:].isalnum() and text.endswith(lead, floor, joint) and lead.count("(") == lead.count(")"):
            return joint - len(lead)
        own_words = (word for word in (*own.brands, *own.cores, *own.prefixes) if text.endswith(word, floor, joint))
        brand = max(own_words, key=len, default="") or self._brands.ending_at(text, start)
        if len(brand) > 1 and joint - len(brand) >= floor and not self._cores.is_stop(brand):
            return joint - len(brand)
        return start

    def _doubtful_lead(self, text: str, floor: int, name: Name) -> list[Name]:
        """An unknown word in front of a code may be its maker or a part of it: 德拉格诺夫SVD式."""
        joint = name.start - (text[name.start - 1 : name.start] == " ")
        if not _LATIN.match(text, name.start) or self._cores.closes_with_stop(text, joint):
            return []
        start = self._cores.start_of(text, floor, joint, self._grower.generic)
        if not looks_proper(text[start:joint]):
            return []
        return [name._replace(start=start, end=name.start + 1, certain=False)]

    def opening_name(self, text: str, end: int) -> int | None:
        """The start of a name that is known only by the alias after it: 西布玛斯（SIBMAS）是…"""
        start = self._cores.start_of(text, 0, self._grower.generic.run_ending_at(text, end), self._grower.nouns)
        return start if start < end - 1 and text[start - 1 : start] in ("", "\n", "。", "“") else None
