"""Taking a name apart into a profile.

A name is read from the left: its owner, then designations and names with their markers, then a description that ends in
a type noun, as in 美国 / F-35B / “闪电II” / 隐身战斗机. Unlike `wuku.linking.names`, which collects what two mentions
in a text might share, this accounts for the place of every part.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from wuku.knowledge.designations import ROMAN, Designations
from wuku.knowledge.profiles import CLASS, SINGLE, Profile
from wuku.linking.names import without_sense
from wuku.table import Table
from wuku.table.distinctions import Distinctions
from wuku.text.characters import HAN, LETTERS
from wuku.text.normalising import key_of, normalise_value
from wuku.text.phrases import phrase_set
from wuku.values.lists import remarks_in, without_remarks
from wuku.values.reader import ValueReader
from wuku.values.types import PART, attributes_where

_LONGEST_NAME = 200
_LATIN = rf"[{LETTERS}0-9]+(?:(?:\.|\.? ?- ?| ?/ ?)[{LETTERS}0-9]+)*\+*"
_TOKEN = re.compile(rf"""[“"‘”](?P<quoted>[^“”"‘’]+)[”"’“]|(?P<latin>{_LATIN})|(?P<han>[{HAN}]+(?:[·.-][{HAN}]+)*)""")
_PHRASE = re.compile(f"[{HAN}0-9]*[{HAN}]")
_DIGITS = re.compile("[0-9]+")
_TINY_CODE = re.compile("[a-z]{1,2}[0-9][a-z]?")
_SUFFIX = re.compile(f"{'|'.join(ROMAN)}|[{LETTERS}]{{1,2}}|[A-Z](?: ?/ ?[A-Z])+|[IV]+(?: ?/ ?[IV]+)+")  # II, MK, C/D
_LONGEST_NICKNAME = 5


@dataclass
class _Part:
    """A designation or a name, with the marker after it."""

    text: str
    is_code: bool = False
    is_quoted: bool = False
    is_loose: bool = False  # it stands where a description can
    marker: str = ""
    series: str = ""


@dataclass
class _Reading:
    parts: list[_Part] = field(default_factory=list)
    variant: str = ""
    description: str = ""

    @property
    def codes(self) -> list[_Part]:
        return [part for part in self.parts if part.is_code]

    @property
    def has_head(self) -> bool:
        """Whether the thing has been named, so that further words describe it."""
        return any(p.is_code or p.is_quoted or p.marker or p.text.isascii() and len(p.text) > 2 for p in self.parts)


def _code_key(code: str) -> str:
    """The dash between two numbers stays: 737-8 is not 7378."""
    return "-".join(map(key_of, re.split("(?<=[0-9]) ?[-.] ?(?=[0-9])", code)))


