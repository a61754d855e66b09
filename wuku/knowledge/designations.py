"""One spelling for the numbers and letters in a name, before it is taken apart."""

import re
from collections.abc import Iterable

from wuku.table import Table
from wuku.table.distinctions import Distinctions
from wuku.text.characters import LETTERS
from wuku.values.lists import without_remarks

_SPACED_CODE = re.compile(rf"(?<![{LETTERS}0-9])([{LETTERS}]{{1,3}})\.? (?=[0-9])")
_ONE_FOR_A_DASH = re.compile(f"(?<=[{LETTERS}])一(?=[0-9])")
_QUOTED_CODE = re.compile(rf"""^[“"]([^“”"]*[{LETTERS}0-9一二三四五六七八九]号?)[”"]""")
_SECOND_CODE = re.compile(rf"(?<=[0-9])([{LETTERS}]*) ?/ ?(?=[{LETTERS}]+[- ]?[0-9])")
ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4", "V": "5", "VI": "6", "VII": "7", "VIII": "8", "IX": "9"}
_NUMERALS = str.maketrans("〇零一二三四五六七八九甲乙丙丁", "00123456789ABCD")
_NUMERAL = "[〇零一二三四五六七八九十]+"
_BATCH_NUMBER = rf"[IV]+|[0-9]+|{_NUMERAL}|(?<=[ -])(?=[A-Z]\b)"  # Block C has only a letter
_MARK = re.compile(r"\b(Mk)[. ]?([IV]+)\b", re.IGNORECASE | re.ASCII)


def _number(numeral: str) -> str:
    tens, ten, ones = numeral.translate(_NUMERALS).partition("十")
    return (tens or "1") + (ones or "0") if ten else tens


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


class Designations:
    def __init__(self, table: Table, distinctions: Distinctions) -> None:
        any_marker, any_prefix = _any_of(table.words_for("marker")), _any_of(table.words_for("prefix"))
        self._numeral = re.compile(
            f'({_NUMERAL})(?=[”"]?(?:{any_marker}))(?!级)|(?:(?<=-)|^({any_prefix}))({_NUMERAL})'
        )
        # Stores and tables from before there were batch markers list them among the variant markers.
        any_batch = _any_of(
            [*distinctions.words("batch marker"), *filter(str.isascii, distinctions.words("variant marker"))]
        )
        self._batch = re.compile(
            rf"[ -]?(?<![A-Z])({any_batch})[ -]?({_BATCH_NUMBER})([A-Z]?)(?:{any_marker})?",
            re.IGNORECASE | re.ASCII,
        )
        any_suffix = _any_of(distinctions.words("variant suffix"))
        self._suffix = re.compile(rf"(?<=.)[ -]?(?<![A-Z])({any_suffix})(?![A-Z])", re.IGNORECASE | re.ASCII)
        self._lettered = re.compile(f"(?<=[0-9])({any_marker})?([甲乙丙丁])")

    def without_batch(self, name: str) -> tuple[str, str]:
        """Take out the Block IIA, 遥十 or Plus that sets a variant apart wherever it stands."""
        batches = [
            word + ROMAN.get(number, _number(number)) + letter for word, number, letter in self._batch.findall(name)
        ]
        rest = self._batch.sub("", name)
        batches += self._suffix.findall(without_remarks(rest))
        return self._suffix.sub("", rest).strip() or name, "".join(batches).lower()

    def with_digits(self, name: str) -> str:
        """Spell 长征三号乙, “烈火-2” and JAS 39 as designations are."""
        name = self._numeral.sub(
            lambda match: (match[2] or "") + _number(match[1] or match[3]), _ONE_FOR_A_DASH.sub("-", name)
        )
        name = _MARK.sub(lambda match: match[1] + ROMAN.get(match[2], match[2]), name)
        name = self._lettered.sub(lambda match: match[2].translate(_NUMERALS) + (match[1] or ""), name)
        name = _QUOTED_CODE.sub(
            lambda match: match[0] if match[1].isalpha() and not match[1][-1].isascii() else match[1] + ",", name
        )
        return _SECOND_CODE.sub(r"\1,/,", _SPACED_CODE.sub(r"\1", name))
