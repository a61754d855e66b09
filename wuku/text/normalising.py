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
    """Normalise where offsets need not hold, so that a zero-width mark does not cut a number in two."""
    return normalise(_INVISIBLE.sub("", text))


def key_of(normalised: str) -> str:
    """Reduce a normalised name to what its spellings share: 歼-16 and “歼 16” have one key."""
    return _NOT_IN_KEYS.sub("", unicodedata.normalize("NFKC", normalised)).lower()
