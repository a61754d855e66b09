"""Numbers and ranges with units."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from wuku.table import Unit
from wuku.values.context import NUMERAL, Context
from wuku.values.numbers import DIGITS, FIRST_OF_NUMBER, NUMBER, Number, parse_number
from wuku.values.qualifiers import BOUNDS, QUANTITY_AFTER, QUANTITY_BEFORE, Bound, firmest, word_of

_MOST_ROUNDING = 0.05  # or 10000 would stand for anything from 5000 to 15000
_ABOUT = 0.1
_CONVERSION = 0.05  # how far a writer's own conversion in brackets may be out
_CURRENCY = "[currency "
_METRE, _MILLIMETRE = Unit("[length]", 1.0), Unit("[length]", 0.001)
_SECONDS = {
    **dict.fromkeys(("秒", "秒钟", "s", "sec"), 1),
    **dict.fromkeys(("分", "分钟", "min"), 60),
    **dict.fromkeys(("时", "小时", "h", "hr"), 3600),
}
_OTHER_DIVISORS = ("天", "日", "月", "年", "平方", "立方", "吨", "千克", "公斤", "kg")
_CUT = re.compile("(?:零下|分之|币|-)$")  # a sign, a fraction or an unknown currency in front of the number


def currency_of(dimension: str) -> str | None:
    """The name of a currency. Each is a dimension of its own, so that none is converted to another."""
    return dimension[len(_CURRENCY) : -1] if dimension.startswith(_CURRENCY) else None


class Quantity(NamedTuple):
    """A range in the base unit of its dimension. A single number has equal ends."""

    low: float
    high: float
    dimension: str
    rounding: float  # half of the last digit stated
    qualifier: str | None = None
    factor: float = 1.0  # of the unit that it was stated in

    @property
    def is_calibre(self) -> bool:
        """Whether it is a length small enough to stand in a name, as 7.62毫米 does."""
        return self.dimension == "[length]" and self.high <= 1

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


class Quantities:
    """Finds and reads quantities in normalised text. In a unit's spelling, # stands for the number: 马赫#."""

    def __init__(self, units: Mapping[str, Unit]) -> None:
        self._units = units
        self._rates = dict(_rates(units))
        forms = [spelling.rpartition("#") for spelling in units if not _is_rate(spelling, units)]
        leads, tails = (_alternatives(form[side] for form in forms) for side in (0, 2))
        first = re.escape("".join({lead[0] + lead[0].upper() for lead, _, _ in forms if lead}))
        times = _alternatives(_SECONDS)
        per = rf"(?: ?/ ?每?|每)(?P<{{}}>{_alternatives((*_SECONDS, *_OTHER_DIVISORS))})(?![A-Za-z])"
        self._expression = re.compile(
            rf"(?=[{FIRST_OF_NUMBER}每{first}])"
            rf"(?:每(?P<lead_per>{times})(?P<gap>(?:(?!{NUMERAL})[一-鿿 ]){{0,4}}?)|(?<![A-Za-z])(?P<lead>{leads}) ?"
            rf"|(?<![0-9A-Za-z.第币^{DIGITS}十百千万亿-])(?<![0-9][+×✕xX*])(?<![0-9] [+×xX*] )"
            rf"(?<![0-9{DIGITS}十]点)(?<!分之)(?!(?<=[唯统])一))"
            rf"(?:(?P<low>{NUMBER}) ?(?:(?P<low_unit>{tails})(?:{per.format('low_per')})?)?"
            rf" ?(?P<joint>-{{1,3}}|~{{1,3}}|[至到±]) ?(?:(?P=lead)|每(?P=lead_per))?)?"
            rf"(?P<high>{NUMBER})(?: ?[×xX*] ?(?P<by>[0-9]{{1,4}}(?:\.[0-9]{{1,3}})?))?"
            rf"(?: ?(?:个(?P<early_half>半)?(?=小时|昼夜))?(?P<unit>{tails})(?:(?<![A-Za-z])|(?![A-Za-z0-9^]))"
            rf"(?:{per.format('per')}|(?P<half>半)(?![自埋潜履主穿径])"
            rf"|(?<=米)(?P<decimals>[0-9]{{1,2}}|[{DIGITS}]{{1,2}})(?=$|[;。、)长宽高的左多]|,(?![0-9])))?"
            rf"|(?(lead)(?![0-9A-Za-z]|[.,][0-9]|{NUMERAL})|(?!)))"
        )
        # What may not be left over in a span, since it could change the value.
        self._significant = re.compile(rf"{NUMERAL}|[点倍负秒分每/×^]|(?<![A-Za-z]){tails}(?![A-Za-z])")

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

    def _unit(self, lead: str | None, tail: str | None, per: str | None) -> Unit | None:
        lead, tail = (lead or "").lower(), (tail or "").lower()
        unit = self._units.get(f"{lead}#{tail}" if lead else tail)
        if lead and not unit:  # $250美元
            ours, theirs = self._units.get(f"{lead}#"), self._units.get(tail)
            unit = theirs if ours and theirs and currency_of(ours.dimension) and currency_of(theirs.dimension) else None
        if not unit or not per or any(rate.dimension == unit.dimension for rate in self._rates.values()):
            return unit  # a writer can say both: 每小时30节
        rate, seconds = self._rates.get(unit.dimension), _SECONDS.get(per.lower())
        return Unit(rate.dimension, unit.factor * rate.factor / seconds) if rate and seconds else None

    def _quantity(self, match: re.Match[str]) -> Quantity | None:
        per = match["per"] or match["lead_per"]
        unit, high = self._unit(match["lead"], match["unit"], per), parse_number(match["high"])
        if not unit or not high or not (high := _with_fraction(high, match, unit)):
            return None
        if match["by"] and (match["low"] or not _is_bore(high, Decimal(match["by"]), unit)):
            return None
        hedge = word_of(QUANTITY_BEFORE.search(match["gap"])) if match["gap"] else None  # 每分钟约600发
        quantity = _measured(high._replace(qualifier=firmest(high.qualifier, hedge)), unit)
        if not match["low"]:
            return quantity
        if match["low_unit"]:
            low, low_unit = (
                parse_number(match["low"]),
                self._unit(match["lead"], match["low_unit"], match["low_per"] or per),
            )
        else:
            low, low_unit = _low_end(match["low"], match["high"], high), unit
            if low and low.high > high.low and match["joint"] != "±" and (match["unit"] or "").startswith("千"):
                low_unit = self._unit(match["lead"], match["unit"][1:], per)  # 3千至5千米
        if not low or not low_unit or low_unit.dimension != unit.dimension:
            return None
        first = _measured(low, low_unit)
        if match["joint"] == "±":
            is_sure = first.low > quantity.high and match["high"].isascii()
            return (
                quantity._replace(low=first.low - quantity.high, high=first.high + quantity.high) if is_sure else None
            )
        return quantity._replace(low=first.low) if first.high <= quantity.high else None


