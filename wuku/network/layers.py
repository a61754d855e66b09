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


class DilatedCNN(nn.Module):
    """Residual convolutions of width three, written as matrix products so that they run in bf16 and int8."""

    def __init__(self, width: int, dilations: tuple[int, ...] = (1, 1, 2, 4, 8, 1)) -> None:
        super().__init__()
        self.dilations = dilations
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in dilations)
        self.filters = nn.ModuleList(nn.Linear(3 * width, 2 * width) for _ in dilations)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        for step, norm, filters in zip(self.dilations, self.norms, self.filters, strict=True):
            centre = norm(states) if mask is None else norm(states) * mask[..., None]
            padded = nn.functional.pad(centre, (0, 0, step, step))
            neighbours = torch.cat([padded[:, : -2 * step], centre, padded[:, 2 * step :]], dim=-1)
            states = states + nn.functional.glu(filters(neighbours))
        return states
