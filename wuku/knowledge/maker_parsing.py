"""Taking a maker's name apart into the table's common words (nouns, trades, fillers) and the proper names between."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import dropwhile

from wuku.knowledge.makers import Maker
from wuku.knowledge.profiles import Words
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
_NUMERALS = "[〇零一二三四五六七八九十]+"
_NUMBERED = re.compile("(?<![0-9a-z])[1-9][0-9]{1,3}$")  # 708所 is known by its number alone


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
        noun = "|".join(map(re.escape, self._nouns)) or "$."
        self._ordinal = re.compile(f"第?({_NUMERALS})(?={noun})|第({_NUMERALS}|[0-9]+)")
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
        country, key = self._without_country(self._ordinal.sub(_in_digits, key_of(name).replace("&", "")) or name)
        *parents, unit = units = self._units(key)
        parent = "".join(parent.name for parent in parents)
        nouns = [word for word in unit.words if word in self._nouns]
        trades = frozenset(self._trades[word] for word in unit.words if word in self._trades)
        place = next((unit.place for unit in reversed(units) if unit.place), "")
        core = self._sound_of(parent + unit.name) or place
        if nouns and (number := _NUMBERED.search(unit.name)):
            core, trades, parent = number[0], frozenset(), ""
        elif unit.name.isdigit() or not (core or trades):  # 航天科工三院 is not 航天科技三院
            words = (word for part in units for word in (part.name, *part.words) if word not in self._nouns)
            core = place + "".join(self._trades.get(word, word) for word in words) or country + key
        noun = self._nouns[nouns[-1]] if nouns else "" if core else self._company
        is_proper, is_site = core not in ("", place), bool(nouns) and nouns[-1] in self._sites
        is_foreign = is_proper and (core.isascii() or 2 * sum(map(self._sounds.__contains__, core)) >= len(core))
        is_in_town = bool(parent and unit.place and not unit.name)
        # The name of a site can go on, as 米高扬-古列维奇 does, or open with a town that the table lacks.
        sizes = range(_SHORTEST_PART, min(len(core), _LONGEST_CORE) - 1)
        sizes = sizes if is_site and is_proper and not core.isascii() else range(0)
        shorter = [unit.place] if is_in_town else [] if parent else [core[:size] for size in sizes]
        usual_country = self._countries[country] if country else ""
        return Maker(
            core=core,
            trades=trades,
            noun=noun,
            place=place,
            country=self._heirs.get(usual_country, usual_country),
            is_site=is_site,
            is_branch=is_in_town or self._is_division(unit),
            is_bare=is_foreign or len(nouns) == len(unit.words),
            optional_trades=self._usual | self._titles if is_proper else self._titles if place else frozenset(),
            abbreviations=self._abbreviations(name.removeprefix(country), place or country, unit, noun, parent),
            shorter_cores=frozenset(shorter),
            own_cores=frozenset([*self._without_parent(core, unit, parent), *(core[-size:] for size in sizes)]),
            likenesses=self._likenesses(core) if is_foreign and len(core) <= _LONGEST_CORE else frozenset(),
        )

    def _is_division(self, unit: _Unit) -> bool:
        """As in 莱茵金属公司地面系统, or 莱茵金属地面系统分部."""
        from_noun = list(dropwhile(lambda word: word not in self._nouns, unit.words))
        return any(word in self._trades for word in from_noun[1:]) or not self._branches.keys().isdisjoint(from_noun)

    def _abbreviations(self, name: str, seat: str, unit: _Unit, noun: str, parent: str) -> Words:
        """The initials of a town and a trade, of two partners, or of two words."""
        trades, found = {self._trades[word]: word for word in reversed(unit.words) if word in self._trades}, []
        if seat and not unit.name and len(trades) == 1 and noun in ("", self._company):
            found += [seat[0] + word[0] for word in trades.values()]
        if not parent and self._usual.issuperset(trades) and (partners := _PARTNERS.match(name)):
            found.append(partners[1] + partners[2])
        is_chinese = not unit.name.isascii() and self._sounds.keys().isdisjoint(unit.name)
        if is_chinese and len(unit.name) == 4 and not (parent or trades):
            found.append(unit.name[::2])  # 空中客车
        return frozenset(found)

    def _without_parent(self, core: str, unit: _Unit, parent: str) -> Iterator[str]:
        if parent and len(unit.name) > 1 and not (unit.name.isdigit() or unit.name in self._countries):
            yield self._sound_of(unit.name)
        if initials := _INITIALS.match(core):
            yield core[initials.end() :]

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
