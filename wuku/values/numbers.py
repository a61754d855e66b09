"""Numbers in digits, in Chinese numerals, or in both."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

DIGITS = "零〇一二两三四五六七八九"
_TO_FIGURES = str.maketrans(DIGITS + "点", "001223456789.")
_SCALES = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
_ENGLISH_SCALES = {"thousand": "千", "million": "百万", "billion": "十亿", "bn": "十亿"}
_AND_MORE = "[多余几来]"

# NUMBER takes in all that could belong to one number, so that no part of it is read alone; parse_number is strict.
_FIGURE = (
    r"(?:(?:[0-9]{1,3} )?(?:1?[13579])/(?:2|4|8|16)(?![0-9.])"
    r"|(?:[0-9](?:\.[0-9]{1,9})? ?[×xX*] ?)?10\^-?[0-9]{1,2}"
    r"|(?<![A-Za-z] )[0-9]{1,3}(?: [0-9]{3}){1,4}(?![0-9])(?:\.[0-9]{1,9})?"  # but Mk 45 127毫米 is two numbers
    r"|[0-9]{1,15}(?:[.,·。点][0-9]{1,9}){0,5}|\.[0-9]{1,3})"
)
_RUN = rf"(?:{_FIGURE}|[{DIGITS}]{{1,6}}(?:点[{DIGITS}]{{1,6}})?)"
_REST = rf"(?:零?{_RUN}|点[{DIGITS}]{{1,6}})?"
_SCALE = r"(?:[十百]| ?[万亿]|千(?![米克瓦])|(?<=万.)千)"  # the 千 of 5千米 is the unit's, but not that of 1万2千米
_LEADING = rf"(?![零〇](?!点))(?:{_RUN}|十{_REST}|[数几][十百千万亿]|[百千万](?=[多余]|.级)|(?<=[上近逾过])[百千万])"
NUMBER = rf"{_LEADING}(?:{_AND_MORE}?{_SCALE}{_REST}){{0,8}}{_AND_MORE}?(?: ?(?i:{'|'.join(_ENGLISH_SCALES)}))?"
FIRST_OF_NUMBER = f"0-9.{DIGITS}十百千万数几"

_PLAIN = re.compile(r"(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+|(?: [0-9]{3})+))(?:\.[0-9]+)?|\.[0-9]{2,3}")
_FRACTION = re.compile(r"([0-9]+) ([0-9]+)/([0-9]+)")
_POWER = re.compile(r"(?:([0-9.]+) ?[×xX*] ?)?10\^(-?[0-9]+)")
_NEIGHBOURS = re.compile(rf"(?<![{DIGITS}点])(?:一[二两]|[二两]三|三四|四五|五六|六七|七八|八九)(?![{DIGITS}点])")
_ROUGH = re.compile(rf"(.+)({_AND_MORE})([百千万亿]*)")


class Number(NamedTuple):
    """The ends differ where neighbouring digits give a range, as in 三四万."""

    low: Decimal
    high: Decimal
    step: Decimal  # the place of the last digit stated: 1000 for 3.6万
    qualifier: str | None = None  # the 多 of 3万多


@lru_cache(maxsize=4096)
def parse_number(text: str) -> Number | None:
    """Read the whole of 1,250.5, 1万2千, 十五点八万, 一九八九, 两三千 or 30多万. None if it is not one sure number."""
    text = re.sub(r" ?([A-Za-z]{2,})$", lambda word: _ENGLISH_SCALES.get(word[1].lower(), word[0]), text)
    text, qualifier = re.sub(" (?=[万亿])", "", text), None
    if rough := _ROUGH.fullmatch(text):
        text, qualifier = rough[1] + rough[3], rough[2]
    low, high = (_amount(_choose(text, side)) for side in (0, 1))
    if not low or not high:
        return None
    return Number(low[0], high[0], min(low[1], high[1]), qualifier)


def _choose(text: str, side: int) -> str:
    """One end of 十七八: 十七 or 十八."""
    return _NEIGHBOURS.sub(lambda pair: pair[0][side], text)


def _amount(text: str) -> tuple[Decimal, Decimal] | None:
    """An amount and its step. The text is split at its largest scale: 两万五千 is 两 × 万 + 五千."""
    character = next((character for character in _SCALES if character in text), None)
    if character is None:
        return _run(text)
    scale = _SCALES[character]
    head, _, tail = text.partition(character)
    times = _amount(head or "1")
    if not times or not times[0] or (scale < 10**4 and any(part in _SCALES for part in head)):
        return None
    if not tail:
        return times[0] * scale, times[1] * scale
    rest = _rest(tail, scale)
    return (times[0] * scale + rest[0], rest[1]) if rest and rest[0] < scale and times[1] >= 1 else None


def _rest(tail: str, scale: int) -> tuple[Decimal, Decimal] | None:
    """What follows a scale. A lone digit has the next place down: 一千五 is 1500, and 一千零五 is 1005."""
    if tail[0] in "零〇":
        return _amount(tail[1:])
    if tail[0] in "百千万":  # 一万千 is no number
        return None
    if tail[0] == "点":
        return _run(f"零{tail}")
    if any(character in _SCALES for character in tail) or (scale == 10 and tail[0] in DIGITS and tail != "两"):
        return _amount(tail)
    if len(tail) == 1 and scale > 10 and (digit := _run(tail)):
        return digit[0] * scale / 10, Decimal(scale // 10)
    figures = tail.replace(",", "")  # 1万5000 and 1万0500, but 1万25 could be 12500
    return _run(figures.lstrip("0")) if scale > 10 and len(figures.partition(".")[0]) >= len(str(scale)) - 2 else None


def _run(text: str) -> tuple[Decimal, Decimal] | None:
    """A number with no scale."""
    if fraction := _FRACTION.fullmatch(text):
        whole, numerator, denominator = map(Decimal, fraction.groups())
        return (whole + numerator / denominator, 1 / denominator) if numerator < denominator else None
    if power := _POWER.fullmatch(text):
        times = _run(power[1] or "1")
        return times and (times[0].scaleb(int(power[2])), times[1].scaleb(int(power[2])))
    if re.fullmatch("[一二两三四五六七八九]{2}", text) or re.search(".两|两[^点]", text):
        return None  # 三五 is 35, or three to five
    text = text.translate(_TO_FIGURES)
    if not _PLAIN.fullmatch(text):
        return None
    amount = Decimal(re.sub("[, ]", "", text))
    places = (amount if "." in text else amount.normalize()).as_tuple().exponent
    return amount, Decimal(1).scaleb(int(places))
