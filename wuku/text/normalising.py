"""Normalising text for look-up. Values are always slices of the source text, never of its normalised form."""

import re
import unicodedata
from functools import cache

import opencc

from wuku.text.characters import ZERO_WIDTH

_LOOKALIKES = {
    **dict.fromkeys("‐‑‒–—―−─", "-"),
    **dict.fromkeys("•・‧∙", "·"),
    **dict.fromkeys("「『«", "“"),
    **dict.fromkeys("」』»", "”"),
    **dict.fromkeys("〜∼", "~"),
    **dict(zip("【】〔〕○", "[]()〇", strict=True)),
}
_INVISIBLE = re.compile(f"[{ZERO_WIDTH}]")
_POWER = re.compile("[⁻⁰¹²³⁴-⁹]+")
_CIRCLED = re.compile("(?<=[^\\s①-⒛,，;；、])([①-⒛])(?=[0-9０-９])|[①-⒛]")  # a footnote, or the number of an item
_ALTERED = re.compile(f"[{ZERO_WIDTH}⁻⁰¹²³⁴-⁹①-⒛]")
_NOT_IN_KEYS = re.compile(r"""[\s\-·.,:“”"'‘’]+""")


@cache
def _to_simplified() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


class _NormalForms(dict[int, str]):
    """A translation table that works out each character when it first meets it."""

    def __missing__(self, point: int) -> str:
        character = chr(point)
        if character == "\n":
            normalised = character
        elif character.isspace() or unicodedata.category(character) in ("Cc", "Cf", "Cs"):
            normalised = " "
        else:
            normalised = _to_simplified().convert(unicodedata.normalize("NFKC", character))
            normalised = _LOOKALIKES.get(normalised, normalised) if len(normalised) == 1 else character
        self[point] = normalised
        return normalised


_NORMAL_FORMS = _NormalForms()


def normalise(text: str) -> str:
    """Make text half-width and Simplified, one character for one, so that offsets hold. Letter case stays."""
    return text.translate(_NORMAL_FORMS)


def normalise_value(text: str) -> str:
    """Normalise where offsets need not hold, so that a zero-width mark does not cut a number in two.

    Raised and circled digits would become plain ones, and make 105 of 10⁵ and 147米 of ①47米.
    """
    if _ALTERED.search(text):
        text = _POWER.sub(r"^\g<0>", _INVISIBLE.sub("", text))
        text = _CIRCLED.sub(lambda mark: "、" if mark[1] else "", text)
    return normalise(text)


def key_of(normalised: str) -> str:
    """Reduce a normalised name to what its spellings share: 歼-16 and “歼 16” have one key."""
    return _NOT_IN_KEYS.sub("", unicodedata.normalize("NFKC", normalised)).lower()