class Profiler:
    def __init__(self, table: Table, values: ValueReader, distinctions: Distinctions) -> None:
        named = attributes_where(table, lambda kind: kind.is_designation)
        self._values, self._sound_of = values, distinctions.sound_of
        self._heirs, self._same_nouns = distinctions.words("same country"), distinctions.words("same noun")
        prefixes = distinctions.words("same prefix")
        self._same_prefixes = {word.lower(): self._sound_of(first) for word, first in prefixes.items()}
        self._singles = distinctions.words("single marker")
        self._variant_markers = distinctions.words("variant marker")
        self._purposes = distinctions.words("purpose")
        self._fillers = phrase_set(distinctions.words("name filler"))
        self._modifiers = set(table.words_for("modifier", *named))
        self._nouns = phrase_set(table.words_for("noun", *named), self._same_nouns)
        self._part_nouns = set(table.own_words("noun", *PART.attributes(table)))
        self._naming = set(table.words_for("naming marker"))
        markers = table.words_for("marker")
        self._markers = phrase_set(markers)
        self._owners = phrase_set(table.words_for("owner"), self._fillers.meanings)
        long_nouns = (noun for noun in self._nouns.meanings if len(noun) > 1)
        self._describing = phrase_set(self._modifiers, long_nouns, self._fillers.meanings)
        self._generic = phrase_set(self._describing.meanings, markers, self._variant_markers)
        self._designations = Designations(table, distinctions)
        # Where names have no markers, they have no such structure either: a film may be called anything.
        self.has_designations = bool(markers)
        self.profile = lru_cache(maxsize=50_000)(self._profile)

    def noun_of(self, normalised: str) -> str:
        """The type noun that ends a description, in its usual spelling."""
        words = without_remarks(normalised[:_LONGEST_NAME])
        words = words[: self._fillers.run_ending_at(words, len(words))]
        noun = self._nouns.ending_at(words, len(words))
        return self._same_nouns.get(noun, noun)

    def _profile(self, spelling: str) -> Profile:
        whole = unicodedata.normalize("NFKC", normalise_value(spelling[:_LONGEST_NAME])).strip()
        name = without_sense(whole)
        sense = whole.removeprefix(name).strip("[] ")
        if not self.has_designations:
            return Profile(core=key_of(name) or name, sense=key_of(sense))
        name, batch = self._designations.without_batch(name)
        remarks = [*remarks_in(name), *([sense] if sense.isascii() and _DIGITS.search(sense) else [])]
        rest, calibres = self._without_calibres(without_remarks(name) or name)
        rest, countries = self._without_owner(rest)
        reading = self._read(self._designations.with_digits(rest))
        others = [self.profile(item) for remark in remarks for item in re.split("[,/、;]", remark) if item.strip()]
        profile = self._identify(reading, others) or Profile(core=key_of(rest) or name)
        noun = self._full_noun(reading.description) or self.noun_of(sense)
        if not noun and sense and not profile.level and sense not in remarks:  # COBRA[高尔夫品牌] is no helicopter
            noun = key_of(sense)
        if profile.hull and sense in remarks:
            sense = ""
        elif not sense and not any(other.level or other.is_distinctive for other in others):  # 伪装服（草原色调）
            sense = "".join(remark for remark in remarks if _PHRASE.fullmatch(remark))
        generic = self._describing.find(reading.description)
        return profile._replace(
            noun=noun or self._unknown_noun(reading),
            variant=profile.variant + batch,
            has_rare_noun=bool(noun) and noun not in self._nouns,
            purposes=frozenset(self._purposes[word] for word in generic if word in self._purposes),
            is_part=noun in self._part_nouns,
            kind=self._kind(reading.description),
            modifiers=frozenset(generic) & self._modifiers,
            calibres=calibres,
            sense=key_of(sense),
            countries=countries,
        )

    def _without_calibres(self, name: str) -> tuple[str, frozenset[float]]:
        found = self._values.quantities.find(name) if _DIGITS.search(name) else []
        calibres = [item for item in found if self._values.stands_in_name(item[2])]
        for start, end, _ in calibres:
            name = name[:start] + "," * (end - start) + name[end:]
        return name, frozenset(round(quantity.high, 4) for _, _, quantity in calibres)

    def _without_owner(self, name: str) -> tuple[str, frozenset[str]]:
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

    def _read(self, name: str) -> _Reading:
        reading, reached = _Reading(), 0
        for token in _TOKEN.finditer(name):
            gap, reached = name[reached : token.start()].strip(), token.end()
            if token["latin"]:
                self._read_latin(reading, token["latin"], gap, name[reached:])
            elif token["han"]:
                self._read_chinese(reading, token["han"], name[reached:])
            else:
                words = token["quoted"].strip()
                marker = words[-1] if len(words) > 2 and words[-1] in self._naming else ""  # “纽约号”
                reading.parts.append(_Part(words.removesuffix(marker), is_quoted=True, marker=marker))
        return reading

    def _read_latin(self, reading: _Reading, text: str, gap: str, rest: str) -> None:
        last = reading.parts[-1] if reading.parts else None
        is_suffix = bool(_SUFFIX.fullmatch(text))
        prefix = last if last and gap in ("", "-") and not (reading.codes or last.marker or last.is_loose) else None
        if prefix and (text[0].isdigit() or is_suffix or gap and not prefix.text.isascii()):
            prefix.series = self._sound_of(key_of(prefix.text))  # 歼-20, “民兵”III, “道尔”-M1
            prefix.text, prefix.is_code = prefix.series + ROMAN.get(text, text), True
        elif not reading.codes or "/" in gap:
            reading.parts.append(_Part(text, is_code=bool(_DIGITS.search(text)), is_loose=bool(reading.codes)))
        elif is_suffix:  # after a nickname it is a part of that: A-10“雷电”II
            if last and last.is_code or self.noun_of(reading.description):
                reading.codes[-1].text += text
        elif not _DIGITS.search(text):
            reading.parts.append(_Part(text, is_loose=True))
        elif not text.isdigit() or self._markers.starting_at(rest, 0) or not rest or last and last.marker:
            reading.parts.append(_Part(text, is_code=True))

    def _read_chinese(self, reading: _Reading, run: str, rest: str) -> None:
        if reading.parts and not reading.parts[-1].marker and not self._describing.starting_at(run, 0):
            marker = self._markers.starting_at(run, 0)
            reading.parts[-1].marker = marker or (run if run in self._singles else "")
            run = run.removeprefix(marker)
        nouns = [end for start, end in self._nouns.spans(run) if end - start > 1 and end < len(run) - 2]
        is_ship = run[-1:] in self._singles and len(self._nouns.ending_at(run, len(run))) < 2
        if nouns and reading.has_head and is_ship and not self._generic.ending_at(run, len(run) - 1):
            reading.description, run = reading.description + run[: nouns[-1]], run[nouns[-1] :]  # 055型驱逐舰南昌舰
            reading.parts.append(_Part(run[:-1], marker=run[-1]))
            return
        if not reading.has_head and re.match("-|[0-9]| [0-9]", rest) and run[-1:] not in self._naming and run:
            reading.parts.append(_Part(run))  # the prefix of a number, whatever its words
            return
        name, marker, description = self._split(run)
        is_loose = reading.has_head and marker not in self._naming
        if rest and not reading.parts and run[-1] in self._variant_markers:  # 改进型“基洛”级
            reading.variant += self._variant(run, is_leading=True)
            return
        if rest and not reading.parts and run in self._modifiers:
            name = ""
        if is_loose or not name:  # 直-9警用型
            reading.variant += self._variant(run, is_leading=not reading.parts and rest[:1] in ("“", '"'))
            name, description = "" if marker in self._variant_markers else name, run
        else:
            reading.variant += self._variant(description, is_leading=False)
        if name:
            reading.parts.append(_Part(name, is_loose=is_loose, marker="" if is_loose else marker))
        reading.description += description

    def _split(self, run: str) -> tuple[str, str, str]:
        """The name, the marker and the description in 尼米兹级核动力航空母舰."""
        end = self._fillers.run_ending_at(run, len(run))
        noun = self._nouns.ending_at(run, end)
        if len(noun) == 1 and end == 2 and run[0] not in self._markers:  # 弯刀 is a name
            noun = ""
        end = self._describing.run_ending_at(run, end - len(noun)) if noun else end
        for start, past in self._generic.spans(run):
            if run[start:past] in self._naming and (start > 1 or start and past >= end):
                return run[:start], run[start:past], run[past:]
        if run[end:] in self._singles and end > 1:  # 辽宁舰
            return run[:end], run[end:], run[end:]
        marker = self._markers.ending_at(run, end) if end > 1 else ""
        return run[: end - len(marker)], marker, run[end:]

    def _variant(self, words: str, is_leading: bool) -> str:
        """The words that set a variant apart: 改, 警用型, and the 陆基 of 陆基“宙斯盾”."""
        for start, end in self._generic.spans(words):
            if words[start:end] in self._variant_markers:
                return words[start:end] if words[start:end] not in self._markers else words[max(0, start - 2) : end]
        return words if is_leading and words in self._modifiers else ""

    def _identify(self, reading: _Reading, others: list[Profile]) -> Profile | None:
        names = [part for part in reading.parts if not part.is_code]
        marked = [part for part in names if part.marker in self._naming or part.marker in self._singles]
        if ship := next((part for part in marked if part.marker in self._singles), None):
            return self._ship(ship, reading, others)
        others = [other for other in others if other.core not in self._values.countries]
        offers = {other.handle for other in others if other.level != SINGLE and not other.code.isdigit()}
        if reading.codes:
            return self._designated(reading, offers, CLASS if marked else "")
        quoted = [part for part in names if part.is_quoted]
        # The letter of F型“支奴干” or II型U艇 is a variant of what it stands before.
        if len(names) > 1 and names[0].marker and _SUFFIX.fullmatch(names[0].text) and names[0] not in marked:
            reading.variant += key_of(ROMAN.get(names[0].text, names.pop(0).text))
        head = next(iter(marked or quoted), None)
        words = [self._sound_of(key_of(part.text)) for part in names if not part.is_loose]
        if head and marked:
            return self._named(head, reading, CLASS, {*offers, *words})
        offers.update(words if head else [word for word in words[-1:] if word.isascii() and len(word) > 2])
        core = self._sound_of(key_of(head.text)) if head else "".join(words)
        is_marked = any(part.marker for part in names)
        profile = Profile(core=core, variant=reading.variant, is_marked=is_marked, offers=frozenset(offers - {core}))
        return profile if core else None

    def _named(self, part: _Part, reading: _Reading, level: str, offers: set[str]) -> Profile:
        """亚伯拉罕·林肯号 is also 林肯号. A given name is spelt in several ways, so only its initial counts."""
        name = part.text[: self._fillers.run_ending_at(part.text, len(part.text))] or part.text
        *given, surname = re.split("[·.]", name.strip("·."))
        core = self._sound_of(key_of(surname)) or part.text
        initial = frozenset(self._sound_of(key_of(name))[:1] for _ in given[:1])
        offers = {*offers, self._sound_of(key_of(name))} - {core}
        return Profile("", core, reading.variant, level, nicknames=initial, words=initial, offers=frozenset(offers))

    def _ship(self, ship: _Part, reading: _Reading, others: list[Profile]) -> Profile:
        codes = [(_code_key(part.text), part.marker) for part in reading.codes]
        codes += [(other.code, "") for other in others if other.code]
        classes = [code for code, marker in codes if marker and marker not in self._singles or not code[-1].isdigit()]
        hulls = [_DIGITS.findall(code)[-1].lstrip("0") for code, _ in codes if code not in classes]
        classes += [
            self._sound_of(key_of(part.text))
            for part in reading.parts
            if part.marker in self._naming - self._singles.keys()
        ]
        profile = self._named(ship, reading, SINGLE, set())
        return profile._replace(hull=next(iter(hulls), ""), class_code=next(iter(classes), ""))

    def _designated(self, reading: _Reading, offers: set[str], level: str) -> Profile:
        first, *further = reading.codes
        place = next(index for index, part in enumerate(reading.parts) if part is first)
        code = self._with_usual_prefix(_code_key(first.text))
        leading = {self._nickname(part.text) for part in reading.parts[:place]}
        after = [part for part in reading.parts[place:] if not part.is_code]
        after = [
            part
            for part in after
            if not part.is_loose or 1 < len(part.text) <= _LONGEST_NICKNAME or part.text.isascii()
        ]
        nicknames = {self._nickname(part.text) for part in after if not part.is_loose}
        words = {self._nickname(part.text) for part in after}
        offers |= {self.profile(f"“{part.text}”").handle for part in after}
        offers |= {self._sound_of(key_of(part.text)) for part in reading.parts[:place] if part.marker}  # 昆明级052D型
        variant = reading.variant if code[-1].isdigit() and len(_DIGITS.findall(code)) == 1 else ""  # F-35A常规起降型
        for part in further:  # JF-17/FC-1 has two designations, and F-16 Block70 is a variant
            other = self._with_usual_prefix(_code_key(part.text))
            if part.is_loose or re.match("(?!mk)[a-z]{1,3}[0-9]{2}|[a-z][0-9]$", other):
                offers.add(other)
            else:
                variant += other
        if match := re.fullmatch(f"[a-z]+/([a-z]{{3}}.*)|[{HAN}]{{2,}}([0-9]{{3}}.*)", code):  # AN/APG-77, 波音747
            offers.add(match[1] or match[2])
        elif first.marker and (match := re.fullmatch("[a-z]{3}([0-9]{2}[a-z]?)", code)):  # ZTZ-99式
            offers.add(match[1])
        return Profile(
            code=code,
            variant=variant,
            level=level,
            is_marked=bool(first.marker),
            series=first.series if len(first.series) > 1 or first.is_quoted else "",
            nicknames=frozenset(nicknames | leading),
            words=frozenset(words | leading),
            needs_word=any(not word.isascii() for word in leading) and bool(_TINY_CODE.fullmatch(code)),
            offers=frozenset(offers - {code}),
        )

    def _with_usual_prefix(self, code: str) -> str:
        prefix = _DIGITS.split(code)[0]
        return self._same_prefixes.get(prefix, prefix) + code.removeprefix(prefix)

    def _nickname(self, words: str) -> str:
        key = key_of(words)
        return key if key.isascii() else self._sound_of(key.rstrip("iv0123456789"), shortest=1)

    def _full_noun(self, description: str) -> str:
        """The table knows 艇 and 潜艇 but not 炮艇, which is no 潜艇 for all that."""
        words = description[: self._fillers.run_ending_at(description, len(description))]
        noun = self.noun_of(words)
        is_part = len(self._nouns.ending_at(words, len(words))) == 1 and len(words) > 1
        return words[-2:] if is_part and not self._generic.ending_at(words, len(words) - 1) else noun

    def _kind(self, description: str) -> str:
        end = self._fillers.run_ending_at(description, len(description))
        noun = self._nouns.ending_at(description, end)
        start = self._describing.run_ending_at(description, end - len(noun))
        usual = self._same_nouns.get(noun, noun)
        return description[start : end - len(noun)] + max(usual, noun, key=len) if noun else ""

    def _unknown_noun(self, reading: _Reading) -> str:
        """FBP手枪消音器 and “翼龙”地面站 end in nouns that the table lacks, where F-22猛禽 ends in a nickname."""
        words = reading.description
        words = words[: self._describing.run_ending_at(words, len(words))]
        is_described = self._nouns.find(words[1:]) or any(part.is_quoted or part.marker for part in reading.parts)
        return words[-2:] if is_described and len(words) > 2 and not reading.variant else ""
