"""Numbers and ranges with units."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from wuku.table import Unit
from wuku.values.context import NUMERAL, Context
from wuku.values.numbers import DIGITS, FIRST_OF_NUMBER, NUMBER, Number, parse_number
from wuku.values.qualifiers import BOUNDS, QUANTITY_AFTER, QUANTITY_BEFORE, Bound, firmest, word_of
from wuku.values.units import DIVISOR, TIME, Units, currency_of

_MOST_ROUNDING = 0.05  # or 10000 would stand for anything from 5000 to 15000
_ABOUT = 0.1
_CONVERSION = 0.05  # how far a writer's own conversion in brackets may be out
_METRE, _MILLIMETRE = Unit("[length]", 1.0), Unit("[length]", 0.001)
_CUT = re.compile("(?:零下|分之|币|-)$")  # a sign, a fraction or an unknown currency in front of the number


class Quantity(NamedTuple):
    """A range in the base unit of its dimension. A single number has equal ends."""

    low: float
    high: float
    dimension: str
    rounding: float  # half of the last digit stated
    qualifier: str | None = None
    factor: float = 1.0  # of the unit that it was stated in

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the most that it can mean, given its qualifier."""
        match BOUNDS.get(self.qualifier or ""):
            case Bound.ABOUT:
                return self.low * (1 - _ABOUT), self.high * (1 + _ABOUT)
            case Bound.AND_MORE:
                return self.low, self.high + 2 * self.rounding
            case Bound.OVER:
                return self.low, math.inf
            case Bound.UNDER:
                return 0, self.high
        return self.low, self.high

    def agrees(self, other: "Quantity") -> bool:
        """Whether the two numbers are equal once converted, as far as the coarser one is stated."""
        slack = self._slack(max(self.rounding, other.rounding))
        near = abs(self.low - other.low) <= slack and abs(self.high - other.high) <= slack
        return near and self.dimension == other.dimension

    def overlaps(self, other: "Quantity", tolerance: float = 0) -> bool:
        """Whether some amount fits both, given their ranges, qualifiers and rounding."""
        (low, high), (other_low, other_high) = self.bounds, other.bounds
        slacks = [quantity._slack(0 if quantity.qualifier else quantity.rounding) for quantity in (self, other)]
        gap = max(low, other_low) - min(high, other_high)
        return self.dimension == other.dimension and gap <= max(*slacks, tolerance * min(self.high, other.high))

    def covers(self, other: "Quantity") -> bool:
        if not self.qualifier:
            return not other.qualifier and self.agrees(other)
        (low, high), slack = self.bounds, self._slack(0)
        is_rough = BOUNDS.get(other.qualifier or "") is Bound.ABOUT
        other_low, other_high = (other.low, other.high) if is_rough else other.bounds
        return self.dimension == other.dimension and low - slack <= other_low and other_high <= high + slack

    def amount_in(self, unit: Unit) -> float | list[float]:
        ends = (Decimal(f"{end / unit.factor:.12g}") for end in (self.low, self.high))
        amounts = list(dict.fromkeys(int(end) if end == int(end) else float(f"{end:.9g}") for end in ends))
        return amounts if len(amounts) > 1 else amounts[0]

    def _slack(self, rounding: float) -> float:
        return min(rounding, _MOST_ROUNDING * self.high) + 1e-9 * self.high


FoundQuantity = tuple[int, int, Quantity]
_Expression = tuple[int, int, Quantity | None]


