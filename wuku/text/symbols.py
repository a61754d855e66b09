"""Emoji, bullets and circled numbers, which stand beside words and are no part of them."""

import re

from wuku.text.characters import ZERO_WIDTH

SYMBOLS = "\u203b\u2460-\u24ff\u25a0-\u25ca\u25cc-\u27bf\u2b00-\u2bff\ufe0e\ufe0f\U0001f000-\U0001faff"  # ○ is a zero
_BLANKS = rf"\s{ZERO_WIDTH}"
_WORDS, _MARKS = (re.compile(rf"[^{edges}](?:.*[^{edges}])?", re.DOTALL) for edges in (_BLANKS + SYMBOLS, _BLANKS))


def trimmed(text: str, start: int, end: int) -> tuple[int, int] | None:
    """A stretch without blanks and symbols at its edges. One of symbols alone, such as a rating, keeps them."""
    found = _WORDS.search(text, start, end) or _MARKS.search(text, start, end)
    return found.span() if found else None
