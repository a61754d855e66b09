"""Cutting a text's tokens into what the network reads at once."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from wuku.network.tokens import Tokens
from wuku.text.sentences import split_sentences


class Window(NamedTuple):
    """The network reads tokens `start` to `end`, and its scores count for `keep_start` to `keep_end`."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def passages(text: str, tokens: Tokens, size: int, join: bool = True) -> Iterator[tuple[int, int]]:
    """Token ranges of whole sentences. With `join`, neighbours share a range while they fit in `size`."""
    first = last = 0
    for start, end in split_sentences(text):
        opening, closing = bisect_left(tokens.starts, start), bisect_left(tokens.starts, end)
        if last > first and (not join or closing - first > size):
            yield first, last
            first = last
        if first == last:
            first = opening
        last = closing
    if last > first:
        yield first, last


def windows(start: int, end: int, size: int) -> list[Window]:
    """Overlapping windows over a range. What they keep covers it exactly, each token with context on both sides."""
    if end - start <= size:
        return [Window(start, end, start, end)]
    margin = size // 8
    count = -(-(end - start - 2 * margin) // (size - 2 * margin))
    cuts = [start + margin + (end - start - 2 * margin) * index // count for index in range(count + 1)]
    keeps = [start, *cuts[1:-1], end]
    return [Window(cuts[i] - margin, cuts[i + 1] + margin, keeps[i], keeps[i + 1]) for i in range(count)]
