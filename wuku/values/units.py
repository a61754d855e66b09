"""The spellings of a table's units, with the rates that follow from them."""

import re
from collections.abc import Iterable, Mapping

from wuku.table import Unit

_CURRENCY = "[currency "
_HOUR = 3600
_SECONDS = {
    **dict.fromkeys(("秒", "秒钟", "s", "sec"), 1),
    **dict.fromkeys(("分", "分钟", "min"), 60),
    **dict.fromkeys(("时", "小时", "h", "hr"), _HOUR),
}


def _alternatives(spellings: Iterable[str]) -> str:
    ordered = sorted(set(spellings) - {""}, key=lambda spelling: (-len(spelling), spelling))
    if not ordered:
        return "(?!)"
    initials = re.escape("".join(sorted({spelling[0] for spelling in ordered})))  # spares trying each in turn
    return f"(?i:(?=[{initials}])(?:{'|'.join(map(re.escape, ordered))}))"


TIME = _alternatives(_SECONDS)
# The others make no rate, but are matched so that 40辆/年 is not taken for 40辆.
DIVISOR = _alternatives((*_SECONDS, "天", "日", "月", "年", "平方", "立方", "吨", "千克", "公斤", "kg"))


def currency_of(dimension: str) -> str | None:
    """The name of a currency. Each is a dimension of its own, so that none is converted to another."""
    return dimension[len(_CURRENCY) : -1] if dimension.startswith(_CURRENCY) else None


class Units:
    """In a spelling, # stands for the number: 音速的#倍 has a lead and a tail, and 米 only a tail."""

    def __init__(self, units: Mapping[str, Unit]) -> None:
        self._units = units
        # Each dimension's base unit a second. From 米/秒 alone follow 每分钟300英尺 and 7.8千米每秒.
        self._rates: dict[str, Unit] = {}
        for spelling, unit in units.items():
            amount, _, time = spelling.partition("/")
            if amount in units and time in _SECONDS:
                factor = unit.factor * _SECONDS[time] / units[amount].factor
                self._rates[units[amount].dimension] = Unit(unit.dimension, factor)
        forms = [spelling.rpartition("#") for spelling in units if not self._follows(spelling)]
        self.lead, self.tail = (_alternatives(form[side] for form in forms) for side in (0, 2))  # as patterns
        self.initials = "".join({lead[0] + lead[0].upper() for lead, _, _ in forms if lead})

    def get(self, lead: str | None, tail: str | None, divisor: str | None) -> Unit | None:
        lead, tail = (lead or "").lower(), (tail or "").lower()
        unit = self._units.get(f"{lead}#{tail}" if lead else tail)
        if lead and not unit:  # $250美元
            both = self._units.get(f"{lead}#"), self._units.get(tail)
            unit = both[1] if all(one and currency_of(one.dimension) for one in both) else None
        if not unit or not divisor:
            return unit
        rate, seconds = self._rates.get(unit.dimension), _SECONDS.get(divisor.lower())
        if rate and seconds:
            return Unit(rate.dimension, unit.factor * rate.factor / seconds)
        is_rate = any(rate.dimension == unit.dimension for rate in self._rates.values())
        return unit if is_rate and seconds == _HOUR else None  # 每小时30节 says the hour twice

    def _follows(self, spelling: str) -> bool:
        """Whether a spelling is a rate that is read without it."""
        parts = re.fullmatch(f"每({TIME})#(.+)|(.+)/{TIME}", spelling)
        amount = self._units.get(parts[2] or parts[3]) if parts else None
        return bool(amount and amount.dimension in self._rates)
