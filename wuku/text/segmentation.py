"""Word boundaries and word classes, from jieba's dictionary."""

import re
from functools import cache, lru_cache
from math import inf, log
from typing import Any

from wuku.text.characters import HAN

_REACH = 4  # a dictionary word seldom reaches further across a boundary
_HAN_PAIR = re.compile(f"[{HAN}]{{2}}")
_JIEBA_RUN = re.compile("[一-鿕]{0,32}")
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
    """jieba's words, without its guesses at unknown ones."""
    tokenizer = _dictionary()[0]
    if not _JIEBA_RUN.fullmatch(text):
        return tuple(tokenizer.cut(text, HMM=False))
    # The same likeliest path in one pass. On the few characters that rules ask about, jieba's set-up takes the longer.
    frequency, total, size = tokenizer.FREQ.get, log(tokenizer.total), len(text)
    paths: list[tuple[float, tuple[str, ...]]] = [(0.0, ())] * (size + 1)
    for start in reversed(range(size)):
        best, last = -inf, start + 1
        for end in range(start + 1, size + 1):
            if (count := frequency(text[start:end])) is None:
                break
            if count and (score := log(count) - total + paths[end][0]) >= best:
                best, last = score, end
        paths[start] = (paths[last][0] - total if best == -inf else best, (text[start:last], *paths[last][1]))
    return paths[0][1]


def word_class(word: str) -> str:
    """jieba's part-of-speech tag, such as v, n or nr; empty for what is not in its dictionary."""
    return _dictionary()[1].get(word, "")


def is_proper(word: str) -> bool:
    """Whether a word is a proper noun, or unknown and so likely to be one."""
    return word_class(word) in ("", "nr", "nrt", "nrfg", "ns", "nz", "nt")


def word_across(text: str, position: int) -> str:
    """The word that a boundary at `position` would cut in two, or an empty string."""
    if not position or not _HAN_PAIR.match(text, position - 1):
        return ""
    frequencies = _dictionary()[0].FREQ  # holds every prefix of a word
    offset = max(0, position - _REACH)
    for start in range(position - 1, offset - 1, -1):
        if text[start : position + 1] in frequencies:
            break
    else:
        return ""
    for word in cut(text[offset : position + _REACH]):
        if offset + len(word) > position:
            return word if offset < position and _HAN_RUN.fullmatch(word) else ""
        offset += len(word)
    return ""


def cuts_word(text: str, start: int, end: int) -> bool:
    return bool(word_across(text, start) or word_across(text, end))
