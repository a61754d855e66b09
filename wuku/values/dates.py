"""Dates at any precision, each read as the period that it covers."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

from wuku.values.context import NUMERAL, Context
from wuku.values.numbers import parse_number
from wuku.values.qualifiers import BOUNDS, DATE_AFTER, DATE_BEFORE, Bound, firmest, word_of

Day = tuple[int, ...]  # (year,), (year, month) or (year, month, day)
_Parts = Mapping[str, str | None]

_REIGNS = {
    "民国": 1911,
    "明治": 1867,
    "大正": 1911,
    "昭和": 1925,
    "平成": 1988,
    "令和": 2018,
}  # the year before the first
_SMALL = r"(?:[0-9]{1,2}|[一二三四五六七八九十]{1,3})"
_YEAR = r"(?:1[0-9]{3}|20[0-9]{2}|(?:一[〇零一二三四五六七八九]|二[〇零])[〇零一二三四五六七八九]{2})"
_TO = r" ?(?:起?[至到]|-{1,2}|~|一直(?:持续)?到) ?"
_EARLY, _LATE = "初(?![步次级速教])", "末(?![代端段])"
_STAGE = (
    rf"(?:[初早前中后晚末](?:[至到]?[中后晚末])?期|[初中末]叶|[上下前后]半[叶期]|{_EARLY}|{_LATE}|中(?=[,开由起]|$))"
)
_SEASON = (
    rf"(?:年?(?:{_EARLY}|末|底)期?|年中(?![国华])|[早中后晚]期|[上下]半年|"
    rf"[春夏秋冬](?:[季天]|(?![级威普]))|中(?=[,开由起]|$))"
)
_CLOCK = r"[0-2]?[0-9]:[0-5][0-9](?::[0-5][0-9])?"
_TIME = (
    r"(?:[上下中]午|凌晨|傍晚|晚上?|清晨)?"
    rf"(?: ?{_CLOCK}|[0-9]{{1,2}}[时点](?:[0-9]{{1,2}}分)?(?:[0-9]{{1,2}}(?:\.[0-9]+)?秒)?)?"
)
_PART_OF_MONTH = r"份|[上中下]旬|初(?![步次])|末|底"
MONTH_DAY = rf"(?P<month>{_SMALL}) ?月(?: ?(?P<day>{_SMALL}) ?[日号]{_TIME}|{_PART_OF_MONTH})?"
# After a year, the first end of a range can leave its 月 or 日 to the second: 3至5月.
_MONTH_DAY = (
    rf"(?P<month>{_SMALL}) ?(?:月(?: ?(?P<day>{_SMALL})(?: ?[日号]{_TIME}|(?={_TO}{_SMALL}[日号]|\(|$))"
    rf"|{_PART_OF_MONTH})?|(?={_TO}{_SMALL} ?月))"
)
_CENTURY = rf"(?P<century>(?<!上)上一?个?|本|{_SMALL}) ?世纪"
_TENS = r"(?:(?:1[0-9]|20)?[0-9]0|[一二三四五六七八九]{1,2}十|(?:一[八九]|二[〇零])?[〇零一二三四五六七八九][〇零])"
_IN_YEAR = rf"(?:的? ?{_MONTH_DAY}|的?第?(?P<quarter>[1-4一二三四])季度|的?{_SEASON})?"
_POINTS = [
    rf"(?:{_CENTURY}的? ?)?(?P<decade>{_TENS})(?: ?年代(?P<stage>{_STAGE})?|(?={_TO}{_TENS} ?年代))",
    rf"(?P<year>{_YEAR}) ?年(?![式型]){_IN_YEAR}",
    rf"(?P<reign>{'|'.join(_REIGNS)})(?P<year>元|1?[0-9]{{1,2}}|[一二三四五六七八九十]{{1,3}})年(?![式型]){_IN_YEAR}",
    rf"{_CENTURY}(?![0-9])(?P<stage>{_STAGE})?",
    *(
        rf"(?P<year>1[89][0-9]{{2}}|20[0-9]{{2}}){mark}(?P<month>1[0-2]|0?[1-9])"
        rf"(?:{mark}(?P<day>[0-9]{{1,2}})(?: {_CLOCK})?)?(?![0-9年])"
        for mark in (r"\.", "/", "-")
    ),
    rf"(?P<relative>[同次当翌])年{_MONTH_DAY}",
]
_OPEN_YEAR = rf"(?P<year>{_YEAR})(?={_TO}(?:{_YEAR}(?: ?年|[./][0-9])|[0-9]{{2}} ?年|(?:{_SMALL}|上|本)世纪))"
# The second end of a range can leave out what the first has said.
_SHORT_ENDS = [MONTH_DAY, rf"(?P<day>{_SMALL})[日号]{_TIME}", r"(?P<short_year>[0-9]{2}) ?年"]
_JOINT = re.compile(rf"{_TO}|(?<=[末期])[,、]?(?={_TENS}年代[初早前])")  # 80年代末90年代初
_BARE_YEAR = re.compile(
    rf"(?<![0-9A-Za-z.,/])({_YEAR})(?![0-9A-Za-z]|[./,][0-9]|-[0-9]{{1,3}}(?![0-9])|(?![至到])[一-鿿])"
)
# What may not be left over in a span, since it could change the date.
_SIGNIFICANT = re.compile(rf"{NUMERAL}|[年代月日旬初末底]|世纪|[至到](?!今)|(?<!时)期(?!间)")
_OTHER_CALENDAR = re.compile("(?:公元前|[农阴旧回佛]历|皇纪|纪元|距今)$")


class Period(NamedTuple):
    first: Day
    last: Day
    qualifier: str | None = None

    @property
    def precision(self) -> int:
        """3 for a day, 2 for a month, 1 for a year, 0 for anything longer."""
        return len(self.first) if self.first == self.last else 0

    @property
    def bounds(self) -> "Period":
        """All the time that it can mean, given its qualifier."""
        match BOUNDS.get(self.qualifier or ""):
            case Bound.ABOUT:
                years = int(self.precision < 2)
                return Period((self.first[0] - years,), (self.last[0] + years,))
            case Bound.OVER:
                return Period(self.first, (date.max.year,))
            case Bound.UNDER:
                return Period((date.min.year,), self.last)
        return self

    def contains(self, other: "Period") -> bool:
        return self.first <= other.first and (*other.last, 99) <= (*self.last, 99)

    def agrees(self, other: "Period") -> bool:
        return self.contains(other) or other.contains(self)

    def overlaps(self, other: "Period") -> bool:
        return self.first <= (*other.last, 99) and other.first <= (*self.last, 99)

    def __str__(self) -> str:
        """ISO 8601: 1989-11-11, 1989-11, or an interval such as 1987/1989."""
        ends = dict.fromkeys((self.first, self.last))
        return "/".join("-".join(f"{part:02}" for part in day) for day in ends)


class Dates:
    """Finds and reads dates in normalised text. `eras` gives the years of named times: {"二战": (1939, 1945)}."""

    def __init__(self, eras: Mapping[str, tuple[int, int]]) -> None:
        self._eras = eras
        points = list(_POINTS)
        if eras:
            names = "|".join(map(re.escape, sorted(eras, key=len, reverse=True)))
            points.append(rf"(?P<era>{names})(?:(?P<stage>{_STAGE}|后)|期间|时期)")
        self._firsts = [re.compile(point) for point in (*points, _OPEN_YEAR)]
        self._lasts = [re.compile(point) for point in (*points, *_SHORT_ENDS)]
        anonymous = "|".join(re.sub(r"\?P<\w+>", "?:", point.pattern) for point in self._firsts)
        first = re.escape("".join({name[0] for name in (*eras, *_REIGNS)})) + "0-9一二三四五六七八九十上本同次当翌"
        self._start = re.compile(rf"(?=[{first}])(?:(?<![0-9A-Za-z.])|(?![0-9]))(?:{anonymous})")

    def find(self, text: str) -> Iterator[tuple[int, int, Period | None]]:
        """Give each date expression with its period; None where that is not stated, as in 同年8月."""
        end = 0
        while found := self._start.search(text, end):
            opening = next(filter(None, (point.match(text, found.start()) for point in self._firsts)))
            period, end = self._period(opening.groupdict(), None), opening.end()
            joint = _JOINT.match(text, end)
            if closing := joint and next(filter(None, (point.match(text, joint.end()) for point in self._lasts)), None):
                last, end = self._period(closing.groupdict(), period), closing.end()
                is_sound = period and last and period.first <= (*last.last, 99)
                period = Period(period.first, last.last) if period and last and is_sound else None
            yield found.start(), end, period

    def parse(self, value: str) -> list[Period]:
        """Every date in an infobox cell, where a bare number can be a year."""
        value = self._with_years(value)
        periods = (
            period and _qualified(period, Context.of(value, start, end)) for start, end, period in self.find(value)
        )
        return [period for period in periods if period]

    def read(self, span: Context) -> Period | None:
        """The date that a span states, if it accounts for all of the span's numerals."""
        if span.cuts_digits:
            return None
        alone = self._whole(span)
        left, right = span.overhang(self.find)
        if not left and not right:
            return alone
        wider = self._whole(span.widened(left, right))
        if not re.search(_TO, left + right):  # 80年代 of 19世纪80年代 is not what it seems
            return alone if alone and wider and alone.contains(wider) else wider
        return alone if alone and wider and alone.overlaps(wider) else None

    def _with_years(self, text: str) -> str:
        return text if self._start.search(text) else _BARE_YEAR.sub(r"\1年", text)

    def _whole(self, span: Context) -> Period | None:
        span = span._replace(text=self._with_years(span.text))
        start, end, period = next(self.find(span.text), (0, 0, None))
        if not period or _SIGNIFICANT.search(f"{span.text[:start]} {span.text[end:]}"):
            return None
        return _qualified(period, span.narrowed(start, end))

    def _period(self, parts: _Parts, opening: Period | None) -> Period | None:
        """One end of a range, or a date by itself."""
        if era := parts.get("era"):
            return None if parts["stage"] == "后" else _stage(*self._eras[era], parts["stage"])
        if parts.get("decade") or parts.get("century"):
            return _years(parts, opening)
        if year := parts.get("year"):
            return _on((_REIGNS.get(parts.get("reign") or "", 0) + _whole(year),), parts)
        if not opening:
            return None
        if short_year := parts.get("short_year"):
            later = opening.last[0] + (int(short_year) - opening.last[0]) % 100
            return _on((later,), {}) if later - opening.last[0] < 50 else None
        if parts.get("month"):
            return _on((opening.last[0] + (parts.get("relative") in ("次", "翌")),), parts)
        return _on(opening.last[:2], parts) if opening.precision == 3 else None


