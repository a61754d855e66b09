"""Dates at any precision, each read as the period that it covers."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

from wuku.values.numbers import parse_number

Day = tuple[int, ...]  # (year,), (year, month) or (year, month, day)

_SMALL = r"(?:[0-9]{1,2}|[一二三四五六七八九十]{1,3})"
_YEAR = r"(?:1[0-9]{3}|20[0-9]{2}|[一二][〇零一二三四五六七八九]{3})"
_STAGE = r"(?:[初早前中后晚末]{1,2}期|中叶|[上下]半叶|初(?![步次级速教])|末(?![代端段])|中(?=[,开由起]))"
_SEASON = (
    r"(?:年?(?:初(?![步次级速教])|末|底)|年中(?![国华])|[初早中后晚末]期|[上下]半年|[春夏秋冬](?:[季天]|(?![级威普]))"
)
_SEASON += r"|中(?=[,开由起]))"
_TIME = r"(?:[上下中]午|凌晨|傍晚|晚上?|清晨)?(?:[0-9]{1,2}[时点](?:[0-9]{1,2}分)?(?:[0-9]{1,2}秒)?)?"
MONTH_DAY = rf"(?P<month>{_SMALL}) ?月(?: ?(?P<day>{_SMALL}) ?[日号]{_TIME}|份|[上中下]旬|初(?![步次])|末|底)?"
_CENTURY = rf"(?P<century>上个?|本|{_SMALL}) ?世纪"
_DECADE = r"(?P<decade>(?:1[0-9]|20)?[0-9]0|[一二三四五六七八九]{1,2}十|[一二三四五六七八九]〇) ?年代"
_POINTS = [
    rf"(?:{_CENTURY}的?)?{_DECADE}(?P<stage>{_STAGE})?",
    rf"(?P<year>{_YEAR}) ?年(?![式型])(?: ?{MONTH_DAY}|{_SEASON})?",
    rf"{_CENTURY}(?P<stage>{_STAGE})?",
    r"(?P<year>1[89][0-9]{2}|20[0-9]{2})[./-](?P<month>1[0-2]|0?[1-9])(?:[./-](?P<day>[0-9]{1,2}))?(?![0-9])",
    rf"[同次当翌]年{MONTH_DAY}",
]
_BARE_YEAR = re.compile(rf"(?<![0-9.])(?P<year>{_YEAR})(?![0-9])")
_TO = r" ?(?:起?[至到]|-{1,2}|~|一直(?:持续)?到) ?"


def _anonymous(pattern: str) -> str:
    return re.sub(r"\?P<\w+>", "?:", pattern)


class Period(NamedTuple):
    first: Day
    last: Day

    @property
    def precision(self) -> int:
        """3 for a day, 2 for a month, 1 for a year, 0 for anything longer."""
        return len(self.first) if self.first == self.last else 0

    def contains(self, other: "Period") -> bool:
        return self.first <= other.first and (*other.last, 99) <= (*self.last, 99)

    def agrees(self, other: "Period") -> bool:
        return self.contains(other) or other.contains(self)

    def __str__(self) -> str:
        """ISO 8601: 1989-11-11, 1989-11, or an interval such as 1987/1989."""
        ends = dict.fromkeys((self.first, self.last))
        return "/".join("-".join(f"{part:02}" for part in day) for day in ends)


class Dates:
    """Finds and reads dates. `eras` gives the years of named times, such as {"二战": (1939, 1945)}."""

    def __init__(self, eras: Mapping[str, tuple[int, int]]) -> None:
        self._eras = eras
        points = list(_POINTS)
        if eras:
            names = "|".join(map(re.escape, sorted(eras, key=len, reverse=True)))
            points.append(rf"(?P<era>{names})(?P<stage>{_STAGE}|后)")
        self._points = [re.compile(point) for point in points]
        point = "|".join(map(_anonymous, points))
        first = re.escape("".join({name[0] for name in eras})) + "0-9一二三四五六七八九十上本同次当翌"
        self._expression = re.compile(
            rf"(?=[{first}])(?<![0-9A-Za-z.])"
            rf"(?:(?:{_anonymous(_CENTURY)})?(?P<bare>{_YEAR}|[0-9]0){_TO}(?P<end>{point})"
            rf"|(?P<first>{point})(?:{_TO}(?P<last>{point}|{_anonymous(MONTH_DAY)}))?)"
        )
        self._month_day = re.compile(MONTH_DAY)

    def find(self, text: str) -> Iterator[tuple[int, int, Period | None]]:
        """Give each date expression with its period; None where that is not stated, as in 同年8月."""
        for match in self._expression.finditer(text):
            yield match.start(), match.end(), self._period(match)

    def parse(self, value: str) -> list[Period]:
        """Read an infobox value, where a bare number can be a year."""
        if found := list(self.find(value)):
            return [period for _, _, period in found if period]
        years = (_whole(match["year"]) for match in _BARE_YEAR.finditer(value))
        return [Period((year,), (year,)) for year in years if year]

    def _period(self, match: re.Match[str]) -> Period | None:
        if bare := match["bare"]:
            last = self._point(match["end"])
            year = _whole(bare) + (last.first[0] // 100 * 100 if last and len(bare) == 2 else 0)
            first: Period | None = Period((year,), (year,))
        else:
            first = last = self._point(match["first"])
            if first and match["last"]:
                same_year = self._month_day.fullmatch(match["last"])
                last = _on(first.first[0], same_year.groupdict()) if same_year else self._point(match["last"])
        return Period(first.first, last.last) if first and last and first.first <= (*last.last, 99) else None

    def _point(self, text: str) -> Period | None:
        matches = (point.match(text + ",") for point in self._points)  # a closing 中 looks ahead
        parts = next(match for match in matches if match and match.end() == len(text)).groupdict()
        if parts.get("year"):
            return _on(_whole(parts["year"]), parts)
        if era := parts.get("era"):
            return None if parts["stage"] == "后" else _stage(*self._eras[era], parts["stage"])
        century = parts.get("century")
        if decade := parts.get("decade"):
            # 五六十年代 is two decades
            tens = [_whole(digit) * 10 for digit in decade[:-1]] if decade[-1] in "十〇" else [int(decade)]
            base = 0 if tens[0] > 100 else _century_start(century or "上", tens[0])
            return _stage(base + tens[0], base + tens[-1] + 9, parts["stage"])
        if century:
            base = _century_start(century, 0)
            return _stage(base, base + 99, parts["stage"])
        return None


def _whole(text: str) -> int:
    return int(parse_number(text) or 0)


def _century_start(century: str, decade: int) -> int:
    if century == "本":  # older texts mean the 20th
        return 1900 if decade >= 30 else 2000
    return 1900 if century.startswith("上") else (_whole(century) - 1) * 100


def _on(year: int, parts: Mapping[str, str | None]) -> Period | None:
    day = (year, *(_whole(part) for part in (parts["month"], parts["day"]) if part))
    try:
        date(*(*day, 1, 1)[:3])
    except ValueError:
        return None
    return Period(day, day)


def _stage(first: int, last: int, stage: str | None) -> Period:
    """Narrow a run of years to its early, middle or late third."""
    third = (last - first + 1) // 3
    groups = ("初早前上", "中", "后晚末下")
    named = [index for index, group in enumerate(groups) if set(group) & set(stage or "")] or [0, 2]
    starts, ends = (first, first + third, last - third + 1), (first + third - 1, last - third, last)
    return Period((starts[named[0]],), (ends[named[-1]],))
