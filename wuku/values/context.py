"""A span with the text on either side, which can qualify its value or show that the span holds only part of it."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from wuku.text.normalising import normalise_value

NUMERAL = "[0-9零〇一二两三四五六七八九十百千万亿廿卅半几¼-¾⅐-⅞壹贰叁肆伍柒捌玖佰仟]"
_REACH = 16


class Context(NamedTuple):
    """Normalised text."""

    before: str
    text: str
    after: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Context":
        return cls(text[max(0, start - _REACH) : start], text[start:end], text[end : end + _REACH])

    def normalised(self) -> "Context":
        return Context(*map(normalise_value, self))

    @property
    def cuts_digits(self) -> bool:
        left = re.search(r"[0-9]\.?$", self.before) and re.match(r"\.?[0-9]", self.text)
        return bool(left or (re.search("[0-9]$", self.text) and re.match(r"\.?[0-9]", self.after)))

    def overhang(self, find: Callable[[str], Iterable[tuple[int, int, object]]]) -> tuple[str, str]:
        """The parts before and after the span of the expressions that reach into it."""
        start, end = len(self.before), len(self.before) + len(self.text)
        touching = [(first, last) for first, last, _ in find("".join(self)) if first < end and last > start]
        if not touching:
            return "", ""
        return self.before[touching[0][0] :], self.after[: max(0, touching[-1][1] - end)]

    def widened(self, left: str, right: str) -> "Context":
        return Context(self.before.removesuffix(left), left + self.text + right, self.after.removeprefix(right))

    def narrowed(self, start: int, end: int) -> "Context":
        return Context(self.before + self.text[:start], self.text[start:end], self.text[end:] + self.after)
