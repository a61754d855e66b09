"""What tells one thing from another across documents.

Within one text a shared designation is enough (see `wuku.linking.clusters`). Across a corpus it is not: 59式 is a tank,
a pistol and a gun. So a name has a handle, which must be equal, and traits, which must not clash.
"""

import re
from typing import NamedTuple

Words = frozenset[str]

SINGLE, CLASS = "single", "class"
_MOST_YEARS_APART = 3  # two infoboxes of one ship can differ by so much; a name passes on after longer
_NUMBER = re.compile("[0-9]+")
_NUMBER_CODE = re.compile("[0-9]{1,2}(?:[a-z-].*)?|[1-9][0-9]{2}")  # 59式, 21型: each army has its own
_COMMON_CODE = re.compile("(?:m|mk|[a-z](?=[0-9](?![0-9])))[0-9]+[a-z0-9]{0,3}")  # M16, Mk2, F-1
_SHORT_CODE = re.compile("[a-z][0-9]{2}")  # T-50 is a fighter and a trainer


class Profile(NamedTuple):
    """A name taken apart, with what its document says of the thing."""

    code: str = ""  # its designation: 歼20, f35b, 民兵3
    core: str = ""  # its name, if it has no designation or is a ship: 猛禽, 辽宁
    variant: str = ""  # the 改 of 59式改
    level: str = ""  # SINGLE for one ship, CLASS for a class
    is_marked: bool = False  # whether a marker follows its designation or name: 59式
    series: str = ""  # the 民兵 of 民兵3
    nicknames: Words = frozenset()  # quoted or leading words, which can clash
    words: Words = frozenset()  # those, and words that may be nicknames or descriptions
    needs_word: bool = False  # 幻影F1 is not just any F1
    offers: Words = frozenset()  # the handles of its other names
    hull: str = ""
    year: int = 0
    class_code: str = ""  # the 052 of 052型“青岛”号
    noun: str = ""
    is_part: bool = False  # a 发动机 is no kind of 机
    has_rare_noun: bool = False  # one that the table lacks, which tends to mark a conversion: 运-9医疗救护机
    kind: str = ""  # the noun with its modifiers, as written
    modifiers: Words = frozenset()
    purposes: Words = frozenset()
    calibres: frozenset[float] = frozenset()
    sense: str = ""
    countries: Words = frozenset()

    @property
    def handle(self) -> str:
        return (self.code or self.core) + self.variant

    @property
    def family(self) -> str:
        """What it shares with its variants: f35 of F-35B."""
        number = _NUMBER.search(self.code)
        return self.code[: number.end()] if number else self.series or self.code or self.core

    @property
    def bases(self) -> list[str]:
        """The handles that its base may have, the nearest first: 苏30mk and then 苏30, for 苏-30MKI."""
        if self.level == SINGLE:
            return [self.class_code or self.core]
        name = self.code or self.core
        cuts = range(len(name), len(self.family) - 1, -1)
        shorter = [name[:cut] for cut in cuts if not (name[cut - 1 : cut].isdigit() and name[cut : cut + 1].isdigit())]
        return [base for base in dict.fromkeys([*shorter, self.series]) if base and base != self.handle]

    @property
    def is_numbered(self) -> bool:
        return bool(_NUMBER_CODE.fullmatch(self.code))

    @property
    def is_lettered(self) -> bool:
        """Whether its designation goes on after the number, as a variant's does."""
        return self.code not in ("", self.family)

    @property
    def is_distinctive(self) -> bool:
        """Whether its designation is unlikely to be another thing's too."""
        return bool(self.code) and not self.is_numbered and not _COMMON_CODE.fullmatch(self.code)

    @property
    def detail(self) -> tuple[int, ...]:
        serials = self.hull, self.year, self.class_code
        traits = self.countries, self.calibres, *serials, self.sense, self.nicknames, self.level
        return bool(self.code), bool(self.noun), sum(map(bool, traits)), len(self.noun), len(self.modifiers)

    def fits(self, other: "Profile") -> bool:
        """Whether two names, which have a handle in common, can be of one thing."""
        if self.is_instance_beside(other) or differ(self.sense, other.sense):
            return False
        if differ(self.hull, other.hull) or differ(self.class_code, other.class_code):
            return False
        if self.year and other.year and abs(self.year - other.year) > _MOST_YEARS_APART:
            return False
        if self.is_part != other.is_part and differ(self.noun, other.noun):
            return False
        if self.handle != other.handle:
            return self.is_like(other)
        shares_word = bool(self.words & other.words)
        if (self.needs_word or other.needs_word) and not shares_word:
            return False
        is_longer = any(a.endswith(b) or b.endswith(a) for a in self.nicknames for b in other.nicknames)
        if is_longer and not (shares_word or self.is_lettered):
            return False  # “海麻雀” is no translation of “麻雀”. Letters, as in C-130J, have named the variant already
        has_other_nickname = not shares_word and _clash(self.nicknames, other.nicknames)
        is_lettered = self.is_lettered and not self.is_numbered and not _clash(self.countries, other.countries)
        if not (self.is_distinctive or is_lettered or self.code and shares_word):  # P-8A says more than P-8
            return self.is_like(other) and not has_other_nickname
        # A nickname has several translations, and F-4“鬼怪” is called both a fighter and a bomber.
        if _clash(self.calibres, other.calibres) or has_other_nickname and _clash(self.countries, other.countries):
            return False
        is_loose = shares_word or not (_SHORT_CODE.fullmatch(self.code) or self.has_rare_noun or other.has_rare_noun)
        return self._fits_noun(other) or is_loose and self.noun[-1] == other.noun[-1]

    def is_instance_beside(self, other: "Profile") -> bool:
        """Whether one names a single ship, and the other a class or a type."""
        single, rest = (self, other) if self.level == SINGLE else (other, self)
        return single.level == SINGLE != rest.level and bool(rest.level or rest.code or rest.is_marked)

    def is_like(self, other: "Profile") -> bool:
        """Whether nothing but the names themselves tells the two apart."""
        if _clash(self.calibres, other.calibres) or _clash(self.countries, other.countries):
            return False
        if _clash(self.purposes, other.purposes):
            return False
        vague, exact = sorted((self, other), key=lambda profile: (len(profile.noun), len(profile.modifiers)))
        # 53式轻机枪 is not 53式重机枪, nor a 两栖攻击舰 a 航空母舰. A thing with a name is described more freely.
        is_nested = all(word in exact.kind for word in vague.modifiers)
        is_one_kind = vague.noun in ("", exact.noun) and bool(len(vague.noun) != 1 or vague.modifiers & exact.modifiers)
        is_named = not (self.is_numbered or other.is_numbered)
        return self._fits_noun(other) and (is_nested or is_one_kind and is_named)

    def is_kin_of(self, other: "Profile") -> bool:
        """Whether two designations are of one series, and so differ on purpose: 歼-16 and 歼-16D, F-22 and F-35."""
        if self.family == other.family or self.series and self.series in (other.series, other.core):
            return True
        if other.series and other.series == self.core:
            return True
        return bool(self.code and other.code) and _NUMBER.split(self.code)[0] == _NUMBER.split(other.code)[0]

    def is_variant_beside(self, other: "Profile") -> bool:
        """Whether it is a variant, and the other has the same number: RQ-4D beside RQ-4 or MQ-4C."""
        numbers = (_NUMBER.findall(profile.code)[:1] for profile in (self, other))
        return self.is_lettered and self.code != other.code and next(numbers) == next(numbers)

    def may_derive_from(self, base: "Profile") -> bool:
        if base.level == SINGLE or self.level == SINGLE and not (base.level or base.code):
            return False
        if (self.needs_word or base.needs_word) and not self.words & base.words:
            return False
        if self.is_distinctive and not self.series or self.class_code:
            return self._fits_noun(base) or self.noun[-1] == base.noun[-1]
        return self.is_like(base) and not (self.code and base.code and _clash(self.nicknames, base.nicknames))

    def _fits_noun(self, other: "Profile") -> bool:
        return self.noun.endswith(other.noun) or other.noun.endswith(self.noun)


def _clash(ours: frozenset[object], theirs: frozenset[object]) -> bool:
    return bool(ours and theirs and ours.isdisjoint(theirs))


def differ(ours: str, theirs: str) -> bool:
    return bool(ours and theirs and ours != theirs)
