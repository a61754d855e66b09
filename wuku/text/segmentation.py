"""Word boundaries and word classes, from jieba's dictionary."""

import re
from functools import cache, lru_cache
from typing import Any

from wuku.text.characters import HAN

_REACH = 4  # a dictionary word seldom reaches further across a boundary
_HAN_RUN = re.compile(f"[{HAN}]*")


@cache
def _dictionary() -> tuple[Any, dict[str, str]]:
    import jieba

    # Built here because jieba's own start-up is no faster, logs, and trusts a cache in the shared temporary folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    with tokenizer.get_dict_file() as file:
        fields = file.read().decode().split()
    return tokenizer, dict(zip(fields[::3], fields[2::3], strict=True))


def load_dictionary() -> None:
    """Load now, so that forked workers share one copy."""
    _dictionary()


@lru_cache(maxsize=65536)
def cut(text: str) -> tuple[str, ...]:
    return tuple(_dictionary()[0].cut(text, HMM=False))


def word_class(word: str) -> str:
    """jieba's part-of-speech tag, such as v, n or nr; empty for what is not in its dictionary."""
    return _dictionary()[1].get(word, "")


def is_proper(word: str) -> bool:
    """Whether a word is a proper noun, or unknown and so likely to be one."""
    return word_class(word) in ("", "nr", "nrt", "nrfg", "ns", "nz", "nt")


def word_across(text: str, position: int) -> str:
    """The word that a boundary at `position` would cut in two, or an empty string."""
    frequencies = _dictionary()[0].FREQ  # holds every prefix of a word
    if not any(text[start : position + 1] in frequencies for start in range(max(0, position - _REACH), position)):
        return ""
    offset = max(0, position - _REACH)
    for word in cut(text[offset : position + _REACH]):
        if offset + len(word) > position:
            return word if offset < position and _HAN_RUN.fullmatch(word) else ""
        offset += len(word)
    return ""


def cuts_word(text: str, start: int, end: int) -> bool:
    return bool(word_across(text, start) or word_across(text, end))
