"""The five boundary rules of Li, Yu, Zhang and Lyu (2022), section 3.3: what joins an entity from its left.

1. A number joins equipment, a place or an institution: 1130近防炮, 591高地, 第38集团军.
2. A length joins equipment: 7.62毫米狙击步枪.
3. An adjective joins equipment: 长航时无人机.
4. An abbreviation and a number are equipment: J-20, 歼16.
5. A person's name joins an institution: 杨根思连.

Equipment is any attribute of type `name`. All text here is in its matching form.
"""

import re
from collections.abc import Iterator, Mapping

from annotate.prelabelling.wordlists import matching_form
from wuku.table import Attribute, Table
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.segmentation import cut, word_across, word_class
from wuku.values.reader import ValueReader
from wuku.values.types import NAME, PERSON, type_of

_REACH = 24
_SUFFIX = r"-? ?[0-9]{1,4}(?:[a-z]{1,3}[0-9]?)?(?:/[a-z](?![a-z0-9-]))*(?!\.?[0-9]|[a-z%年月日])"
_YEAR = re.compile("(?:19|20)[0-9]{2}")
_LISTED_DESIGNATION = re.compile(rf"([a-z]{{1,4}}|[一-鿿]{{1,3}}-){_SUFFIX}")
_CODE_AT_END = re.compile(r"(?<![a-z0-9.])[a-z0-9]+(?:[-/.][a-z0-9]+)*\Z")
_NUMERALS_AT_END = re.compile("[〇零一二三四五六七八九十百]+\\Z")
_HAN_AT_END = re.compile("[一-鿿]{2,6}\\Z")


def _ending(pattern: re.Pattern[str], text: str, end: int) -> str:
    match = pattern.search(text, max(0, end - _REACH), end)
    return match[0] if match else ""


def joins_over_space(text: str, start: int) -> bool:
    """Whether a space before `start` may lie inside a name: F-16 战斗机, but not F-16 F-22."""
    return text[start - 1 : start] == " " and not "a" <= text[start] <= "z"


class BoundaryRules:
    def __init__(self, table: Table, listed: Mapping[str, Attribute]) -> None:
        def words(role: str, *rows: Attribute) -> list[str]:
            return list(map(matching_form, table.words_for(role, *rows)))

        self._modifiers = {row: phrase_set(words("modifier", row)) for row in table.attributes}
        self._prefixes = {row: phrase_set(words("prefix", row)) for row in table.attributes}
        self._markers, self._counted = phrase_set(words("marker")), phrase_set(words("counted"))
        self._stops = set(words("stop"))
        self._values = ValueReader(table)
        self._people = phrase_set(word for word, row in listed.items() if type_of(row) is PERSON)
        abbreviations = {word: row for row in NAME.attributes(table) for word in words("prefix", row)}
        for word, row in listed.items():  # F-16 in a list shows that F-22 is equipment too
            if type_of(row) is NAME and (match := _LISTED_DESIGNATION.match(word)):
                abbreviations.setdefault(match[1], row)
        self._abbreviations = Phrases(abbreviations)
        self._suffix = re.compile(_SUFFIX)

    def designations(self, text: str) -> Iterator[tuple[int, int, Attribute]]:
        """Rule 4."""
        for start, end in self._abbreviations.spans(text):
            if not (suffix := self._suffix.match(text, end)) or word_across(text, start):
                continue
            whole = text[start : suffix.end()]
            # Without a hyphen, A4 may be anything, and 运3批 counts something.
            is_doubtful = (
                len(whole) == 2 and whole.isascii() or whole[-1].isdigit() and self._counts(text, suffix.end())
            )
            if "-" in whole or not is_doubtful and " " not in whole[:2]:
                yield start, suffix.end(), self._abbreviations[text[start:end]]

    def _counts(self, text: str, start: int) -> bool:
        word = next(iter(cut(text[start : start + 4])), "")
        return word_class(word[:1]) in ("m", "q") and len(word) == 1 and word not in self._markers

    def marker_at(self, text: str, start: int) -> str:
        marker = self._markers.starting_at(text, start)
        return "" if marker and word_across(text, start + len(marker)) else marker

    def joined_start(self, text: str, start: int, floor: int, row: Attribute, short: bool) -> int:
        """Where an entity at `start` begins once the rules have joined all that they can, but not before `floor`.

        A `short` entity, of one character, is too often something else to take one digit or any adjective.
        """
        position = start
        while start - position < 3 * _REACH:
            end = position - (type_of(row) is NAME and joins_over_space(text, position))
            length = next(filter(None, self._pieces(text, end, row, short and position == start)), 0)
            if not length or end - length < floor:
                break
            position = end - length
        return position

    def _pieces(self, text: str, end: int, row: Attribute, short: bool) -> Iterator[int]:
        """The length of each thing that may end at `end` and join."""
        if type_of(row) is NAME:
            yield self._calibre(text, end)
        if type_of(row) is NAME or type_of(row).has_suffix:
            yield self._number(text, end, row, short)
        if type_of(row) is NAME:
            yield self._modifier(text, end, row) or (0 if short else self._adjective(text, end))
        if type_of(row).is_institution:
            yield self._person(text, end)
            before = end - self._modifier(text, end, row)  # 第82 + 空降 + 师
            if before < end and (number := self._number(text, before, row, short=False)):
                yield end - before + number

    def _number(self, text: str, end: int, row: Attribute, short: bool) -> int:
        """Rule 1, with a code in the number's place for rule 4."""
        marker = self._markers.ending_at(text, end) or self._counted.ending_at(text, end)
        stop = end - len(marker)
        number = _ending(_CODE_AT_END, text, stop) or _ending(_NUMERALS_AT_END, text, stop)
        prefix = self._prefixes[row].ending_at(text, stop - len(number)) if type_of(row) is not NAME else ""
        if not number.isascii():  # 一团 and 三军 are words
            fits = bool(prefix) or len(number) > 1
        elif type_of(row) is NAME:
            fits = any(map(str.isdigit, number)) and (bool(marker) or len(number) > (2 if short else 1))
        else:
            fits = number.isdigit() and bool(prefix or marker or not _YEAR.fullmatch(number))
        return len(prefix + number + marker) if fits else 0

    def _calibre(self, text: str, end: int) -> int:
        """Rule 2."""
        stop = end - len(self._counted.ending_at(text, end))
        window = text[max(0, stop - _REACH) : stop]
        found = self._values.quantities.find(window)
        if found and found[-1][1] == len(window) and self._values.stands_in_name(found[-1][2]):
            return end - stop + len(window) - found[-1][0]
        return 0

    def _modifier(self, text: str, end: int, row: Attribute) -> int:
        word = self._modifiers[row].ending_at(text, end)
        return 0 if len(word) == 1 and word_across(text, end - 1) else len(word)

    def _adjective(self, text: str, end: int) -> int:
        """Rule 3, for the adjectives that the table lacks."""
        word = self._word_ending_at(text, end)
        return len(word) if len(word) > 1 and word_class(word) in ("a", "b") and word not in self._stops else 0

    def _person(self, text: str, end: int) -> int:
        """Rule 5. jieba takes many shorter words for names."""
        word = self._word_ending_at(text, end)
        return len(self._people.ending_at(text, end)) or (3 if len(word) == 3 and word_class(word) == "nr" else 0)

    def _word_ending_at(self, text: str, end: int) -> str:
        run = _ending(_HAN_AT_END, text, end)
        return cut(run)[-1] if run else ""
