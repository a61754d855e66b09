"""Finding the names in a text: the title's variants, the corpus's other titles, and whatever is shaped like a name."""

import re
from typing import NamedTuple

from annotate.matching.boundaries import NameGrower
from annotate.matching.candidates import CandidateFinder, Needs
from annotate.matching.cores import CoreFinder, looks_proper
from annotate.matching.gazetteer import Gazetteer
from wuku.linking.names import HAN, LETTERS, ParsedName
from wuku.table import Attribute, Table
from wuku.text.phrases import phrase_set
from wuku.values.quantities import FoundQuantity

_HULL_NUMBER = re.compile(r"(?<![0-9A-Za-z])[0-9]{2,4} $")
_ENDS_IN_HAN = re.compile(f"[{HAN}]$")
_LATIN = re.compile(f"[{LETTERS}]")
_LOOK_AROUND = 99


class Name(NamedTuple):
    start: int
    end: int
    noun: Attribute | None
    evidence: str
    certain: bool


class NameFinder:
    def __init__(self, table: Table, gazetteer: Gazetteer, stems: CoreFinder) -> None:
        self._stems = stems
        self._grower = NameGrower(table, stems)
        self._seeds = CandidateFinder(table, gazetteer, stems, self._grower)
        self._brands = phrase_set(
            brand for brand in gazetteer.brands if looks_proper(brand) and not stems.is_stop(brand)
        )
        self._not_names = phrase_set(table.words_for("not a name"))

    def find(
        self, text: str, title: str, own: ParsedName, taken: bytearray, quantities: list[FoundQuantity]
    ) -> list[Name]:
        """The names outside what is `taken`, in order. Certain ones do not overlap."""
        own_words = phrase_set(word for word in (*own.stems, *own.brands) if not self._stems.is_stop(word))
        calibres = {start: end for start, end, quantity in quantities if quantity.is_calibre and text[start].isdigit()}
        calibre_starts = {end: start for start, end in calibres.items()}
        seeds = self._seeds.find(text, title, own, {start: end for start, end, _ in quantities})
        names: list[Name] = []
        reached = 0
        for seed in sorted(seeds, key=lambda seed: (seed.start, -seed.end)):
            if seed.start < reached or taken.find(1, seed.start, seed.end) >= 0:
                continue
            ceiling = taken.find(1, seed.end, seed.end + _LOOK_AROUND)
            nouns = self._grower.nouns
            noun = nouns.meanings.get(nouns.ending_at(title, len(title))) if seed.evidence == "title" else None
            extent = self._grower.grow(text, seed.end, len(text) if ceiling < 0 else ceiling, calibres, own_words, noun)
            met = Needs.NOUN if extent.noun else Needs.MARKER if extent.marked else Needs.NOTHING
            if (
                met < min(seed.needs, seed.may_need)
                or not extent.noun
                and self._not_names.starting_at(text, extent.end)
            ):
                continue
            name = Name(seed.start, extent.end, extent.noun, seed.evidence, met >= seed.needs)
            if name.certain:
                floor = max(reached, taken.rfind(1, max(0, name.start - _LOOK_AROUND), name.start) + 1)
                name = name._replace(start=self._grow_left(text, floor, name, title, own, calibre_starts))
                names += self._doubtful_lead(text, floor, name)
                reached = name.end
            names.append(name)
        return names

    def _grow_left(
        self, text: str, floor: int, name: Name, title: str, own: ParsedName, calibres: dict[int, int]
    ) -> int:
        """Take in modifiers, a calibre or a hull number, and a brand or country where a title has it there."""
        start = name.start
        if name.noun and self._grower.generic.starting_at(text, start):  # nothing but generic words so far
            while (word := self._grower.modifiers.ending_at(text, start))[1:] and start - len(word) >= floor:
                start -= len(word)
        joint = start - (text[start - 1 : start] == " ")
        if name.noun and calibres.get(joint, -1) >= floor:
            return calibres[joint]
        if hull := _HULL_NUMBER.search(text, max(floor, start - 5), start):
            return hull.start()
        lead = title[: max(0, title.find(text[start : start + 2]))].rstrip()
        if lead[-1:].isalnum() and text.endswith(lead, floor, joint) and lead.count("(") == lead.count(")"):
            return joint - len(lead)
        own_words = (word for word in (*own.brands, *own.stems, *own.prefixes) if text.endswith(word, floor, joint))
        brand = max(own_words, key=len, default="") or self._brands.ending_at(text, start)
        if len(brand) > 1 and joint - len(brand) >= floor and not self._stems.is_stop(brand):
            return joint - len(brand)
        return start

    def _doubtful_lead(self, text: str, floor: int, name: Name) -> list[Name]:
        """An unknown word in front of a code may be its maker or a part of it: 德拉格诺夫SVD式."""
        if not _LATIN.match(text, name.start):
            return []
        joint = name.start - (text[name.start - 1 : name.start] == " ")
        start = self._stems.start_of(text, floor, joint, self._grower.generic)
        if not looks_proper(text[start:joint]):
            return []
        return [name._replace(start=start, end=name.start + 1, certain=False)]

    def opening_name(self, text: str, end: int) -> int | None:
        """The start of a name that is known only by the gloss after it: 西布玛斯（SIBMAS）是…"""
        start = self._stems.start_of(text, 0, self._grower.generic.run_ending_at(text, end), self._grower.nouns)
        return start if start < end - 1 and text[start - 1 : start] in ("", "\n", "。", "“") else None
