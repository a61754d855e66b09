"""What tells one thing from another across documents.

Within one text a shared designation is enough (see `wuku.linking.clusters`). Across a corpus it is not: 59式 is a tank,
a pistol and a gun. So a name is taken apart into a handle, which must be equal, and traits, which must not clash.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wuku.knowledge.claims import ClaimReader
from wuku.linking.names import HAN, NameParser, without_sense
from wuku.text.normalising import key_of, normalise
from wuku.text.phrases import phrase_set
from wuku.values.lists import without_remarks

Words = frozenset[str]

_LATIN_RUN = re.compile(f"[^\\W_{HAN}]+")
_NUMERALS = "一二三四五六七八九十"
_LEFT_OVER = re.compile(f"(?![{_NUMERALS}和及与])[{HAN}]")
_AFTER_CHINESE = re.compile(f"[^{HAN}]+$")
_COMMON_CODE = re.compile("(?:m|mk|[a-z](?=[0-9]$))?[0-9]+[a-z0-9]{0,3}")  # 59, M16, Mk2, F-1: many things have them
_LONGEST_NAME = 200


class Profile(NamedTuple):
    key: str
    codes: Words
    stems: Words
    brands: Words
    singles: Words  # the names of one ship, as against a class or a type
    variant: Words  # what is left over: the 改 of 59式改, the M of “白杨”-M
    is_marked: bool  # whether a stem has 号, 级, 式 or the like after it
    noun: str
    modifiers: Words
    calibres: frozenset[float]
    sense: str
    countries: Words

    @property
    def handles(self) -> list[tuple[Words, Words]]:
        """What it can be looked up by. A name looks for others by the first."""
        names = [self.singles] if self.singles else [self.codes, self.stems]
        return [(name, self.variant) for name in names if name] or [(frozenset([self.key]), frozenset())]

    @property
    def is_distinctive(self) -> bool:
        """Whether its designation is unlikely to be another thing's too."""
        return not all(map(_COMMON_CODE.fullmatch, self.codes))

    @property
    def detail(self) -> tuple[int, ...]:
        traits = self.stems, self.is_marked, self.noun, self.calibres, self.sense, self.modifiers, self.countries
        return bool(self.codes), sum(map(bool, traits)), len(self.noun), len(self.modifiers)

    def fits(self, other: "Profile") -> bool:
        """Whether two names with a handle in common can be of one thing."""
        if _clash(self.codes, other.codes) or _differ(self.sense, other.sense) or _clash(self.calibres, other.calibres):
            return False
        if self.is_instance_beside(other):
            return False
        if self.key == other.key and (self.stems or self.brands) and not self.is_marked:
            return self._fits_noun(other)
        is_same_code = bool(self.codes & other.codes)
        if is_same_code and self.stems & other.stems:  # F-4“鬼怪” is called a fighter and a bomber
            return self.noun[-1:] == other.noun[-1:] or self._fits_noun(other)
        if is_same_code and self.is_distinctive:  # a nickname has several translations
            return self._fits_noun(other) and not (
                self.stems and other.stems and _clash(self.countries, other.countries)
            )
        if (_clash(self.stems, other.stems) or _clash(self.brands, other.brands)) and not self.singles:
            return False
        return self.fits_kind_of(other)

    def is_instance_beside(self, other: "Profile") -> bool:
        """Whether one names a single ship, and the other a class or a type."""
        single, rest = (self, other) if self.singles else (other, self)
        return bool(single.singles and not rest.singles and (rest.is_marked or rest.codes))

    def fits_kind_of(self, other: "Profile") -> bool:
        """Whether nothing but the names themselves tells the two apart."""
        vague, exact = sorted((self, other), key=lambda profile: (len(profile.noun), len(profile.modifiers)))
        # 轻机枪 is not 重机枪, nor 无后坐力炮 a 火箭炮.
        is_nested = all(word in exact.modifiers or word in exact.noun for word in vague.modifiers)
        is_alike = is_nested or bool(self.stems & other.stems) and vague.noun in ("", exact.noun)
        clashes = _clash(self.calibres, other.calibres) or _clash(self.countries, other.countries)
        return self._fits_noun(other) and is_alike and not clashes and not _differ(self.sense, other.sense)

    def _fits_noun(self, other: "Profile") -> bool:
        return self.noun.endswith(other.noun) or other.noun.endswith(self.noun)


