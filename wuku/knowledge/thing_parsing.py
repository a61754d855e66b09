"""Taking a thing's name apart.

A name is read from the left: its owner, then designations and names with their markers, then a description that ends in
a type noun, as in 美国 / F-35B / “闪电II” / 隐身战斗机. Unlike `wuku.linking.names`, which collects what two mentions
in a text might share, this accounts for the place of every part.
"""

import re
from dataclasses import dataclass, field

from wuku.knowledge.designations import ROMAN
from wuku.table import Table
from wuku.table.distinctions import Distinctions
from wuku.text.characters import HAN, LETTERS
from wuku.text.normalising import key_of
from wuku.text.phrases import phrase_set
from wuku.values.lists import without_remarks
from wuku.values.reader import ValueReader
from wuku.values.types import attributes_where

LONGEST_NAME = 200
_LATIN = rf"[{LETTERS}0-9]+(?:(?:\.|\.? ?- ?| ?/ ?)[{LETTERS}0-9]+)*\+*"
_TOKEN = re.compile(rf"""[“"‘”](?P<quoted>[^“”"‘’]+)[”"’“]|(?P<latin>{_LATIN})|(?P<han>[{HAN}]+(?:[·.-][{HAN}]+)*)""")
DIGITS = re.compile("[0-9]+")
SUFFIX = re.compile(f"{'|'.join(ROMAN)}|[{LETTERS}]{{1,2}}|[A-Z](?: ?/ ?[A-Z])+|[IV]+(?: ?/ ?[IV]+)+")  # II, MK, C/D


@dataclass
class Part:
    """A designation or a name, with the marker after it."""

    text: str
    is_code: bool = False
    is_quoted: bool = False
    is_loose: bool = False  # it stands where a description can
    marker: str = ""
    series: str = ""


@dataclass
class ParsedName:
    parts: list[Part] = field(default_factory=list)
    variant: str = ""
    description: str = ""

    @property
    def codes(self) -> list[Part]:
        return [part for part in self.parts if part.is_code]

    @property
    def has_head(self) -> bool:
        """Whether the thing has been named, so that further words describe it."""
        return any(p.is_code or p.is_quoted or p.marker or p.text.isascii() and len(p.text) > 2 for p in self.parts)


