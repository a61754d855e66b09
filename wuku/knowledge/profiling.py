"""From the parts of a name to its profile: which part names the thing, and what the others say of it."""

import re
import unicodedata
from functools import lru_cache

from wuku.knowledge.designations import ROMAN, Designations
from wuku.knowledge.profiles import CLASS, SINGLE, Profile
from wuku.knowledge.thing_parsing import DIGITS, LONGEST_NAME, SUFFIX, ParsedName, Part, ThingParser
from wuku.linking.names import without_sense
from wuku.table import Table
from wuku.table.distinctions import Distinctions
from wuku.text.characters import HAN
from wuku.text.normalising import key_of, normalise_value
from wuku.values.lists import remarks_in, without_remarks
from wuku.values.reader import ValueReader
from wuku.values.types import PART

_PHRASE = re.compile(f"[{HAN}0-9]*[{HAN}]")
_TINY_CODE = re.compile("[a-z]{1,2}[0-9][a-z]?")
_LONGEST_NICKNAME = 5


def _code_key(code: str) -> str:
    """The dash between two numbers stays: 737-8 is not 7378."""
    return "-".join(map(key_of, re.split("(?<=[0-9]) ?[-.] ?(?=[0-9])", code)))


class Profiler:
    def __init__(self, table: Table, values: ValueReader, distinctions: Distinctions) -> None:
        self._parser, self._designations = ThingParser(table, values, distinctions), Designations(table, distinctions)
        self._countries, self._sound_of = values.countries, distinctions.sound_of
        prefixes = distinctions.words("same prefix")
        self._same_prefixes = {word.lower(): self._sound_of(first) for word, first in prefixes.items()}
        self._purposes = distinctions.words("purpose")
        self._part_nouns = set(table.own_words("noun", *PART.attributes(table)))
        # Where names have no markers, they have no such structure either: a film may be called anything.
        self.has_designations = bool(table.words_for("marker"))
        self.noun_of = self._parser.noun_of
        self.profile = lru_cache(maxsize=50_000)(self._profile)

    def _profile(self, spelling: str) -> Profile:
        whole = unicodedata.normalize("NFKC", normalise_value(spelling[:LONGEST_NAME])).strip()
        name = without_sense(whole)
        sense = whole.removeprefix(name).strip("[] ")
        if not self.has_designations:
            return Profile(core=key_of(name) or name, sense=key_of(sense))
        name, batch = self._designations.without_batch(name)
        remarks = [*remarks_in(name), *([sense] if sense.isascii() and DIGITS.search(sense) else [])]
        rest, calibres = self._parser.without_calibres(without_remarks(name) or name)
        rest, countries = self._parser.without_owner(rest)
        parsed = self._parser.read(self._designations.with_digits(rest))
        others = [self.profile(item) for remark in remarks for item in re.split("[,/、;]", remark) if item.strip()]
        profile = self._identify(parsed, others) or Profile(core=key_of(rest) or name)
        noun = self._parser.full_noun(parsed.description) or self._parser.noun_of(sense)
        if not noun and sense and not profile.level and sense not in remarks:  # COBRA[高尔夫品牌] is no helicopter
            noun = key_of(sense)
        if profile.hull and sense in remarks:
            sense = ""
        elif not sense and not any(other.level or other.is_distinctive for other in others):  # 伪装服（草原色调）
            sense = "".join(remark for remark in remarks if _PHRASE.fullmatch(remark))
        generic = self._parser.describing.find(parsed.description)
        return profile._replace(
            noun=noun or self._parser.unknown_noun(parsed),
            variant=profile.variant + batch,
            has_rare_noun=bool(noun) and noun not in self._parser.nouns,
            purposes=frozenset(self._purposes[word] for word in generic if word in self._purposes),
            is_part=noun in self._part_nouns,
            kind=self._parser.kind(parsed.description),
            modifiers=frozenset(generic) & self._parser.modifiers,
            calibres=calibres,
            sense=key_of(sense),
            countries=countries,
        )

    def _identify(self, parsed: ParsedName, others: list[Profile]) -> Profile | None:
        names = [part for part in parsed.parts if not part.is_code]
        marked = [part for part in names if part.marker in self._parser.naming or part.marker in self._parser.singles]
        if ship := next((part for part in marked if part.marker in self._parser.singles), None):
            return self._ship(ship, parsed, others)
        others = [other for other in others if other.core not in self._countries]
        offers = {other.handle for other in others if other.level != SINGLE and not other.code.isdigit()}
        if parsed.codes:
            return self._designated(parsed, offers, CLASS if marked else "")
        quoted = [part for part in names if part.is_quoted]
        # The letter of F型“支奴干” or II型U艇 is a variant of what it stands before.
        if len(names) > 1 and names[0].marker and SUFFIX.fullmatch(names[0].text) and names[0] not in marked:
            parsed.variant += key_of(ROMAN.get(names[0].text, names.pop(0).text))
        head = next(iter(marked or quoted), None)
        words = [self._sound_of(key_of(part.text)) for part in names if not part.is_loose]
        if head and marked:
            return self._named(head, parsed, CLASS, {*offers, *words})
        offers.update(words if head else [word for word in words[-1:] if word.isascii() and len(word) > 2])
        core = self._sound_of(key_of(head.text)) if head else "".join(words)
        is_marked = any(part.marker for part in names)
        profile = Profile(core=core, variant=parsed.variant, is_marked=is_marked, offers=frozenset(offers - {core}))
        return profile if core else None

    def _named(self, part: Part, parsed: ParsedName, level: str, offers: set[str]) -> Profile:
        """亚伯拉罕·林肯号 is also 林肯号. A given name is spelt in several ways, so only its initial counts."""
        name = self._parser.without_fillers(part.text) or part.text
        *given, surname = re.split("[·.]", name.strip("·."))
        core = self._sound_of(key_of(surname)) or part.text
        initial = frozenset(self._sound_of(key_of(name))[:1] for _ in given[:1])
        offers = {*offers, self._sound_of(key_of(name))} - {core}
        return Profile("", core, parsed.variant, level, nicknames=initial, words=initial, offers=frozenset(offers))

    def _ship(self, ship: Part, parsed: ParsedName, others: list[Profile]) -> Profile:
        codes = [(_code_key(part.text), part.marker) for part in parsed.codes]
        codes += [(other.code, "") for other in others if other.code]
        classes = [
            code for code, marker in codes if marker and marker not in self._parser.singles or not code[-1].isdigit()
        ]
        hulls = [DIGITS.findall(code)[-1].lstrip("0") for code, _ in codes if code not in classes]
        classes += [
            self._sound_of(key_of(part.text))
            for part in parsed.parts
            if part.marker in self._parser.naming - self._parser.singles.keys()
        ]
        profile = self._named(ship, parsed, SINGLE, set())
        return profile._replace(hull=next(iter(hulls), ""), class_code=next(iter(classes), ""))

    def _designated(self, parsed: ParsedName, offers: set[str], level: str) -> Profile:
        first, *further = parsed.codes
        place = next(index for index, part in enumerate(parsed.parts) if part is first)
        code = self._with_usual_prefix(_code_key(first.text))
        leading = {self._nickname(part.text) for part in parsed.parts[:place]}
        after = [part for part in parsed.parts[place:] if not part.is_code]
        after = [
            part
            for part in after
            if not part.is_loose or 1 < len(part.text) <= _LONGEST_NICKNAME or part.text.isascii()
        ]
        nicknames = {self._nickname(part.text) for part in after if not part.is_loose}
        words = {self._nickname(part.text) for part in after}
        offers |= {self.profile(f"“{part.text}”").handle for part in after}
        offers |= {self._sound_of(key_of(part.text)) for part in parsed.parts[:place] if part.marker}  # 昆明级052D型
        variant = parsed.variant if code[-1].isdigit() and len(DIGITS.findall(code)) == 1 else ""  # F-35A常规起降型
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
        prefix = DIGITS.split(code)[0]
        return self._same_prefixes.get(prefix, prefix) + code.removeprefix(prefix)

    def _nickname(self, words: str) -> str:
        key = key_of(words)
        return key if key.isascii() else self._sound_of(key.rstrip("iv0123456789"), shortest=1)
