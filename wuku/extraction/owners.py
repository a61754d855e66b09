"""Finding the owner of each span with a model's owner layer, on any back end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wuku.linking.confidence import USUAL_WEIGHTS, EvidenceFinder, settle
from wuku.linking.owners import Reading, read_owners
from wuku.linking.pairs import FIRST_SPAN, Roles, make_pairs
from wuku.records import Span
from wuku.text.normalising import normalise

# The vectors, labels and features of pairs → their scores, as OwnerLayer gives them
PairScorer = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_PAIRS_AT_ONCE = 4096  # bounds memory within one huge text


@dataclass
class OwnerFinder:
    labels: list[str]
    roles: Roles
    scorer: PairScorer
    evidence: EvidenceFinder
    calibration: Sequence[float] = USUAL_WEIGHTS

    def read(self, title: str | None, normalised: str, spans: list[Span], vectors: list[np.ndarray]) -> Reading:
        """`title` is the name of a thing, or None. There is at least one span, and a vector for each."""
        pairs = make_pairs(title and normalise(title), normalised, spans, self.labels, self.roles)
        numbered = np.stack([np.zeros_like(vectors[0])] * FIRST_SPAN + vectors)
        ends = np.stack([pairs.spans, pairs.candidates], axis=1)
        parts = (slice(first, first + _PAIRS_AT_ONCE) for first in range(0, len(ends), _PAIRS_AT_ONCE))
        scores = [self.scorer(numbered[ends[part]], pairs.labels[part], pairs.features[part]) for part in parts]
        return read_owners(title, spans, pairs, np.concatenate(scores), self.roles)

    def assign(self, title: str | None, normalised: str, spans: list[Span], vectors: list[np.ndarray]) -> None:
        """Set `thing`, `subject` and `links`. A value's `confidence` becomes that of its whole fact."""
        if spans:
            reading = self.read(title, normalised, spans, vectors)
            settle(reading, self.evidence.find(reading, normalised), self.calibration)
