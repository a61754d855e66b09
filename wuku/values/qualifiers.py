"""The words that bound or round a value: 约, 超过, 以上."""

import re
from enum import Enum, auto


class Bound(Enum):
    ABOUT = auto()
    AND_MORE = auto()  # by less than the last digit stated: 3万多 is under 4万
    OVER = auto()  # for a date, later
    UNDER = auto()


_BEFORE = {
    Bound.ABOUT: "约 大约 大概 大致 估计 近 将近 接近 ≈",
    Bound.OVER: "超过 超 逾 大于 高于 多于 至少 最少 起码 上 > ≥ 不少于 不低于 不小于",
    Bound.UNDER: "不到 不足 小于 低于 少于 最多 至多 < ≤ 不超过 不大于 不高于 不多于",
}
_AFTER = {
    Bound.ABOUT: "左右 上下 前后 级 来",
    Bound.AND_MORE: "多 余 几 有余",
    Bound.OVER: "以上 以外 开外 + 以后 之后 后",
    Bound.UNDER: "以下 以内 之内 以前 之前 前",
}
BOUNDS = {word: bound for side in (_BEFORE, _AFTER) for bound, words in side.items() for word in words.split()}

_ABOUT = r"大约|(?<![北纽条合签节预契公制违解续和里])约|大概|大致|估计"
_FILLER = r"(?:可以?|能|高?达到?|[为是有在于了合重长宽高 ]){0,3}"
_END = r"(?![一-鿿0-9A-Za-z])"
QUANTITY_BEFORE = re.compile(
    rf"(?:(?P<negation>(?:不|未|没有?)[会能得可应曾]?)?(?P<comparison>超过|[大高多小低少]于)"
    rf"|(?P<word>{_ABOUT}|[将接]近|(?<![最附靠抵贴临邻逼])近|至[少多]|最[少多]|起码|不[到足]|[超逾≈><≥≤])){_FILLER}$"
)
QUANTITY_AFTER = re.compile(
    rf" ?(?P<word>左右|上下|以[上下内外]|之内|开外|有余|级|\+{_END}|[多余](?:{_END}|(?=[长宽高重深远的])))"
)
DATE_BEFORE = re.compile(rf"(?P<word>{_ABOUT}){_FILLER}$")
DATE_AFTER = re.compile(
    r"(?P<word>左右|前后|[以之][前后]|前(?![半苏往身期线来景夕任南西东后])|后(?![半期续来勤备方掠继]))"
)


def word_of(match: re.Match[str] | None) -> str | None:
    """The qualifier that one of the patterns matched. Every denial of 超过 is written 不超过."""
    if not match:
        return None
    parts = match.groupdict()
    return parts["word"] or ("不" if parts["negation"] else "") + parts["comparison"]


def firmest(*words: str | None) -> str | None:
    """Of several qualifiers, the first that is a bound: 约3万多吨 is over 3万吨."""
    return min(filter(None, words), key=lambda word: BOUNDS[word] is Bound.ABOUT, default=None)