def _alternatives(spellings: Iterable[str]) -> str:
    ordered = sorted(set(spellings) - {""}, key=lambda spelling: (-len(spelling), spelling))
    return "(?i:" + ("|".join(map(re.escape, ordered)) or "(?!)") + ")"


def _rates(units: Mapping[str, Unit]) -> Iterator[tuple[str, Unit]]:
    """Each dimension's base unit a second. From 米/秒 alone follow 每分钟300英尺 and 7.8千米每秒."""
    for spelling, unit in units.items():
        amount, _, time = spelling.partition("/")
        if amount in units and time in _SECONDS:
            yield units[amount].dimension, Unit(unit.dimension, unit.factor * _SECONDS[time] / units[amount].factor)


def _is_rate(spelling: str, units: Mapping[str, Unit]) -> bool:
    """Whether a spelling is one that `_rates` makes needless."""
    amount, _, time = spelling.partition("/")
    lead, _, tail = spelling.partition("#")
    if lead[:1] == "每" and lead[1:] in _SECONDS and tail in units:
        return units[tail].dimension in dict(_rates(units))
    return amount in units and time in _SECONDS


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


def _is_bore(first: Number, second: Decimal, unit: Unit) -> bool:
    """Whether the first number of 7.62×39毫米 is the size. In 6×30毫米 and 12×127毫米 it may be a count."""
    is_millimetres = unit.dimension == _MILLIMETRE.dimension and math.isclose(unit.factor, _MILLIMETRE.factor)
    return is_millimetres and first.high < second and (first.step < 1 or 9 <= first.high > second / 7)


def _low_end(low: str, high: str, top: Number) -> Number | None:
    """The 万 of 1-2万 is for both ends; that of 8000-1万 is not."""
    scales = re.search(r"(?:[十百千万亿]*[百千万亿]| ?[A-Za-z]{2,})?(?=[多余]?$)", high)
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