def _qualified(period: Period, span: Context) -> Period | None:
    if _OTHER_CALENDAR.search(span.before) or span.after.startswith(("农历", "阴历")):
        return None
    words = word_of(DATE_AFTER.match(span.after)), word_of(DATE_BEFORE.search(span.before))
    return period._replace(qualifier=firmest(*words))


def _whole(text: str) -> int:
    """A year, month or day; 0 if it is not one number."""
    number = parse_number("1" if text == "元" else text.lstrip("0"))
    return int(number.low) if number and number.low == number.high else 0


def _years(parts: _Parts, opening: Period | None) -> Period | None:
    """A decade or a century."""
    century, decade = parts.get("century"), parts.get("decade")
    tens = parse_number(decade.lstrip("0") or "0") if decade else None  # 五六十年代 is two decades
    if decade and not tens:
        return None
    first, last = (int(tens.low), int(tens.high) + 9) if tens else (0, 99)
    if first > 100:
        start = 0
    elif century == "本":
        start = 2000 if first <= 50 else -1  # 本世纪80年代 is from an older text
    elif century:
        start = 1900 if century.startswith("上") else (_whole(century) - 1) * 100
    elif opening:
        start = opening.last[0] // 100 * 100
    else:
        start = 1900 if first >= 30 else -1  # 20年代 is used of two centuries
    return _stage(start + first, start + last, parts["stage"]) if 0 <= start <= 2100 and start + first >= 1000 else None


def _on(start: Day, parts: _Parts) -> Period | None:
    if quarter := parts.get("quarter"):
        return Period((*start, 3 * _whole(quarter) - 2), (*start, 3 * _whole(quarter)))
    day = (*start, *(_whole(part) for part in (parts.get("month"), parts.get("day")) if part))
    try:
        date(*(*day, 1, 1)[:3])
    except ValueError:
        return None
    return Period(day, day)


def _stage(first: int, last: int, stage: str | None) -> Period:
    """Narrow a run of years to its first or second half, or to its early, middle or late third."""
    if stage and "半" in stage:
        middle = (first + last + 1) // 2
        return Period((first,), (middle - 1,)) if stage[0] in "上前" else Period((middle,), (last,))
    third = (last - first + 1) // 3
    named = [index for index, group in enumerate(("初早前", "中", "后晚末")) if set(group) & set(stage or "")] or [0, 2]
    starts, ends = (first, first + third, last - third + 1), (first + third - 1, last - third, last)
    return Period((starts[named[0]],), (ends[named[-1]],))