def _clash(ours: frozenset[object], theirs: frozenset[object]) -> bool:
    return bool(ours and theirs and ours.isdisjoint(theirs))


def _differ(ours: str, theirs: str) -> bool:
    return bool(ours and theirs and ours != theirs)


class Profiler:
    def __init__(self, reader: ClaimReader) -> None:
        table, self._values, self._distinctions = reader.table, reader.values, reader.distinctions
        named = table.of_type("name", "part")
        self._name_parser = NameParser(table, reader.values)
        self._nouns = phrase_set(table.words_for("noun", *named))
        self._modifiers = set(table.words_for("modifier", *named))
        self._variant_markers = phrase_set(self._distinctions.variant_markers)
        countries = (name for name in table.countries if len(name) > 1)
        self._generic = phrase_set(self._nouns.meanings, self._modifiers, table.words_for("marker"), countries)
        self._of_name = lru_cache(maxsize=None)(self._take_apart)

    def profile(self, name: str, kinds: Iterable[str] = (), countries: Iterable[str] = ()) -> Profile:
        """`kinds` and `countries` are what the name's own document says of it."""
        profile = self._of_name(name)
        noun = profile.noun or min(filter(None, map(self.noun_of, kinds)), default="")
        lands = (self._distinctions.countries.get(country, country) for country in profile.countries or countries)
        return profile._replace(noun=noun, countries=frozenset(lands))

    def noun_of(self, normalised: str) -> str:
        name = _AFTER_CHINESE.sub("", without_remarks(normalised[:_LONGEST_NAME]))
        noun = self._nouns.ending_at(name, len(name))
        return self._distinctions.nouns.get(noun, noun)

    def _roles(self, name: str) -> list[str]:
        """The 警用型 of 直-9警用型直升机, though not 轻型, which is a modifier."""
        ends = (end for start, end in self._variant_markers.spans(name) if _LEFT_OVER.match(name[start - 1 : start]))
        return [name[end - 3 : end] for end in ends if self._generic.ending_at(name, end) not in self._modifiers]

    def _take_apart(self, spelling: str) -> Profile:
        normalised = normalise(spelling)
        name = without_sense(normalised)[:_LONGEST_NAME]
        signature = self._name_parser.parse(name)
        calibres = [found for found in self._values.quantities.find(name) if found[2].is_calibre]
        rest = name
        for start, end, _ in calibres:
            rest = rest[:start] + " " * (end - start) + rest[end:]
        for word in sorted({*signature.stems, *signature.brands, *signature.prefixes}, key=lambda w: (-len(w), w)):
            rest = rest.replace(word, " ")
        generic = self._generic.find(rest)
        left_over = _LEFT_OVER.findall(rest)
        for character in "".join(generic):
            if character in left_over:
                left_over.remove(character)
        known = " ".join([*signature.codes, *signature.stems])
        left_over += [run for run in map(key_of, _LATIN_RUN.findall(rest)) if run not in known]
        left_over += self._roles(name) if signature.codes else []
        stems = {  # 长征三号 is a designation, and no ship
            stem: marker for stem, marker in signature.stems.items() if stem.rstrip(_NUMERALS) not in signature.prefixes
        }
        singles = {stem for stem, marker in stems.items() if marker in self._distinctions.single_markers}
        sense = normalised.removeprefix(without_sense(normalised))[:_LONGEST_NAME]
        hull_numbers = self._name_parser.parse(sense[1:-1]).codes if singles and sense.isascii() else set()
        return Profile(
            key=key_of(normalised),
            codes=frozenset(signature.codes | hull_numbers),
            stems=frozenset(stems.keys() | (set() if signature.codes else signature.brands)),
            brands=frozenset(signature.brands),
            singles=frozenset(singles),
            variant=frozenset(left_over),
            is_marked=any(stems.values()),
            noun=self.noun_of(name),
            modifiers=frozenset(generic) & self._modifiers,
            calibres=frozenset(round(quantity.high, 4) for _, _, quantity in calibres),
            sense=key_of(sense),
            countries=frozenset(self._values.countries[word] for word in generic if word in self._values.countries),
        )
