"""Finding the labelled spans in texts, on any back end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from wuku.extraction.owners import OwnerFinder
from wuku.network.decoding import Decoder
from wuku.network.screen import Screen
from wuku.network.tokens import Vocabulary
from wuku.network.windows import passages, windows
from wuku.records import Span
from wuku.text.normalising import normalise
from wuku.text.symbols import trimmed

# Framed token ids of each window → its (length, tags) emissions, with the owner layer's edges as further columns
Backend = Callable[[Sequence[np.ndarray]], list[np.ndarray]]

_PASSAGES_AT_ONCE = 512  # bounds memory within one huge text


class Found(NamedTuple):
    spans: list[Span]
    vectors: list[np.ndarray]  # of each span, for the owner layer; empty arrays if there is none


@dataclass
class SpanFinder:
    vocabulary: Vocabulary
    labels: list[str]
    window: int
    join_sentences: bool
    backend: Backend
    decoder: Decoder
    owners: OwnerFinder | None = None
    screen: Screen | None = None

    def find(self, texts: Sequence[str], normalised: Sequence[str] = (), screened: Sequence[bool] = ()) -> list[Found]:
        """Of the texts that are `screened`, only what passes the screen is read."""
        tokens = [
            self.vocabulary.tokenise(text, self.screen.choose(text) if self.screen and may_skip else ())
            for text, may_skip in zip_longest(normalised or map(normalise, texts), screened)
        ]
        work = [
            (index, first, last)
            for index, text in enumerate(texts)
            for first, last in passages(text, tokens[index], self.window, self.join_sentences)
        ]
        found, tags = [Found([], []) for _ in texts], 2 * len(self.labels) + 1
        for offset in range(0, len(work), _PASSAGES_AT_ONCE):
            batch = work[offset : offset + _PASSAGES_AT_ONCE]
            scores = self.scores([tokens[index].ids[first:last] for index, first, last in batch])
            decoded = self.decoder.decode([passage[:, :tags] for passage in scores])
            for (index, first, _), passage, chunks in zip(batch, scores, decoded, strict=True):
                middle = (tags + passage.shape[1]) // 2
                text, (_, starts, ends) = texts[index], tokens[index]
                for chunk in chunks:
                    if edges := trimmed(text, starts[first + chunk.start], ends[first + chunk.end - 1]):
                        label, confidence = self.labels[chunk.label], round(chunk.confidence, 4)
                        found[index].spans.append(Span(*edges, text[slice(*edges)], label, None, confidence))
                        found[index].vectors.append(passage[chunk.start, tags:middle] + passage[chunk.end - 1, middle:])
        return found

    def scores(self, sequences: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Scores for token sequences of any length, stitched from overlapping windows."""
        layouts = [windows(0, len(ids), self.window) for ids in sequences]
        inputs = [
            self.vocabulary.frame(ids[w.start : w.end]) for ids, ws in zip(sequences, layouts, strict=True) for w in ws
        ]
        scores = iter(self.backend(inputs))
        return [
            np.concatenate([next(scores)[w.keep_start - w.start : w.keep_end - w.start] for w in ws]) for ws in layouts
        ]
