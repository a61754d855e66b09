"""Finding the labelled spans in texts, on any back end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wuku.network.decoding import Decoder
from wuku.network.tokens import Vocabulary
from wuku.network.windows import passages, windows
from wuku.records import Span
from wuku.text.normalising import normalise
from wuku.text.symbols import trimmed

# Framed token ids of each window → its (length, tags) emissions
Backend = Callable[[Sequence[np.ndarray]], list[np.ndarray]]

_PASSAGES_AT_ONCE = 512  # bounds memory within one huge text


@dataclass
class SpanFinder:
    vocabulary: Vocabulary
    labels: list[str]
    window: int
    join_sentences: bool
    backend: Backend
    decoder: Decoder

    def find(self, texts: Sequence[str], normalised: Sequence[str] | None = None) -> list[list[Span]]:
        tokens = [self.vocabulary.tokenise(text) for text in normalised or map(normalise, texts)]
        work = [
            (index, first, last)
            for index, text in enumerate(texts)
            for first, last in passages(text, tokens[index], self.window, self.join_sentences)
        ]
        spans: list[list[Span]] = [[] for _ in texts]
        for offset in range(0, len(work), _PASSAGES_AT_ONCE):
            batch = work[offset : offset + _PASSAGES_AT_ONCE]
            emissions = self.emissions([tokens[index].ids[first:last] for index, first, last in batch])
            for (index, first, _), chunks in zip(batch, self.decoder.decode(emissions), strict=True):
                text, (_, starts, ends) = texts[index], tokens[index]
                for chunk in chunks:
                    if edges := trimmed(text, starts[first + chunk.start], ends[first + chunk.end - 1]):
                        label, confidence = self.labels[chunk.label], round(chunk.confidence, 4)
                        spans[index].append(Span(*edges, text[slice(*edges)], label, None, confidence))
        return spans

    def emissions(self, sequences: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Scores for token sequences of any length, stitched from overlapping windows."""
        layouts = [windows(0, len(ids), self.window) for ids in sequences]
        inputs = [
            self.vocabulary.frame(ids[w.start : w.end]) for ids, ws in zip(sequences, layouts, strict=True) for w in ws
        ]
        scores = iter(self.backend(inputs))
        return [
            np.concatenate([next(scores)[w.keep_start - w.start : w.keep_end - w.start] for w in ws]) for ws in layouts
        ]
