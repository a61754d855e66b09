"""Context layers. Each maps (batch, length, width) to (batch, length, its own `width`), and ignores padding."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn


class NoContext(nn.Module):
    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        return states


class Recurrent(nn.Module):
    """A recurrent layer, and perhaps a second over each sequence reversed within its own length.

    That gives the result of packed sequences on the fused kernels, which packing forgoes on a CPU.
    """

    def __init__(self, width: int, size: int, cell: type[nn.LSTM | nn.GRU] = nn.LSTM, both_ways: bool = True) -> None:
        super().__init__()
        self.rightward = cell(width, size, batch_first=True)
        self.leftward = cell(width, size, batch_first=True) if both_ways else None
        self.width = 2 * size if both_ways else size

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        # Autocast runs cuDNN's layers in fp16, even when asked for bf16, and small gradients would then vanish.
        with torch.autocast("cuda", enabled=False):
            states = states if states.is_cpu else states.float()
            rightward = self.rightward(states)[0]
            if not self.leftward:
                return rightward
            return torch.cat([rightward, reverse(self.leftward(reverse(states, mask))[0], mask)], dim=-1)


def reverse(states: Tensor, mask: Tensor | None) -> Tensor:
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


class IteratedCNN(nn.Module):
    """IDCNN: one block of dilated convolutions, applied several times with the same weights."""

    _ITERATIONS = 4

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.projection = nn.Linear(width, size)
        self.block = DilatedCNN(size, (1, 1, 2))
        self.norm = nn.LayerNorm(size)
        self.width = size

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        states = self.projection(states)
        for _ in range(self._ITERATIONS):
            states = self.block(states, mask)
        return self.norm(states)


class ConvolvedRecurrent(Recurrent):
    """A convolution over neighbouring tokens, under a BiLSTM."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__(width, size)
        self.convolution = DilatedCNN(width, (1,))

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        return super().forward(self.convolution(states, mask), mask)


CONTEXTS: dict[str, Callable[[int, int], nn.Module]] = {
    "none": NoContext,
    "lstm": partial(Recurrent, both_ways=False),
    "bilstm": Recurrent,
    "bigru": partial(Recurrent, cell=nn.GRU),
    "idcnn": IteratedCNN,
    "cnn-bilstm": ConvolvedRecurrent,
}
