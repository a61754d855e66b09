"""The loss: alpha * head + beta * tail + gamma * CRF + delta * owners, each summed, and divided by the tokens.

The CRF term is the negative log-probability of the labelled path. The partial one is that of all the paths that the
doubts allow:

    log Z(all) - log Z(allowed)

Each span that a path opens in a doubtful stretch lowers its weight by a set cost; with none, nothing speaks against
labelling every doubt.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torchcrf import CRF

from train.examples import Segment
from train.owners import OwnerObjective
from train.settings import FitSettings
from wuku.network.tagger import Tagger, pad, precision

_FORBIDDEN = -50.0  # as good as impossible


def log_partition(crf: CRF, emissions: Tensor, mask: Tensor) -> Tensor:
    """log Z of each sequence, from matrix products of scaled probabilities: far quicker than logsumexp."""
    lengths = mask.sum(1)
    opens, closes = (torch.arange(mask.size(1), device=mask.device) == at for at in (0, lengths[:, None] - 1))
    scores = emissions + opens[..., None] * crf.start_transitions + closes[..., None] * crf.end_transitions
    peaks = scores.detach().amax(-1, keepdim=True)  # (batch, length, 1)
    weights, transitions = (scores - peaks).clamp(min=_FORBIDDEN).exp(), crf.transitions.clamp(min=-30).exp()
    log_sum = _log_sum_by_steps if emissions.is_cpu else _log_sum_by_halving
    return log_sum(weights, transitions, mask) + (peaks[..., 0] * mask).sum(1)


def _log_sum_by_steps(weights: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """The log of the summed weights of all paths, by the forward algorithm. It does the least arithmetic."""
    forward, scales = None, []
    for weight in weights.unbind(1):  # (batch, tags)
        forward = weight if forward is None else (forward @ transitions) * weight
        scales.append(forward.sum(-1, keepdim=True))
        forward = forward / scales[-1] + 1e-18  # products of tinier numbers are denormal, and slow
    return (torch.cat(scales, 1).log() * mask).sum(1)


def _log_sum_by_halving(weights: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """The same sum in log2(length) rounds, for a GPU, where launching a kernel costs more than its arithmetic.

    Each token is a matrix from the tag before it to its own, and each round multiplies neighbours.
    """
    identity = torch.eye(len(transitions), device=mask.device)
    follows = mask & (torch.arange(mask.size(1), device=mask.device) > 0)
    steps = torch.where(follows[..., None, None], transitions, identity)  # (batch, length, tags, tags)
    steps = steps * weights.masked_fill(~mask[..., None], 1)[:, :, None]
    log_scale = weights.new_zeros(len(weights))
    while steps.size(1) > 1:
        if steps.size(1) % 2:
            steps = torch.cat([steps, identity.expand_as(steps[:, :1])], 1)
        left, right = steps.unflatten(1, (-1, 2)).unbind(2)
        products = left @ right
        scales = products.detach().amax((2, 3), keepdim=True)
        steps, log_scale = products / scales, log_scale + scales.log().sum((1, 2, 3))
    return log_scale + steps.sum((1, 2, 3)).log()


def partial_loss(crf: CRF, emissions: Tensor, tags: Tensor, allowed: Tensor, mask: Tensor, doubt_cost: float) -> Tensor:
    """Summed over the batch."""
    numbers = torch.arange(emissions.size(-1), device=emissions.device)
    opens_unlabelled = (numbers % 2 == 1) & (tags[..., None] == 0)  # (batch, length, tags)
    costs = torch.where(allowed, -doubt_cost * opens_unlabelled, _FORBIDDEN)
    both = torch.cat([emissions + costs, emissions])  # one pass over the time steps
    restricted, free = log_partition(crf, both, mask.repeat(2, 1)).chunk(2)
    return (free - restricted).sum()


class Objective(nn.Module):
    """A batch's summed loss. As a module, it lets DistributedDataParallel see the CRF's weights in use."""

    def __init__(self, tagger: Tagger, settings: FitSettings, bf16: bool, owners: OwnerObjective | None = None) -> None:
        super().__init__()
        self.tagger, self._settings, self._bf16, self._owners = tagger, settings, bf16, owners

    def forward(self, segments: Sequence[Segment]) -> Tensor:
        settings, crf = self._settings, self.tagger.crf
        device = crf.transitions.device
        batch = [example for segment in segments for example in segment.examples]
        with precision(device, self._bf16):
            scores = self.tagger(*pad([example.ids for example in batch], device))
        tags, mask = pad([example.tags for example in batch], device)
        has_doubts = self._owners or any(example.allowed.sum() > len(example.tags) for example in batch)
        if has_doubts or not tags.is_cpu:  # pytorch-crf would launch GPU kernels for each time step
            allowed, _ = pad([example.allowed for example in batch], device)
            loss = settings.gamma * partial_loss(crf, scores.emissions, tags, allowed, mask, settings.doubt_cost)
        else:
            loss = settings.gamma * -crf(scores.emissions, tags, mask, reduction="sum")
        if scores.boundaries is not None:
            truth, _ = pad([example.boundaries for example in batch], device)  # (batch, length, 2)
            errors = binary_cross_entropy_with_logits(scores.boundaries, truth, reduction="none")
            head, tail = (errors * ((truth >= 0) & mask[..., None])).sum((0, 1))
            loss = loss + settings.alpha * head + settings.beta * tail
        return loss + settings.delta * self._owners(segments, scores) if self._owners else loss
