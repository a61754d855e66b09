"""Word boundaries and word classes, from jieba's dictionary."""

import re
from functools import cache, lru_cache
from io import TextIOWrapper
from math import inf, log

import jieba

from wuku.text.characters import HAN

_REACH = 4  # a dictionary word seldom reaches further across a boundary
_HAN_PAIR = re.compile(f"[{HAN}]{{2}}")
_JIEBA_RUN = re.compile("[一-鿕]*")
_HAN_RUN = re.compile(f"[{HAN}]*")


class _Frequency(int):
    """A word's count in jieba's dictionary. Words of one count and class share it, which spares a second table."""

    word_class = ""
    score = -inf  # the log of its probability


_PREFIX = _Frequency(0)  # of what only begins a word


class _Tokenizer(jieba.Tokenizer):
    """jieba's cutter, quicker to start and quicker on the few characters that rules ask about."""

    def __init__(self) -> None:
        super().__init__()
        words: dict[str, _Frequency] = {}
        shared: dict[str, _Frequency] = {}
        total = 0
        # jieba's own start-up is slower, logs, and trusts a cache in the shared temporary folder.
        with TextIOWrapper(self.get_dict_file(), "utf-8") as lines:
            for line in lines:
                word, _, rest = line.partition(" ")
                if rest not in shared:
                    count, tag = rest.split()
                    shared[rest] = _Frequency(count)
                    shared[rest].word_class = tag
                words[word] = frequency = shared[rest]
                total += frequency
                while (word := word[:-1]) not in words and word:
                    words[word] = _PREFIX
        for frequency in shared.values():
            frequency.score = log(frequency) - log(total)
        self.FREQ, self.total, self.initialized = words, total, True
        self._unknown = -log(total)

    def get_DAG(self, sentence: str) -> None:
        """`calc` finds the words as it goes."""

    def calc(self, sentence: str, _: None, route: dict[int, tuple[float, int]]) -> None:
        """For each place, the score of the likeliest path from there, and the last place of its first word."""
        look_up, size = self.FREQ.get, len(sentence)
        route[size] = (0.0, 0)
        for start in range(size - 1, -1, -1):
            best, last, end = -inf, start, start + 1
            frequency = look_up(sentence[start])
            while frequency is not None:
                if frequency and (score := frequency.score + route[end][0]) >= best:
                    best, last = score, end - 1
                end += 1
                frequency = look_up(sentence[start:end]) if end <= size else None
            route[start] = (self._unknown + route[start + 1][0] if best == -inf else best, last)


@cache
def _tokenizer() -> _Tokenizer:
    return _Tokenizer()


def load_dictionary() -> None:
    """Load now, so that forked workers share one copy."""
    _tokenizer()


@lru_cache(maxsize=65536)
def cut(text: str) -> tuple[str, ...]:
    """jieba's words, without its guesses at unknown ones."""
    if not _JIEBA_RUN.fullmatch(text):
        return tuple(_tokenizer().cut(text, HMM=False))
    route: dict[int, tuple[float, int]] = {}
    _tokenizer().calc(text, None, route)
    words, start = [], 0
    while start < len(text):
        words.append(text[start : (start := route[start][1] + 1)])
    return tuple(words)


def word_at(text: str, index: int) -> tuple[int, str]:
    """The start and the text of the word of `cut(text)` that holds a character. Empty for a space or a mark."""
    for block in jieba.re_han_default.finditer(text):  # no word crosses these, so only one need be cut
        start, end = block.span()
        for word in cut(block[0]) if start <= index < end else ():
            if start + len(word) > index:
                return start, word
            start += len(word)
    return index, ""


def word_class(word: str) -> str:
    """jieba's part-of-speech tag, such as v, n or nr; empty for what is not in its dictionary."""
    return _tokenizer().FREQ.get(word, _PREFIX).word_class


def is_proper(word: str) -> bool:
    """Whether a word is a proper noun, or unknown and so likely to be one."""
    return word_class(word) in ("", "nr", "nrt", "nrfg", "ns", "nz", "nt")


def word_across(text: str, position: int) -> str:
    """The word that a boundary at `position` would cut in two, or an empty string."""
    if not position or not _HAN_PAIR.match(text, position - 1):
        return ""
    frequencies = _tokenizer().FREQ  # holds every prefix of a word
    offset = max(0, position - _REACH)
    for start in range(position - 1, offset - 1, -1):
        if text[start : position + 1] in frequencies:
            break
    else:
        return ""
    start, word = word_at(text[offset : position + _REACH], position - offset)
    return word if offset + start < position and _HAN_RUN.fullmatch(word) else ""


def cuts_word(text: str, start: int, end: int) -> bool:
    return bool(word_across(text, start) or word_across(text, end))
