"""The owner layer: it scores pairs of a span and a candidate owner, for owning and for each relation.

span = edges(state at its first token)[:size] + edges(state at its last token)[size:]
scores = mlp([span; candidate; span * candidate] + features of the pair)
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

_DROPOUT = 0.2


class OwnerLayer(nn.Module):
    """`labels` counts those of spans, and those of the candidates that are no span."""

    def __init__(self, width: int, size: int, labels: int, relations: int, features: int, buckets: int) -> None:
        super().__init__()
        self.shape = {"size": size, "labels": labels, "relations": relations, "features": features, "buckets": buckets}
        self.edges = nn.Linear(width, 2 * size)
        self.label = nn.Embedding(labels, size)
        self.norm = nn.LayerNorm(size)
        self.as_span, self.as_candidate = nn.Linear(size, size), nn.Linear(size, size)
        self.feature = nn.Embedding(features * buckets, size)
        self.pair, self.hidden = nn.Linear(3 * size, size), nn.Linear(size, size)
        self.scores = nn.Linear(size, 1 + relations)
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.normal_(self.label.weight, std=0.3)
        nn.init.normal_(self.feature.weight, std=0.05)

    def forward(self, vectors: Tensor, labels: Tensor, features: Tensor) -> Tensor:
        """(pairs, 2, size), (pairs, 2) and (pairs, features) → (pairs, 1 + relations)"""
        both = self.dropout(gelu(self.norm(vectors + self.label(labels))))
        span, candidate = self.as_span(both[:, 0]), self.as_candidate(both[:, 1])  # (pairs, size)
        offsets = torch.arange(self.shape["features"], device=features.device) * self.shape["buckets"]
        hidden = self.pair(torch.cat([span, candidate, span * candidate], -1)) + self.feature(features + offsets).sum(1)
        hidden = hidden + self.hidden(self.dropout(gelu(hidden)))
        return self.scores(gelu(hidden))
