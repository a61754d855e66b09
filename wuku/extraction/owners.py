"""Finding the owner of each span with a model's owner layer, on any back end."""

from collections.abc import Callable, Sequence

import numpy as np

from wuku.linking.clusters import TITLE, EntityClusters
from wuku.linking.confidence import USUAL_WEIGHTS, EvidenceFinder, settle
from wuku.linking.names import NameParser
from wuku.linking.owners import Reading, read_owners
from wuku.linking.pairs import FIRST_SPAN, Roles, make_pairs
from wuku.records import Span
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader

# The vectors, labels and features of pairs → their scores, as OwnerLayer gives them
PairScorer = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_OPENING = 12  # characters
_PAIRS_AT_ONCE = 4096  # bounds memory within one huge text


class OwnerFinder:
    def __init__(
        self,
        table: Table,
        labels: list[str],
        relations: Sequence[str],
        scorer: PairScorer,
        calibration: Sequence[float] = USUAL_WEIGHTS,
    ) -> None:
        self.labels, self.roles, self.calibration = labels, Roles.of(table, relations), list(calibration)
        self.evidence = EvidenceFinder(table)
        self._scorer, self._name_parser = scorer, NameParser(table, ValueReader(table))

    def read(self, title: str | None, normalised: str, spans: list[Span], vectors: list[np.ndarray]) -> Reading:
        """`title` is the name of a thing, or None. There is at least one span, and a vector for each."""
        pairs = make_pairs(title and normalise(title), normalised, spans, self.labels, self.roles)
        numbered = np.stack([np.zeros_like(vectors[0])] * FIRST_SPAN + vectors)
        ends = np.stack([pairs.spans, pairs.candidates], axis=1)
        parts = (slice(first, first + _PAIRS_AT_ONCE) for first in range(0, len(ends), _PAIRS_AT_ONCE))
        scores = [self._scorer(numbered[ends[part]], pairs.labels[part], pairs.features[part]) for part in parts]
        return read_owners(title, spans, pairs, np.concatenate(scores), self.roles, self._title_spelling(title, spans))

    def _title_spelling(self, title: str | None, spans: list[Span]) -> str | None:
        """The name that opens the text, if it is the title in another spelling, as 光华6号 is of 光华六号."""
        names = [span for span in spans if span.label in self.roles.names]
        if not (title and names and names[0].start <= _OPENING):
            return None
        clusters = EntityClusters(self._name_parser, title)
        clusters.adopt_opening_name([name.text for name in names])
        return names[0].text if clusters.identify(names[0].text) == TITLE else None

    def assign(self, title: str | None, normalised: str, spans: list[Span], vectors: list[np.ndarray]) -> None:
        """Set `thing`, `subject` and `links`. A value's `confidence` becomes that of its whole fact."""
        if spans:
            reading = self.read(title, normalised, spans, vectors)
            settle(reading, self.evidence.find(reading, normalised), self.calibration)
