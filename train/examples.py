"""Labelled documents as windows of token ids and tags."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wuku.network.tokens import Tokens, Vocabulary
from wuku.network.windows import passages, windows
from wuku.records import Document
from wuku.text.normalising import normalise


class Example(NamedTuple):
    ids: np.ndarray  # (length + 2,)
    tags: np.ndarray  # (length,): the labelled path
    allowed: np.ndarray  # (length, tags): that path, and the others that the doubts leave open
    boundaries: np.ndarray  # (length, 2): head and tail, or -1 where in doubt


def make_examples(
    documents: Iterable[Document], vocabulary: Vocabulary, labels: list[str], window: int, join: bool, partial: bool
) -> Iterator[Example]:
    openings = {label: 2 * index + 1 for index, label in enumerate(labels)}
    for document in documents:
        tokens = vocabulary.tokenise(normalise(document.text))
        targets = _targets(document, tokens, openings, partial)
        for passage in passages(document.text, tokens, window, join):
            for start, end, _, _ in windows(*passage, window):
                yield Example(vocabulary.frame(tokens.ids[start:end]), *(target[start:end] for target in targets))


def _covering(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    return bisect_right(tokens.ends, start), bisect_left(tokens.starts, end)


def _targets(document: Document, tokens: Tokens, openings: dict[str, int], partial: bool) -> tuple[np.ndarray, ...]:
    length = len(tokens.ids)
    tags, boundaries = np.zeros(length, np.int64), np.zeros((length, 2), np.float32)
    for span in document.spans:
        first, last = _covering(tokens, span.start, span.end)
        if first < last and not tags[first:last].any():
            tags[first:last] = openings[span.label] + 1
            tags[first] = openings[span.label]
            boundaries[first, 0] = boundaries[last - 1, 1] = 1
    allowed = np.zeros((length, 2 * len(openings) + 1), bool)
    allowed[np.arange(length), tags] = True
    for doubt in document.doubts if partial else ():
        first, last = _covering(tokens, doubt.start, doubt.end)
        boundaries[first:last] = -1
        for opening in filter(None, map(openings.get, doubt.labels)):
            # Inside a labelled span, a doubt leaves open only where that span begins.
            is_open = np.isin(tags[first:last], (0, opening, opening + 1))
            allowed[first:last, opening : opening + 2] |= is_open[:, None]
    return tags, allowed, boundaries