class ThingParser:
    def __init__(self, table: Table, values: ValueReader, distinctions: Distinctions) -> None:
        named = attributes_where(table, lambda kind: kind.is_designation)
        self._values, self._sound_of = values, distinctions.sound_of
        self._heirs, self._same_nouns = distinctions.words("same country"), distinctions.words("same noun")
        self.singles = distinctions.words("single marker")
        self._variant_markers = distinctions.words("variant marker")
        self._fillers = phrase_set(distinctions.words("name filler"))
        self.modifiers = set(table.words_for("modifier", *named))
        self.nouns = phrase_set(table.words_for("noun", *named), self._same_nouns)
        self.naming = set(table.words_for("naming marker"))
        markers = table.words_for("marker")
        self._markers = phrase_set(markers)
        self._owners = phrase_set(table.words_for("owner"), self._fillers.meanings)
        long_nouns = (noun for noun in self.nouns.meanings if len(noun) > 1)
        self.describing = phrase_set(self.modifiers, long_nouns, self._fillers.meanings)
        self._generic = phrase_set(self.describing.meanings, markers, self._variant_markers)

    def without_fillers(self, words: str) -> str:
        """The words without the fillers at their end."""
        return words[: self._fillers.run_ending_at(words, len(words))]

    def noun_of(self, normalised: str) -> str:
        """The type noun that ends a description, in its usual spelling."""
        words = self.without_fillers(without_remarks(normalised[:LONGEST_NAME]))
        noun = self.nouns.ending_at(words, len(words))
        return self._same_nouns.get(noun, noun)

    def without_calibres(self, name: str) -> tuple[str, frozenset[float]]:
        found = self._values.quantities.find(name) if DIGITS.search(name) else []
        calibres = [item for item in found if self._values.stands_in_name(item[2])]
        for start, end, _ in calibres:
            name = name[:start] + "," * (end - start) + name[end:]
        return name, frozenset(round(quantity.high, 4) for _, _, quantity in calibres)

    def without_owner(self, name: str) -> tuple[str, frozenset[str]]:
        """Drop the 中国海军 or the 俄制 that a name opens with, though not the 美国 of 美国级."""
        country = self._values.countries.starting_at(name, 0)
        start = len(country) if len(country) > 1 else 0
        while word := (self._owners if start else self._fillers).starting_at(name, start):
            start += len(word)
        rest = name[start:].removeprefix("的")
        if not start or len(rest) < 2 or self._markers.starting_at(rest, 0):
            return name, frozenset()
        usual_names = [self._values.countries[country]] if len(country) > 1 else []
        return rest, frozenset(self._heirs.get(usual, usual) for usual in usual_names)

    def read(self, name: str) -> ParsedName:
        parsed, reached = ParsedName(), 0
        for token in _TOKEN.finditer(name):
            gap, reached = name[reached : token.start()].strip(), token.end()
            if token["latin"]:
                self._read_latin(parsed, token["latin"], gap, name[reached:])
            elif token["han"]:
                self._read_chinese(parsed, token["han"], name[reached:])
            else:
                words = token["quoted"].strip()
                marker = words[-1] if len(words) > 2 and words[-1] in self.naming else ""  # “纽约号”
                parsed.parts.append(Part(words.removesuffix(marker), is_quoted=True, marker=marker))
        return parsed

    def _read_latin(self, parsed: ParsedName, text: str, gap: str, rest: str) -> None:
        last = parsed.parts[-1] if parsed.parts else None
        is_suffix = bool(SUFFIX.fullmatch(text))
        prefix = last if last and gap in ("", "-") and not (parsed.codes or last.marker or last.is_loose) else None
        if prefix and (text[0].isdigit() or is_suffix or gap and not prefix.text.isascii()):
            prefix.series = self._sound_of(key_of(prefix.text))  # 歼-20, “民兵”III, “道尔”-M1
            prefix.text, prefix.is_code = prefix.series + ROMAN.get(text, text), True
        elif not parsed.codes or "/" in gap:
            parsed.parts.append(Part(text, is_code=bool(DIGITS.search(text)), is_loose=bool(parsed.codes)))
        elif is_suffix:  # after a nickname it is a part of that: A-10“雷电”II
            if last and last.is_code or self.noun_of(parsed.description):
                parsed.codes[-1].text += text
        elif not DIGITS.search(text):
            parsed.parts.append(Part(text, is_loose=True))
        elif not text.isdigit() or self._markers.starting_at(rest, 0) or not rest or last and last.marker:
            parsed.parts.append(Part(text, is_code=True))

    def _read_chinese(self, parsed: ParsedName, run: str, rest: str) -> None:
        if parsed.parts and not parsed.parts[-1].marker and not self.describing.starting_at(run, 0):
            marker = self._markers.starting_at(run, 0)
            parsed.parts[-1].marker = marker or (run if run in self.singles else "")
            run = run.removeprefix(marker)
        nouns = [end for start, end in self.nouns.spans(run) if end - start > 1 and end < len(run) - 2]
        is_ship = run[-1:] in self.singles and len(self.nouns.ending_at(run, len(run))) < 2
        if nouns and parsed.has_head and is_ship and not self._generic.ending_at(run, len(run) - 1):
            parsed.description, run = parsed.description + run[: nouns[-1]], run[nouns[-1] :]  # 055型驱逐舰南昌舰
            parsed.parts.append(Part(run[:-1], marker=run[-1]))
            return
        if not parsed.has_head and re.match("-|[0-9]| [0-9]", rest) and run[-1:] not in self.naming and run:
            parsed.parts.append(Part(run))  # the prefix of a number, whatever its words
            return
        name, marker, description = self._split(run)
        is_loose = parsed.has_head and marker not in self.naming
        if rest and not parsed.parts and run[-1] in self._variant_markers:  # 改进型“基洛”级
            parsed.variant += self._variant(run, is_leading=True)
            return
        if rest and not parsed.parts and run in self.modifiers:
            name = ""
        if is_loose or not name:  # 直-9警用型
            parsed.variant += self._variant(run, is_leading=not parsed.parts and rest[:1] in ("“", '"'))
            name, description = "" if marker in self._variant_markers else name, run
        else:
            parsed.variant += self._variant(description, is_leading=False)
        if name:
            parsed.parts.append(Part(name, is_loose=is_loose, marker="" if is_loose else marker))
        parsed.description += description

    def _split(self, run: str) -> tuple[str, str, str]:
        """The name, the marker and the description in 尼米兹级核动力航空母舰."""
        end = self._fillers.run_ending_at(run, len(run))
        noun = self.nouns.ending_at(run, end)
        if len(noun) == 1 and end == 2 and run[0] not in self._markers:  # 弯刀 is a name
            noun = ""
        end = self.describing.run_ending_at(run, end - len(noun)) if noun else end
        for start, past in self._generic.spans(run):
            if run[start:past] in self.naming and (start > 1 or start and past >= end):
                return run[:start], run[start:past], run[past:]
        if run[end:] in self.singles and end > 1:  # 辽宁舰
            return run[:end], run[end:], run[end:]
        marker = self._markers.ending_at(run, end) if end > 1 else ""
        return run[: end - len(marker)], marker, run[end:]

    def _variant(self, words: str, is_leading: bool) -> str:
        """The words that set a variant apart: 改, 警用型, and the 陆基 of 陆基“宙斯盾”."""
        for start, end in self._generic.spans(words):
            if words[start:end] in self._variant_markers:
                return words[start:end] if words[start:end] not in self._markers else words[max(0, start - 2) : end]
        return words if is_leading and words in self.modifiers else ""

    def full_noun(self, description: str) -> str:
        """The table knows 艇 and 潜艇 but not 炮艇, which is no 潜艇 for all that."""
        words = self.without_fillers(description)
        noun = self.noun_of(words)
        is_part = len(self.nouns.ending_at(words, len(words))) == 1 and len(words) > 1
        return words[-2:] if is_part and not self._generic.ending_at(words, len(words) - 1) else noun

    def kind(self, description: str) -> str:
        end = self._fillers.run_ending_at(description, len(description))
        noun = self.nouns.ending_at(description, end)
        start = self.describing.run_ending_at(description, end - len(noun))
        usual = self._same_nouns.get(noun, noun)
        return description[start : end - len(noun)] + max(usual, noun, key=len) if noun else ""

    def unknown_noun(self, parsed: ParsedName) -> str:
        """FBP手枪消音器 and “翼龙”地面站 end in nouns that the table lacks, where F-22猛禽 ends in a nickname."""
        words = parsed.description
        words = words[: self.describing.run_ending_at(words, len(words))]
        is_described = self.nouns.find(words[1:]) or any(part.is_quoted or part.marker for part in parsed.parts)
        return words[-2:] if is_described and len(words) > 2 and not parsed.variant else ""