def _pattern(units: Units) -> str:
    """A quantity in verbose syntax. It takes in more than can be read, so that no part is read without the rest."""
    per = r"(?:[ ]?/[ ]?每?|每)"
    number = f"(?-x:{NUMBER})"
    return rf"""
        (?=[{FIRST_OF_NUMBER}每{re.escape(units.initials)}])  # only for speed
        (?: 每 (?P<lead_per>{TIME}) (?P<gap>(?:(?!{NUMERAL})[一-鿿 ]){{0,4}}?)  # 每秒可达
          | (?<![A-Za-z]) (?P<lead>{units.lead}) [ ]?  # 马赫, US$
          | (?<![0-9A-Za-z.第币^{DIGITS}十百千万亿-]) (?<![0-9{DIGITS}十]点) (?<!分之)  # not inside a number or a name
            (?<![0-9][+×✕xX*…]) (?<![0-9][ ][+×xX*][ ]) (?!(?<=[唯统])一)
        )
        (?: (?P<low>{number}) [ ]? (?: (?P<low_unit>{units.tail}) (?:{per} (?P<low_per>{DIVISOR}))? )?
            [ ]? (?P<joint>-{{1,3}} | ~{{1,3}} | [至到±]) [ ]? (?: (?P=lead) | 每(?P=lead_per) )?
        )?
        (?P<high>{number}) (?: [ ]?[×xX*][ ]? (?P<by>[0-9]{{1,4}}(?:\.[0-9]{{1,3}})?) )?
        (?: [ ]? (?: 个 (?P<early_half>半)? (?=小时|昼夜) )?
            (?P<unit>{units.tail}) (?: (?<![A-Za-z]) | (?![A-Za-z0-9^]) )  # a Latin unit ends its word
            (?: {per} (?P<per>{DIVISOR}) (?![A-Za-z])
              | (?P<half>半) (?![自埋潜履主穿径])  # 两米半, but not 7.62毫米半自动
              | (?<=米) (?P<decimals>[0-9]{{1,2}}|[{DIGITS}]{{1,2}}) (?=$|[;。、)长宽高的左多]|,(?![0-9]))  # 2米35
            )?
          | (?(lead) (?![0-9A-Za-z]|[.,][0-9]|{NUMERAL}) | (?!))  # only a lead can do without a unit after
        )"""


class Quantities:
    """Finds and reads quantities in normalised text."""

    def __init__(self, units: Mapping[str, Unit]) -> None:
        self._units = Units(units)
        self._expression = re.compile(_pattern(self._units), re.VERBOSE)
        # What may not be left over in a span, since it could change the value.
        self._significant = re.compile(rf"{NUMERAL}|[点倍负秒分每/×^]|(?<![A-Za-z]){self._units.tail}(?![A-Za-z])")

    def find(self, text: str) -> list[FoundQuantity]:
        return [(start, end, quantity) for start, end, quantity in self._expressions(text) if quantity]

    def parse(self, value: str) -> list[Quantity]:
        """Every quantity in an infobox cell, with its qualifier."""
        return [_qualified(quantity, Context.of(value, start, end)) for start, end, quantity in self.find(value)]

    def read(self, span: Context) -> Quantity | None:
        """The quantity that a span states, if it accounts for all of the span's numerals and units."""
        span = Context(*(part.replace("秒速", "每秒") for part in span))
        if span.cuts_digits:
            return None
        # A unit beside the span belongs to it (每秒); a numeral beside it leaves the value in doubt.
        left, right = span.overhang(self._expressions)
        if re.search(NUMERAL, re.sub("千[米克瓦]", "", left + right)):
            return None
        span = span.widened(left, right)
        span = span.widened(span.before[-1:] if span.before.endswith(tuple("上近逾过")) else "", "")  # as in 近千架
        found = self._expressions(span.text)
        if not found or not (quantity := found[0][2]):
            return None
        start, end, _ = found[0]
        rest = span.text[end:]
        for first, last, other in found[1:2]:
            if span.text[end:first].strip(" 约合即") == "(" and other and _is_conversion(quantity, other):
                rest = span.text[last:]
        if currency_of(quantity.dimension):
            rest = re.sub("^[/每一].$", "", rest)  # 1亿美元/架
        inner = span.narrowed(start, end)
        if self._significant.search(f"{span.text[:start]} {rest}") or _CUT.search(inner.before):
            return None
        return _qualified(quantity, inner)

    def _expressions(self, text: str) -> list[_Expression]:
        """All that looks like a quantity, with None for one that has no sure reading."""
        found: list[_Expression] = []
        for match in self._expression.finditer(text):
            start, quantity = match.start(), self._quantity(match)
            if found and text[found[-1][1] : start] in ("", " ") and (total := _sum(found[-1][2], quantity)):
                start, quantity = found.pop()[0], total
            found.append((start, match.end(), quantity))
        return found

    def _quantity(self, match: re.Match[str]) -> Quantity | None:
        per = match["per"] or match["lead_per"]
        unit, high = self._units.get(match["lead"], match["unit"], per), parse_number(match["high"])
        if not unit or not high or not (high := _with_fraction(high, match, unit)):
            return None
        if match["by"] and (match["low"] or not _is_size(high, Decimal(match["by"]), unit)):
            return None
        hedge = word_of(QUANTITY_BEFORE.search(match["gap"])) if match["gap"] else None  # 每分钟约600发
        quantity = _measured(high._replace(qualifier=firmest(high.qualifier, hedge)), unit)
        if not match["low"]:
            return quantity
        first = self._first(match, high, per)
        if not first or first.dimension != unit.dimension:
            return None
        if match["joint"] != "±":
            return quantity._replace(low=first.low) if first.high <= quantity.high else None
        margin = quantity.high
        is_sure = margin < first.low and match["high"].isascii()  # the 万 of 2±0.1万 may be for both
        return quantity._replace(low=first.low - margin, high=first.high + margin) if is_sure else None

    def _first(self, match: re.Match[str], high: Number, per: str | None) -> Quantity | None:
        """The first end of a range, which can leave its scale and unit to the second."""
        tail = match["low_unit"] or match["unit"] or ""
        low = parse_number(match["low"]) if match["low_unit"] else _low_end(match["low"], match["high"], high)
        if low and low.high > high.low and not match["low_unit"] and match["joint"] != "±":
            tail = tail.removeprefix("千")  # 3千至5千米
        unit = self._units.get(match["lead"], tail, match["low_per"] or per)
        return _measured(low, unit) if low and unit else None


