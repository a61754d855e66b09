"""The units that a table states apart from its numbers: in a heading, or in a row or column of their own."""

import re
from collections.abc import Callable

UnitTest = Callable[[str], bool]

UNIT_COLUMNS = ("单位", "單位", "unit")
_IN_UNITS = (
    "A-Za-z°%/·²³百千万亿公毫厘海英平方立每小美欧马米吨克斤磅里尺寸节赫力瓦牛升秒分钟时天年度人名个发枚门台艘架元"
    "萬億釐歐馬噸節鐘時個發門"
)
UNIT = re.compile(rf"[(（\[]?([{_IN_UNITS}]{{1,8}}[23]?)[)）\]]?")
NUMBER = re.compile(r"[约約]?[-+]?\d[\d,. ]*(?:\s*[-–—~～至]\s*\d[\d,. ]*)?")
_NOTE = re.compile(r"\s*[（(\[](?:[单單]位[:：])?([^（()）]*)[）)\]]|，([^，]{1,6})$|/([^（(]{1,8})$")


def looks_like_unit(words: str) -> bool:
    return bool(UNIT.fullmatch(words))


def with_unit(key: str, value: str, is_unit: UnitTest, unit: str = "") -> tuple[str, str]:
    """The key without its unit, and the unit that a bare number needs: 重量（千克） over 5.7 gives 重量 and 千克."""
    if not NUMBER.fullmatch(value):
        return key, ""
    for note in _NOTE.finditer(key):
        if is_unit(stated := (note[1] or note[2] or note[3] or "").replace("／", "/")):
            return key[: note.start()] + key[note.end() :], stated
    return key, unit
