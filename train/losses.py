"""The loss: alpha * head + beta * tail + gamma * CRF, each a mean over tokens.

The CRF term is the negative log-probability of all allowed paths. For any allowed path y, pytorch-crf gives it as

    log Z(all) - log Z(allowed) = crf(e + forbidden, y) - crf(e, y)

which is the usual negative log-likelihood when y is the only one.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torchcrf import CRF

from train.examples import Example
from wuku.network.tagger import Scores, pad

_FORBIDDEN = -50.0  # as good as impossible; far lower, exp underflows and takes twice as long


def crf_loss(crf: CRF, emissions: Tensor, tags: Tensor, allowed: Tensor, mask: Tensor) -> Tensor:
    """Summed over the batch."""
    both = torch.cat([emissions.masked_fill(~allowed, _FORBIDDEN), emissions])  # one pass over the time steps
    restricted, free = crf(both, tags.repeat(2, 1), mask.repeat(2, 1), reduction="none").chunk(2)
    return (restricted - free).sum()


def tagging_loss(crf: CRF, scores: Scores, batch: Sequence[Example], weights: tuple[float, float, float]) -> Tensor:
    device = scores.emissions.device
    tags, mask = pad([example.tags for example in batch], device)
    allowed, _ = pad([example.allowed for example in batch], device)
    loss = weights[2] * crf_loss(crf, scores.emissions, tags, allowed, mask)
    if scores.boundaries is not None:
        truth, _ = pad([example.boundaries for example in batch], device)  # (batch, length, 2)
        errors = binary_cross_entropy_with_logits(scores.boundaries, truth, reduction="none")
        head, tail = (errors * ((truth >= 0) & mask[..., None])).sum((0, 1))
        loss = loss + weights[0] * head + weights[1] * tail
    return loss / mask.sum()