def _measured(number: Number, unit: Unit) -> Quantity:
    low, high, step = (float(part) * unit.factor for part in number[:3])
    return Quantity(low, high, unit.dimension, step / 2, number.qualifier, unit.factor)


def _with_fraction(number: Number, match: re.Match[str], unit: Unit) -> Number | None:
    """Add what follows the unit in 两米半 and 2米35."""
    if match["half"] or match["early_half"]:
        fraction = parse_number("0.5")
    elif match["decimals"]:
        fraction = parse_number(f"零点{match['decimals']}") if unit == _METRE and number.high < 100 else None
    else:
        return number
    if not fraction or number.low != number.high or number.step < 1 or number.qualifier:
        return None
    return Number(number.low + fraction.low, number.low + fraction.low, fraction.step)


def _is_size(first: Number, second: Decimal, unit: Unit) -> bool:
    """Whether the first number of 7.62×39毫米 is the size. In 6×30毫米 and 12×127毫米 it may be a count."""
    is_millimetres = unit.dimension == _MILLIMETRE.dimension and math.isclose(unit.factor, _MILLIMETRE.factor)
    return is_millimetres and first.high < second and (first.step < 1 or 9 <= first.high > second / 7)


def _low_end(low: str, high: str, top: Number) -> Number | None:
    """The 万 of 1-2万 is for both ends; that of 8000-1万 is not, nor is the 千 of 2-3万5千."""
    leading = re.sub("(?<=[万亿])[^万亿].*", "", high)
    scales = re.search(r"(?:[十百千万亿]*[百千万亿]| ?[A-Za-z]{2,})?(?=[多余]?$)", leading)
    shared = scales[0] if scales else ""
    endings = [shared] if shared.isascii() else [shared[index:] for index in range(len(shared))]
    numbers = (parse_number(low + ending) for ending in endings)
    return next((number for number in numbers if number and number.high <= top.high), parse_number(low))


def _sum(whole: Quantity | None, part: Quantity | None) -> Quantity | None:
    """5英尺6英寸 is one length."""
    if not whole or not part or whole.dimension != part.dimension or (whole.low, part.low) != (whole.high, part.high):
        return None
    if not (max(part.factor, part.high) < whole.factor <= 2.001 * whole.rounding) or whole.qualifier:
        return None
    return None if _is_conversion(whole, part) else part._replace(low=whole.low + part.low, high=whole.low + part.low)


def _is_conversion(quantity: Quantity, other: Quantity) -> bool:
    return quantity.overlaps(other, _CONVERSION)


def _qualified(quantity: Quantity, span: Context) -> Quantity:
    before, after = word_of(QUANTITY_BEFORE.search(span.before)), word_of(QUANTITY_AFTER.match(span.after))
    if span.before.endswith("上") and span.text[0] in "百千万":
        before = "上"
    return quantity._replace(qualifier=firmest(quantity.qualifier, after, before))
