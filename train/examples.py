"""Labelled documents as windows of token ids and tags, and as the runs of windows that are learned together."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wuku.network.tokens import Tokens, Vocabulary
from wuku.network.windows import Window, passages, windows
from wuku.records import Document
from wuku.text.normalising import normalise


class Example(NamedTuple):
    ids: np.ndarray  # (length + 2,)
    tags: np.ndarray  # (length,): the labelled path
    allowed: np.ndarray  # (length, tags): that path, and the others that the doubts leave open
    boundaries: np.ndarray  # (length, 2): head and tail, or -1 where in doubt
    window: Window

    @property
    def is_blank(self) -> bool:
        return not self.allowed[:, 1:].any()


class Segment(NamedTuple):
    """Windows of one document, in order. The owner layer learns from the spans that one segment holds."""

    document: Document
    tokens: Tokens
    examples: list[Example]

    @property
    def size(self) -> int:
        return sum(len(example.ids) for example in self.examples)

    def split(self, budget: int) -> Iterator["Segment"]:
        """Parts of like size, each of about `budget` tokens at most, or of one window."""
        count = min(len(self.examples), math.ceil(self.size / budget))
        for part in range(count):
            first, last = (len(self.examples) * at // count for at in (part, part + 1))
            yield self._replace(examples=self.examples[first:last])


def make_segments(
    documents: Iterable[Document], vocabulary: Vocabulary, labels: list[str], window: int, join: bool, partial: bool
) -> Iterator[Segment]:
    """A segment for each document."""
    openings = {label: 2 * index + 1 for index, label in enumerate(labels)}
    for document in documents:
        tokens = vocabulary.tokenise(normalise(document.text))
        targets = _targets(document, tokens, openings, partial)
        examples = []
        for passage in passages(document.text, tokens, window, join):
            for place in windows(*passage, window):
                tags, allowed, boundaries = (target[place.start : place.end] for target in targets)
                ids = vocabulary.frame(tokens.ids[place.start : place.end])
                examples.append(Example(ids, tags, allowed, boundaries, place))
        yield Segment(document, tokens, examples)


def covering(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """The range of tokens that a range of characters touches."""
    return bisect_right(tokens.ends, start), bisect_left(tokens.starts, end)


def _targets(document: Document, tokens: Tokens, openings: dict[str, int], partial: bool) -> tuple[np.ndarray, ...]:
    length = len(tokens.ids)
    tags, boundaries = np.zeros(length, np.int64), np.zeros((length, 2), np.float32)
    for span in document.spans:
        first, last = covering(tokens, span.start, span.end)
        if first < last and not tags[first:last].any():
            tags[first:last] = openings[span.label] + 1
            tags[first] = openings[span.label]
            boundaries[first, 0] = boundaries[last - 1, 1] = 1
    allowed = np.zeros((length, 2 * len(openings) + 1), bool)
    allowed[np.arange(length), tags] = True
    for doubt in document.doubts if partial else ():
        first, last = covering(tokens, doubt.start, doubt.end)
        boundaries[first:last] = -1
        for opening in filter(None, map(openings.get, doubt.labels)):
            # Inside a labelled span, a doubt leaves open only where that span begins.
            is_open = np.isin(tags[first:last], (0, opening, opening + 1))
            allowed[first:last, opening : opening + 2] |= is_open[:, None]
    return tags, allowed, boundaries
