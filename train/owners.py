"""The owner layer's loss.

For each span it is the negative log of the summed probability of all the right thing's mentions, and likewise for each
relation of each name. The spans are the labelled ones, and those that the network now finds where the labels say that
there are none: such a value belongs to nothing.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from train.examples import Segment, covering
from wuku.linking.pairs import FIRST_SPAN, NOTHING, Pairs, Roles, make_pairs
from wuku.network.decoding import Chunk
from wuku.network.owners import OwnerLayer
from wuku.network.tagger import Scores, Tagger
from wuku.records import Document, Span
from wuku.text.normalising import normalise

# Shares of titled documents that are read with no title, or with another's. Else a title would own every first fact.
_UNTITLED, _MISTITLED = 0.15, 0.08
_NO_THING, _UNKNOWN = -1, -2
_IMPOSSIBLE = -1e4


class Placed(NamedTuple):
    """A span, with the row of the batch and the places in that row of its first and last tokens."""

    span: Span
    row: int
    first: int
    last: int


def span_vectors(edges: Tensor, places: Tensor) -> Tensor:
    """(batch, length, 2 * size) and (spans, 3) → (spans, size)"""
    as_first, as_last = edges.chunk(2, -1)
    return as_first[places[:, 0], places[:, 1]] + as_last[places[:, 0], places[:, 2]]


def pair_scores(layer: OwnerLayer, vectors: Tensor, pairs: Pairs) -> Tensor:
    """(spans, candidates, 1 + relations) log-probabilities. `spread` puts the pairs in the same places."""
    ends, labels, features = (
        torch.from_numpy(part).to(vectors.device, torch.long)
        for part in (np.stack([pairs.spans, pairs.candidates], 1), pairs.labels, pairs.features)
    )
    scores = layer(torch.nn.functional.pad(vectors, (0, 0, FIRST_SPAN, 0))[ends], labels, features).float()
    allowed = torch.from_numpy(pairs.allowed).to(vectors.device)
    return spread(scores.masked_fill(~allowed, _IMPOSSIBLE), pairs, _IMPOSSIBLE).log_softmax(1)


def spread(values: Tensor, pairs: Pairs, filling: float) -> Tensor:
    """(pairs, columns) → (spans, candidates, columns)"""
    rows = pairs.spans - FIRST_SPAN
    places = np.arange(len(rows)) - pairs.firsts[rows]
    table = values.new_full((rows[-1] + 1, places.max() + 1, values.size(1)), filling)
    return table.index_put(tuple(torch.from_numpy(part).to(values.device) for part in (rows, places)), values)


def marginal_loss(log_probabilities: Tensor, right: Tensor) -> Tensor:
    """A span with no right candidate in a column says nothing there."""
    return -(log_probabilities.masked_fill(~right, _IMPOSSIBLE).logsumexp(1) * right.any(1)).sum()


@dataclass
class OwnerObjective:
    tagger: Tagger
    labels: list[str]
    roles: Roles
    titles: list[str]  # to draw wrong ones from

    def __call__(self, segments: Sequence[Segment], scores: Scores) -> Tensor:
        assert scores.edges is not None
        generator = random.Random(int(torch.randint(2**31, ())))  # follows the step's seed
        loss = scores.edges.new_zeros(())
        for document, spans, places in self.spans_in(segments, scores):
            loss = loss + self.document_loss(document, spans, span_vectors(scores.edges, places), generator)
        return loss

    def spans_in(self, segments: Sequence[Segment], scores: Scores) -> Iterator[tuple[Document, list[Span], Tensor]]:
        """For each segment that says something of owners: its spans, and their (spans, 3) places in the batch."""
        lengths = [len(example.tags) for segment in segments for example in segment.examples]
        emissions = scores.emissions.detach().cpu().numpy()
        found = self.tagger.decoder().decode([row[:length] for row, length in zip(emissions, lengths, strict=True)])
        for segment, row in zip(segments, accumulate((len(s.examples) for s in segments), initial=0), strict=False):
            placed = sorted(self._placed(segment, row, found), key=lambda item: item.span.start)
            if any(item.span.thing is not None and item.span.thing >= 0 for item in placed):
                places = torch.tensor([item[1:] for item in placed], device=scores.emissions.device)
                yield segment.document, [item.span for item in placed], places

    def document_loss(self, document: Document, spans: list[Span], vectors: Tensor, generator: random.Random) -> Tensor:
        assert self.tagger.owners
        title = self._title(document, generator)
        pairs = make_pairs(title and normalise(title), normalise(document.text), spans, self.labels, self.roles)
        right = right_pairs(document, spans, pairs, self.roles, title == document.title)
        truth = spread(torch.from_numpy(right).to(vectors.device), pairs, False)
        return marginal_loss(pair_scores(self.tagger.owners, vectors, pairs), truth)

    def _title(self, document: Document, generator: random.Random) -> str | None:
        draw = generator.random()
        if not document.title or draw > _UNTITLED + _MISTITLED:
            return document.title
        return generator.choice(self.titles) if draw < _MISTITLED else None

    def _placed(self, segment: Segment, first_row: int, found: list[list[Chunk]]) -> Iterator[Placed]:
        document, tokens = segment.document, segment.tokens
        labelled = [(span, *covering(tokens, span.start, span.end)) for span in document.spans]
        for row, example in enumerate(segment.examples, first_row):
            start, end, keep_start, keep_end = example.window
            for span, first, last in labelled:
                if keep_start <= first < min(last, keep_end):
                    yield Placed(span, row, first - start, min(last, end) - 1 - start)
            for first, last, label, _ in found[row]:
                is_false = not example.tags[first:last].any() and not example.allowed[first, 2 * label + 1]
                if is_false and keep_start <= start + first < keep_end:
                    edges = tokens.starts[start + first], tokens.ends[start + last - 1]
                    span = Span(*edges, document.text[slice(*edges)], self.labels[label], thing=_NO_THING)
                    yield Placed(span, row, first, last - 1)


def right_pairs(document: Document, spans: Sequence[Span], pairs: Pairs, roles: Roles, has_title: bool) -> np.ndarray:
    """(pairs, 1 + relations): which are right. `has_title` is whether TITLE stands for the document's own."""
    things = [_NO_THING, 0 if has_title else _NO_THING, *(_UNKNOWN if s.thing is None else s.thing for s in spans)]
    own, other = np.array(things)[pairs.spans], np.array(things)[pairs.candidates]
    rows, firsts, is_nothing = pairs.spans - FIRST_SPAN, pairs.firsts, pairs.candidates == NOTHING
    is_name = np.array([span.label in roles.names for span in spans])[rows]
    owns = (own >= 0) & (own == other) & pairs.allowed[:, 0]
    opens_thing = is_name & (own >= 0) & ~np.logical_or.reduceat(owns, firsts)[rows]
    columns = [owns | is_nothing & (opens_thing | (own == _NO_THING))]
    for relation in roles.relations:
        doubts = [doubt for doubt in document.doubts if relation in doubt.labels]
        column = np.zeros(len(rows), bool)
        for span, first, last in zip(spans, firsts, [*firsts[1:], len(rows)], strict=True):
            if targets := [link.thing for link in span.links if link.relation == relation]:
                column[first:last] = np.isin(other[first:last], targets)
            elif span.thing is not None:
                column[first] = not any(doubt.start < span.end and span.start < doubt.end for doubt in doubts)
        columns.append(column)
    return np.stack(columns, axis=1) & pairs.allowed
