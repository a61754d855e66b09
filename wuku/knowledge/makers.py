"""What tells one organisation from another: 三菱重工 is not 三菱电机, though 沈飞 is 沈阳飞机公司."""

import re
from functools import lru_cache
from typing import NamedTuple

from wuku.table.distinctions import Distinctions
from wuku.text.characters import HAN
from wuku.text.normalising import key_of
from wuku.text.phrases import phrase_set
from wuku.values.lists import without_remarks
from wuku.values.reader import ValueReader

_LONGEST_NAME = 200
_PARTNERS = re.compile(f"([{HAN}])[{HAN}]+[·.\\- ]+([{HAN}])")
_AND = re.compile("[和与及]")


class Maker(NamedTuple):
    """美国波音飞机公司 has the country 美国, the core 波音, the trade 飞机 and the noun 公司."""

    core: str
    trades: tuple[str, ...]
    noun: str
    place: str
    country: str
    parent: str
    is_bare: bool  # nothing but a core and a noun, so that its trade may have been left out
    short_names: tuple[str, ...]  # 波音 for 波音飞机公司; 沈飞; 洛马

    @property
    def handle(self) -> str:
        """What names of one organisation have in common. The @ keeps them apart from the names of things."""
        return "@" + "".join((self.parent, self.core or self.place, *self.trades))

    @property
    def offers(self) -> frozenset[str]:
        return frozenset(f"@{name}" for name in self.short_names)

    @property
    def detail(self) -> tuple[int, ...]:
        return len(self.handle), bool(self.noun), bool(self.place), bool(self.country)

    def fits(self, other: "Maker") -> bool:
        """Whether the two names can be of one organisation."""
        if _differ(self.country, other.country) or _differ(self.noun, other.noun) or _differ(self.place, other.place):
            return False
        return self.handle == other.handle or self._is_short_for(other) or other._is_short_for(self)

    def _is_short_for(self, other: "Maker") -> bool:
        return self.handle in other.offers and (self.is_bare or self.core != other.core or bool(other.parent))


def _differ(ours: str, theirs: str) -> bool:
    return bool(ours and theirs and ours != theirs)


class MakerParser:
    def __init__(self, values: ValueReader, distinctions: Distinctions) -> None:
        self._countries = values.countries
        self._sound_of = distinctions.sound_of
        self._heirs = distinctions.words("same country")
        self._nouns = distinctions.words("maker noun")
        self._trades = {word: word for word in distinctions.words("usual trade")} | distinctions.words("trade")
        self._usual = {self._trades[word] for word in distinctions.words("usual trade")}
        self._endings = phrase_set(self._nouns, self._trades, distinctions.words("maker filler"))
        self._places = phrase_set(distinctions.words("place"))
        self._company = next(iter(self._nouns.values()), "")
        self.parse = lru_cache(maxsize=20_000)(self._parse)

    def ends_in_noun(self, normalised: str, shortest: int = 1) -> bool:
        word = self._endings.ending_at(normalised, len(normalised))
        return word in self._nouns and len(word) >= shortest

    def split(self, normalised: str) -> list[str]:
        """The two makers of 贝尔公司和波音公司. 共和公司 is one."""
        cuts = [match.start() for match in _AND.finditer(normalised) if self.ends_in_noun(normalised[: match.start()])]
        starts = [0, *(cut + 1 for cut in cuts)]
        return [
            normalised[start:end] for start, end in zip(starts, [*cuts, None], strict=True) if normalised[start:end]
        ]

    def _parse(self, normalised: str) -> Maker:
        name = without_remarks(normalised[:_LONGEST_NAME]) or normalised[:_LONGEST_NAME]
        key = key_of(name).replace("&", "") or name
        country = self._countries.starting_at(key, 0)
        country = country if len(country) > 1 and country != key else ""
        maker = self._unit(key.removeprefix(country), country)
        is_whole = not maker.parent and (maker.core in maker.short_names or not maker.trades)
        if is_whole and (partners := _PARTNERS.match(name.removeprefix(country))):
            maker = maker._replace(short_names=(*maker.short_names, partners[1] + partners[2]))
        usual_name = self._countries[country] if country else ""
        return maker._replace(country=self._heirs.get(usual_name, usual_name))

    def _unit(self, words: str, country: str = "") -> Maker:
        end, endings = len(words), list[str]()
        while (word := self._endings.ending_at(words, end)) and not (len(word) == 1 and end == 2):  # 中船 is a name
            endings.insert(0, word)
            end -= len(word)
        # 三菱重工长崎造船所 is the yard at 长崎, and has 三菱 for its parent.
        cuts = [past for start, past in self._endings.spans(words[:end]) if start > 1 and past - start > 1]
        if cuts and end - cuts[-1] > 1:
            parent, unit = self._unit(words[: cuts[-1]]), self._unit(words[cuts[-1] :].removeprefix("的"))
            is_named = not any(map(str.isdigit, unit.core)) and bool(unit.trades)
            own_names = (unit.handle[1:], *(() if unit.core else unit.short_names)) if is_named else ()
            return unit._replace(parent=parent.core or parent.handle[1:], short_names=own_names)
        place = self._places.starting_at(words, 0)
        core = self._sound_of(words[len(place) : end]) if end > len(place) else ""
        nouns = [self._nouns[word] for word in endings if word in self._nouns]
        noun = nouns[-1] if nouns else ""
        trades = tuple(dict.fromkeys(self._trades[word] for word in endings if word in self._trades))
        short_names = [core] if core and trades and self._usual.issuperset(trades) else []
        if not core and len(trades) == 1 and (place or country) and noun in ("", self._company):
            short_names.append((place or country)[0] + endings[0][0])
        is_bare = len(nouns) == len(endings)
        core = core if core or trades or place else country + words
        return Maker(core, trades, noun, place, "", "", is_bare, tuple(short_names))
