"""The loss: alpha * head + beta * tail + gamma * CRF, each a mean over tokens.

The CRF term is the negative log-probability of the labelled path y. The partial one is that of all the paths that the
doubts allow, which pytorch-crf gives as

    log Z(all) - log Z(allowed) = crf(e + forbidden, y) - crf(e, y)

Each span that a path opens in a doubtful stretch lowers its weight by a set cost; with none, nothing speaks against
labelling every doubt.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torchcrf import CRF

from train.examples import Example
from train.settings import FitSettings
from wuku.network.tagger import Tagger, pad, precision

_FORBIDDEN = -50.0  # as good as impossible; far lower, exp underflows and takes twice as long


def partial_loss(crf: CRF, emissions: Tensor, tags: Tensor, allowed: Tensor, mask: Tensor, doubt_cost: float) -> Tensor:
    """Summed over the batch."""
    numbers = torch.arange(emissions.size(-1), device=emissions.device)
    opens_unlabelled = (numbers % 2 == 1) & (tags[..., None] == 0)  # (batch, length, tags)
    costs = torch.where(allowed, -doubt_cost * opens_unlabelled, _FORBIDDEN)
    both = torch.cat([emissions + costs, emissions])  # one pass over the time steps
    restricted, free = crf(both, tags.repeat(2, 1), mask.repeat(2, 1), reduction="none").chunk(2)
    return (restricted - free).sum()


class Objective(nn.Module):
    """A batch's summed loss. As a module, it lets DistributedDataParallel see the CRF's weights in use."""

    def __init__(self, tagger: Tagger, settings: FitSettings, bf16: bool) -> None:
        super().__init__()
        self.tagger, self._settings, self._bf16 = tagger, settings, bf16

    def forward(self, batch: Sequence[Example]) -> Tensor:
        settings, crf = self._settings, self.tagger.crf
        device = crf.transitions.device
        with precision(device, self._bf16):
            scores = self.tagger(*pad([example.ids for example in batch], device))
        tags, mask = pad([example.tags for example in batch], device)
        if any(example.allowed.sum() > len(example.tags) for example in batch):
            allowed, _ = pad([example.allowed for example in batch], device)
            loss = settings.gamma * partial_loss(crf, scores.emissions, tags, allowed, mask, settings.doubt_cost)
        else:
            loss = settings.gamma * -crf(scores.emissions, tags, mask, reduction="sum")
        if scores.boundaries is not None:
            truth, _ = pad([example.boundaries for example in batch], device)  # (batch, length, 2)
            errors = binary_cross_entropy_with_logits(scores.boundaries, truth, reduction="none")
            head, tail = (errors * ((truth >= 0) & mask[..., None])).sum((0, 1))
            loss = loss + settings.alpha * head + settings.beta * tail
        return loss
