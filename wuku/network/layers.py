"""Context layers. Each maps (batch, length, width) to the same length, and ignores padding."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Two LSTMs, the second over each sequence reversed within its own length.

    That gives the result of packed sequences on the fused kernels, which packing forgoes on a CPU.
    """

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, size, batch_first=True)
        self.leftward = nn.LSTM(width, size, batch_first=True)
        self.width = 2 * size

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        leftward = self.leftward(_reverse(states, mask))[0]
        return torch.cat([self.rightward(states)[0], _reverse(leftward, mask)], dim=-1)


def _reverse(states: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return states.flip(1)
    places = torch.arange(states.size(1), device=states.device)
    mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)  # (batch, length)
    return states.gather(1, mirrored[..., None].expand_as(states))
