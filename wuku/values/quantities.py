"""Numbers and ranges with units."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wuku.table import Unit
from wuku.values.numbers import parse_number

_DIGITS = r"(?:(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,2} [0-9]00|[0-9]{1,15})(?:\.[0-9]{1,9})?|\.[0-9]{2,3})"
_NUMERALS = "[一二两三四五六七八九十][一二两三四五六七八九十百千万零]{0,9}?"
_NUMBER = rf"(?:[0-9]{{1,4}}万(?:[0-9]千|[0-9]{{3,4}})|{_DIGITS}|{_NUMERALS})"
_SCALES = {"千": 1e3, "万": 1e4, "亿": 1e8}
_MOST_ROUNDING = 0.05


class Quantity(NamedTuple):
    """A range in the base unit of its dimension. A single number has equal ends."""

    low: float
    high: float
    dimension: str
    rounding: float  # half of the last digit stated

    @property
    def is_calibre(self) -> bool:
        """Whether it is a length small enough to stand in a name, as 7.62毫米 does."""
        return self.dimension == "[length]" and self.high <= 1

    def is_remainder_of(self, whole: "Quantity") -> bool:
        return self.dimension == whole.dimension and self.rounding < whole.rounding and self.high < 2 * whole.rounding

    def agrees(self, other: "Quantity") -> bool:
        """Whether the two are equal once converted, as far as the coarser one is stated."""
        slack = min(max(self.rounding, other.rounding), _MOST_ROUNDING * self.high) + 1e-9 * self.high
        near = abs(self.low - other.low) <= slack and abs(self.high - other.high) <= slack
        return near and self.dimension == other.dimension

    def amount_in(self, unit: Unit) -> float | list[float]:
        amounts = [float(f"{end / unit.factor:.9g}") for end in dict.fromkeys((self.low, self.high))]
        amounts = [int(amount) if amount.is_integer() else amount for amount in amounts]
        return amounts if len(amounts) > 1 else amounts[0]


FoundQuantity = tuple[int, int, Quantity]


class Quantities:
    """Finds and reads quantities. In a unit's spelling, # stands for the number: 每小时#公里."""

    def __init__(self, units: Mapping[str, Unit]) -> None:
        self._units = units
        forms = [spelling.rpartition("#") for spelling in units]
        leads, tails = (_alternatives({form[side] for form in forms}) for side in (0, 2))
        first = re.escape("".join({lead[0] + lead[0].upper() for lead, _, _ in forms if lead}))
        self._expression = re.compile(
            rf"(?=[0-9.一二两三四五六七八九十{first}])(?:(?P<lead>{leads}) ?|(?<![0-9A-Za-z.第-]))"
            rf"(?:(?P<low>{_NUMBER})(?P<low_scale>[万亿])?(?P<low_unit>{tails})? ?(?:-{{1,2}}|[~至到]) ?)?"
            rf"(?P<high>{_NUMBER})(?: ?[×xX*] ?{_DIGITS})?[多余]?(?P<scale>[万亿]|千(?![米克瓦]))?[多余]?"
            rf"(?: ?(?P<unit>{tails})(?:(?<![A-Za-z])|(?![A-Za-z0-9]))|(?(lead)|(?!)))"
        )

    def find(self, text: str) -> list[FoundQuantity]:
        found: list[FoundQuantity] = []
        for start, end, quantity in self._single(text):
            if found and found[-1][1] == start and quantity.is_remainder_of(whole := found[-1][2]):  # 5英尺6英寸
                total = whole.high + quantity.high
                start, quantity = found.pop()[0], quantity._replace(low=total, high=total)
            found.append((start, end, quantity))
        return found

    def _single(self, text: str) -> Iterator[FoundQuantity]:
        for match in self._expression.finditer(text):
            lead, tail = (match["lead"] or "").lower(), (match["unit"] or "").lower()
            if unit := self._units.get(f"{lead}#{tail}"):
                start = match.start()
            elif unit := self._units.get(tail):
                start = match.start("low" if match["low"] else "high")
            else:
                continue
            if quantity := self._quantity(match, unit):
                yield start, match.end(), quantity

    def parse(self, value: str) -> list[Quantity]:
        return [quantity for _, _, quantity in self.find(value)]

    def _quantity(self, match: re.Match[str], unit: Unit) -> Quantity | None:
        high, low = parse_number(match["high"]), parse_number(match["low"] or match["high"])
        if high is None or low is None:
            return None
        scale = _SCALES.get(match["scale"], 1)
        # The 万 of 1-2万 is for both ends; that of 8000-1万 is not.
        low_scale = _SCALES.get(match["low_scale"], scale if low <= high else 1)
        low_unit = self._units.get((match["low_unit"] or "").lower(), unit)
        ends = sorted((low * low_scale * low_unit.factor, high * scale * unit.factor))
        return Quantity(ends[0], ends[1], unit.dimension, _last_digit(match["high"]) * scale * unit.factor / 2)


def _alternatives(spellings: set[str]) -> str:
    ordered = sorted(spellings - {""}, key=lambda spelling: (-len(spelling), spelling))
    return "(?i:" + ("|".join(map(re.escape, ordered)) or "(?!)") + ")"


def _last_digit(number: str) -> float:
    whole, _, decimals = number.replace(",", "").partition(".")
    return 10.0 ** (-len(decimals) if decimals else len(whole) - len(whole.rstrip("0")))
