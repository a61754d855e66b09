"""What identifies a name, so that its variants can be told from other names."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from os.path import commonprefix

from wuku.table import Table
from wuku.text.characters import HAN, LETTERS
from wuku.text.normalising import key_of
from wuku.text.phrases import phrase_set
from wuku.text.sentences import CLAUSE_ENDS
from wuku.values.reader import ValueReader
from wuku.values.types import attributes_where

CODE = rf"[{LETTERS}0-9]+(?:(?:[./]|\.? ?- ?| +-)[{LETTERS}0-9]+){{0,30}}"
_NICKNAME = rf'[^“”"‘’、{CLAUSE_ENDS}]{{1,24}}(?:\([^()“”\n]{{1,50}}\))?'
QUOTED = f'(?:[“"]{_NICKNAME}[”"“]|‘{_NICKNAME}’)'

_SENSE = re.compile(r"\[[^\[\]]*\]$")
_ATOM = re.compile(rf"(?P<han>[{HAN}]+(?:[·-][{HAN}]+)*)(?P<number>[”’\"]?[- ]?(?=[0-9]))?|(?P<code>{CODE})")
_SPACED_CODE = re.compile(rf"\b([{LETTERS}]{{1,4}}) (?=[0-9])|(?<=[0-9]) (?=[A-Z]{{1,2}}(?![{LETTERS}0-9]))")
_NUMERALS = str.maketrans("一二三四五六七八九", "123456789")
_NUMBERED = re.compile("(.*?)([一二三四五六七八九十]+)")
_FAMILY = re.compile("(.*[0-9])([A-Z](?:[-/][A-Z])+|[A-Z][a-z]{3,})")  # X-45A/C, or a code run into a nickname
_DIGITS = re.compile("[0-9]+")
_LONGEST = 200  # characters of a name that are taken apart; the time for that grows with their square


def without_sense(title: str) -> str:
    """Drop the [sense] that tells an entry from its namesakes."""
    return _SENSE.sub("", title).strip() or title


@dataclass
class ParsedName:
    """For 波音B-52“同温层堡垒”轰炸机: the code b52, the core 同温层堡垒 and the brand 波音."""

    keys: set[str] = field(default_factory=set)
    codes: set[str] = field(default_factory=set)
    cores: dict[str, str] = field(default_factory=dict)  # with the marker that follows, which tells a class from a ship
    nicknames: set[str] = field(default_factory=set)  # the cores that are quoted or follow a code
    brands: set[str] = field(default_factory=set)
    prefixes: set[str] = field(default_factory=set)  # 歼 of 歼-20
    noun: str = ""  # the type noun that ends it

    def matches(self, other: "ParsedName") -> bool:
        if self.keys & other.keys:
            return True
        if self.codes and other.codes:
            return bool(self.codes & other.codes or _by_number(self, other) or _by_number(other, self))
        shared = self.cores.keys() & other.cores.keys()
        return any(len({self.cores[core], other.cores[core]} - {""}) < 2 for core in shared)

    def is_variant_of(self, other: "ParsedName") -> bool:
        """Whether two designations begin alike, as 歼-11B and 歼-11 do."""
        return any(len(commonprefix([ours, theirs])) > 1 for ours in self.codes for theirs in other.codes)

    def shares_words(self, other: "ParsedName") -> bool:
        ours, theirs = ({*side.cores, *side.brands, *side.prefixes} for side in (self, other))
        return any(len(word) > 1 for word in ours & theirs)

    def joined(self, other: "ParsedName") -> "ParsedName":
        """The parsed name of something that goes by both names."""
        cores = {core: marker if other.cores.get(core, marker) == marker else "" for core, marker in self.cores.items()}
        keys, codes = self.keys | other.keys, self.codes | other.codes
        return ParsedName(keys, codes, other.cores | cores, self.nicknames, self.brands, self.prefixes, self.noun)


def _digits(numeral: str) -> str:
    tens, ten, ones = numeral.translate(_NUMERALS).partition("十")
    return (tens or "1") + (ones or "0") if ten else tens


def _by_number(short: ParsedName, long: ParsedName) -> bool:
    """99式 is short for ZTZ-99式."""
    numbers = [code for code in short.codes if code.isdigit()]
    return any(code.endswith(number) and code[: -len(number)].isalpha() for number in numbers for code in long.codes)


class NameParser:
    """Takes names apart with the table's type nouns, modifiers and markers."""

    def __init__(self, table: Table, values: ValueReader) -> None:
        named = attributes_where(table, lambda kind: kind.is_designation)
        self._values = values
        self._markers = phrase_set(table.words_for("marker"))
        false_markers = "".join(
            f"(?<!{re.escape(word)})"
            for word in table.words_for("modifier", *named)
            if self._markers.ending_at(word, len(word))
        )
        self._naming_marker = re.compile(
            f"(?:{'|'.join(map(re.escape, table.words_for('naming marker'))) or '(?!)'}){false_markers}"
        )
        self.parse = lru_cache(maxsize=32768)(self._parse)
        self._nouns = phrase_set(table.words_for("noun", *named))
        self._generic = phrase_set(self._nouns.meanings, table.words_for("modifier", *named))

    def _parse(self, normalised: str) -> ParsedName:
        name = without_sense(normalised)
        parsed = ParsedName({key_of(name)}, noun=self._nouns.ending_at(name, len(name)))
        name = name[:_LONGEST]
        for start, end, quantity in self._values.quantities.find(name):
            if self._values.stands_in_name(quantity) and name[start].isdigit():  # a calibre identifies nothing
                name = name[:start] + "," * (end - start) + name[end:]
        name = _SPACED_CODE.sub(r"\1", name) if " " in name else name
        prefix = ""
        for atom in _ATOM.finditer(name):
            if atom["han"]:
                prefix = self._add_words(parsed, name, atom)
            else:
                self._add_code(parsed, prefix, atom["code"])
                prefix = ""
        return parsed

    def _add_code(self, parsed: ParsedName, prefix: str, code: str) -> None:
        if family := _FAMILY.fullmatch(code):
            members = family[2].split("/") if "/" in family[2] else []
            parsed.codes.update(prefix + key_of(family[1] + member) for member in ("", *members))
        for part in key_of(code).split("/"):
            if _DIGITS.search(part):
                parsed.codes.add(prefix + part)
                if len(prefix) > 2 and not part.isdigit():  # a maker's name rather than a prefix
                    parsed.codes.add(part)
            elif len(part) > 2:
                parsed.cores.setdefault(part, "")

    def _add_words(self, parsed: ParsedName, name: str, atom: re.Match[str]) -> str:
        """Record a run of Chinese, and return it if it is the prefix of the number that follows."""
        words, after = atom["han"], name[atom.end("han") :]
        quoted = after[:1] in ("”", '"', "’")
        country = self._values.countries.starting_at(words, 0)
        if len(country) > 1 and not self._naming_marker.search(words, len(country), len(country) + 2):
            words = words[len(country) :]
        if atom.start() and not quoted:
            words = words.removeprefix(self._markers.starting_at(words, 0))
        core, marker = (words, "") if quoted or after[:1] == "-" else self._core(words)
        if quoted and (inner := self._naming_marker.search(words, max(2, len(words) - 1))):  # “纽约号”
            core, marker = words[: inner.start()], inner[0]
        elif quoted:
            marker = self._markers.starting_at(after, 1)
        numbered = _NUMBERED.fullmatch(core)
        if numbered and marker:  # 长征三号 is 长征3号
            parsed.codes.add(numbered[1] + _digits(numbered[2]))
            parsed.prefixes.add(numbered[1])
        elif atom["number"] is not None and core == words and core:
            parsed.prefixes.add(core)
            return key_of(core)
        if len(core) > 1 or quoted and core:
            is_brand = not quoted and core == words and re.match(rf" ?[“\"{LETTERS}]", after)
            if is_brand and not parsed.codes:
                parsed.brands.add(core)
            else:
                parsed.cores.setdefault(core, marker)
                if marker and "·" in core:  # 亚伯拉罕·林肯号 is also 林肯号
                    parsed.cores.setdefault(core.rpartition("·")[2], marker)
                if quoted or parsed.codes and core == words and after[:1] != ")":
                    parsed.nicknames.add(core)
        return ""

    def _core(self, words: str) -> tuple[str, str]:
        if marker := self._naming_marker.search(words, 2):
            return words[: marker.start()], marker[0]
        end = self._generic.run_ending_at(words, len(words))
        ending = self._markers.ending_at(words, end)
        return words[: end - len(ending)], ending
