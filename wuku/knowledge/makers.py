"""What tells one organisation from another: 三菱重工 is not 三菱电机, though 沈飞 is 沈阳飞机公司.

A name is cut into the table's common words (nouns, trades and fillers) and the proper names between them. Names with
the same proper name and trades have one handle. Others are linked only if one `stands_for` the other.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from wuku.knowledge.profiles import Words, differ
from wuku.table.distinctions import Distinctions
from wuku.text.characters import HAN
from wuku.text.normalising import key_of
from wuku.text.phrases import phrase_set
from wuku.values.lists import without_remarks
from wuku.values.numbers import parse_number
from wuku.values.reader import ValueReader

_LONGEST_NAME, _LONGEST_CORE = 200, 20
_SHORTEST_PART = 3  # of a proper name that can stand for the whole
_SHORTEST_MISSPELT, _SHORTEST_MISSPELT_LATIN = 4, 7
_PARTNERS = re.compile(f"([{HAN}])[{HAN}]+[·.\\- 和]+([{HAN}])")
_AFTERWORD = re.compile(f"\\(.*|(?<=[{HAN}]{{3}})[0-9]+[艘架辆]$")  # a remark that was cut off, or a count
_INITIALS = re.compile(f"[a-z]+(?=[{HAN}]{{{_SHORTEST_PART}}})")  # of a parent: FN赫斯塔尔
_AND = re.compile("[和与及]")
_ORDINAL = re.compile("第?([〇零一二三四五六七八九十]+)(?=研究|[院所厂])|第([〇零一二三四五六七八九十]+|[0-9]+)")
_NUMBERED = re.compile("(?<![0-9a-z])[1-9][0-9]{1,3}$")  # 708所 is known by its number alone


class Maker(NamedTuple):
    """美国波音飞机公司 has the country 美国, the core 波音, the trade 飞机 and the noun 公司."""

    core: str  # its proper name; or else its place; or nothing, as in 国防研究院
    trades: Words
    noun: str
    place: str
    country: str
    is_site: bool  # a yard, works or bureau, rather than a firm
    is_branch: bool  # a part of the firm that it names: 三菱重工长崎造船所
    is_bare: bool  # its trade may have been left out
    optional_trades: Words
    abbreviations: Words  # 沈飞, 洛马
    shorter_cores: Words  # those of names that leave something out and could mean others too: 长崎, 米高扬
    own_cores: Words  # its own name, without its parent's or its town's
    likenesses: Words  # what it shares with other spellings of a foreign name

    @property
    def handle(self) -> str:
        """The @ keeps it apart from the names of things."""
        return "@" + self.core + "".join(sorted(self.trades))

    @property
    def handles(self) -> dict[str, bool]:
        """What it shares with any name that it stands for or that stands for it, and whether that is its own."""
        others = self.abbreviations | self.shorter_cores | self.own_cores
        own = filter(None, (self.core, *self.likenesses))
        return {f"@{core}": False for core in others} | {f"@{core}": True for core in own} | {self.handle: True}

    @property
    def detail(self) -> tuple[int, ...]:
        return len(self.handle), bool(self.noun), bool(self.place), bool(self.country)

    def fits(self, other: "Maker") -> bool:
        """Whether nothing beside their cores and trades tells the two apart."""
        if differ(self.country, other.country) or differ(self.noun, other.noun) or differ(self.place, other.place):
            return False
        if self.core != other.core:
            return True
        return not any(one.is_branch and one.place and not two.place for one, two in ((self, other), (other, self)))

    def stands_for(self, other: "Maker") -> bool:
        """Whether this is a short, misspelt or needlessly long way to name the other."""
        if self.core == other.core:
            return self._omits_trade_of(other)
        if not self.likenesses.isdisjoint(other.likenesses):
            return self.trades == other.trades or len(self.core) > 2 and self._omits_trade_of(other)
        if self.core in other.abbreviations:
            return self.trades <= other.trades and not (self.place or other.is_branch)
        is_short = self.core in other.shorter_cores and self.is_site == other.is_site
        return (is_short or other.core in self.own_cores) and self.trades == other.trades

    def _omits_trade_of(self, other: "Maker") -> bool:
        """波音公司 is 波音飞机公司, but a firm is neither its division nor its yard in some town."""
        is_part = other.is_branch or other.is_site and bool(other.place) and not (self.place or self.trades)
        if is_part and not self.is_branch or self.core == self.place and not self.is_site:
            return False
        is_open = self.is_bare or bool(self.trades)
        return is_open and self.trades < other.trades and other.trades - self.trades <= other.optional_trades

    def may_be(self, other: "Maker") -> bool:
        return self.fits(other) and (self.handle == other.handle or self.stands_for(other) or other.stands_for(self))


@dataclass
class _Unit:
    """One body in a name. 三菱重工长崎造船所 has two."""

    name: str = ""
    place: str = ""
    words: list[str] = field(default_factory=list)


class MakerParser:
    def __init__(self, values: ValueReader, distinctions: Distinctions) -> None:
        words = distinctions.words
        self._countries, self._heirs = values.countries, words("same country")
        self._sound_of, self._sounds = distinctions.sound_of, words("same sound")
        self._nouns, self._sites, self._branches = words("maker noun"), words("site noun"), words("branch noun")
        self._company = next(iter(self._nouns.values()), "")
        self._trades = {word: word for word in (*words("usual trade"), *words("maker title"))} | words("trade")
        self._usual = frozenset(self._trades[word] for word in words("usual trade"))
        self._titles = frozenset(self._trades[word] for word in words("maker title"))
        self._parent_markers = words("parent marker")
        self._common = phrase_set(self._nouns, self._trades, words("maker filler"), self._parent_markers)
        self._leads, self._places = phrase_set(words("maker lead")), phrase_set(words("place"))
        self._marked_place = re.compile(f"[{HAN}]{{2,6}}?(?={'|'.join(map(re.escape, words('place marker'))) or '$.'})")
        self._place_markers = phrase_set(words("place marker"))
        self.parse = lru_cache(maxsize=20_000)(self._parse)

    def ends_in_noun(self, normalised: str, shortest: int = 1) -> bool:
        word = self._common.ending_at(normalised, len(normalised))
        return word in self._nouns and len(word) >= shortest

    def split(self, normalised: str) -> list[str]:
        """The two makers of 贝尔公司和波音公司. 共和公司 is one."""
        cuts = [match.start() for match in _AND.finditer(normalised) if self.ends_in_noun(normalised[: match.start()])]
        bounds = zip([0, *(cut + 1 for cut in cuts)], [*cuts, None], strict=True)
        return [normalised[start:end] for start, end in bounds if normalised[start:end]]

    def _parse(self, normalised: str) -> Maker:
        name = _AFTERWORD.sub("", without_remarks(normalised[:_LONGEST_NAME])) or normalised[:_LONGEST_NAME]
        country, key = self._without_country(_ORDINAL.sub(_in_digits, key_of(name).replace("&", "")) or name)
        *parents, unit = units = self._units(key)
        parent = "".join(parent.name for parent in parents)
        nouns = [word for word in unit.words if word in self._nouns]
        trade_words = [word for word in unit.words if word in self._trades]
        trades = frozenset(self._trades[word] for word in trade_words)
        is_site = bool(nouns) and nouns[-1] in self._sites
        place = next((unit.place for unit in reversed(units) if unit.place), "")
        core = self._sound_of(parent + unit.name) or place
        if nouns and (number := _NUMBERED.search(unit.name)):
            core, trades, parent = number[0], frozenset(), ""
        elif unit.name.isdigit() or not (core or trades):  # 航天科工三院 is not 航天科技三院
            words = (word for part in units for word in (part.name, *part.words) if word not in self._nouns)
            core = place + "".join(self._trades.get(word, word) for word in words) or country + key
        is_proper = core not in ("", place)
        is_foreign = is_proper and (core.isascii() or 2 * sum(map(self._sounds.__contains__, core)) >= len(core))
        is_division = (
            any(word in self._trades for word in unit.words[unit.words.index(nouns[0]) + 1 :]) if nouns else False
        )
        is_town_branch = bool(parent and unit.place and not unit.name)

        abbreviations, shorter, own = set[str](), {unit.place} if is_town_branch else set[str](), set[str]()
        noun = self._nouns[nouns[-1]] if nouns else "" if core else self._company
        if not unit.name and len(trades) == 1 and (place or country) and noun in ("", self._company):
            abbreviations.add((place or country)[0] + trade_words[0][0])
        if not parent and trades <= self._usual and (partners := _PARTNERS.match(name.removeprefix(country))):
            abbreviations.add(partners[1] + partners[2])
        if parent and len(unit.name) > 1 and not (unit.name.isdigit() or unit.name in self._countries):
            own.add(self._sound_of(unit.name))
        if initials := _INITIALS.match(core):
            own.add(core[initials.end() :])
        if is_site and is_proper and not core.isascii():  # 米高扬-古列维奇设计局; 高尔基城高尔基汽车厂
            shorter.update(core[:end] for end in range(_SHORTEST_PART, min(len(core), _LONGEST_CORE) - 1) if not parent)
            own.update(core[-size:] for size in range(_SHORTEST_PART, min(len(core), _LONGEST_CORE) - 1))
        usual_country = self._countries[country] if country else ""
        return Maker(
            core=core,
            trades=trades,
            noun=noun,
            place=place,
            country=self._heirs.get(usual_country, usual_country),
            is_site=is_site,
            is_branch=is_town_branch or is_division or bool(nouns) and nouns[-1] in self._branches,
            is_bare=is_foreign or len(nouns) == len(unit.words),
            optional_trades=self._usual | self._titles if is_proper else self._titles if place else frozenset(),
            abbreviations=frozenset(abbreviations),
            shorter_cores=frozenset(shorter),
            own_cores=frozenset(own),
            likenesses=self._likenesses(core) if is_foreign and len(core) <= _LONGEST_CORE else frozenset(),
        )

    def _without_country(self, key: str) -> tuple[str, str]:
        """A lead such as the 前 of 前苏联 goes too, though not that of 前进飞机厂."""
        start = 0
        while not self._opening(key, start) and (lead := self._leads.starting_at(key, start)):
            start += len(lead)
        key = key[start:] if self._opening(key, start) else key
        country = self._countries.starting_at(key, 0)
        return (country, key[len(country) :]) if 1 < len(country) < len(key) else ("", key)

    def _opening(self, key: str, start: int) -> bool:
        return len(self._countries.starting_at(key, start)) > 1 or bool(self._places.starting_at(key, start))

    def _units(self, key: str) -> list[_Unit]:
        units, reached = [_Unit()], 0
        ending = self._common.run_ending_at(key, len(key))
        for start, end in (*self._common.spans(key), (len(key), len(key))):
            word, before = key[start:end], key[reached:start]
            is_in_latin = word.isascii() and start < ending  # the inc of Vincent
            if word and (is_in_latin or len(word) == 1 and start < 2 and not before.isdigit()):  # 中船 is a name
                continue
            if before:
                last = units[-1]
                is_closed = last.name or any(w in self._nouns or w in self._parent_markers for w in last.words)
                if last.words and is_closed and not _AND.fullmatch(last.words[-1]):
                    units.append(_Unit())
                place, name = self._without_place(before)
                units[-1].name += name
                units[-1].place = place or units[-1].place
            units[-1].words += [word] if word else []
            reached = end
        return units

    def _without_place(self, words: str) -> tuple[str, str]:
        """The town and the name in 上海江南, 葫芦岛市渤海 or 三菱长崎."""
        place = ""
        while found := self._places.starting_at(words, 0) or (match := self._marked_place.match(words)) and match[0]:
            place, words = found, words[len(found) :]
            words = words.removeprefix(self._place_markers.starting_at(words, 0))
        if (last := self._places.ending_at(words, len(words))) and len(words) - len(last) > 1:
            return last, words[: -len(last)]
        return place, words

    def _likenesses(self, core: str) -> Words:
        """Two spellings that are one character apart have a form in common, with a ? in its place."""
        if len(core) == 2 and not core.isascii():
            return frozenset([self._sound_of(core, shortest=2) + "?"])
        if len(core) < (_SHORTEST_MISSPELT_LATIN if core.isascii() else _SHORTEST_MISSPELT):
            return frozenset() if core.isascii() else frozenset([core + "?"])  # a last consonant is often unwritten
        changed = (f"{core[:at]}?{core[at + 1 :]}" for at in range(len(core)) if not core[at].isdigit())
        return frozenset([*changed, *(f"{core[:at]}?{core[at:]}" for at in range(1, len(core) + 1))])


def _in_digits(ordinal: re.Match[str]) -> str:
    number = parse_number(ordinal[1] or ordinal[2])
    return str(number.low) if number else ordinal[0]
