"""What turns gradients into steps."""

from typing import Any

import torch
from torch import nn

from wuku.network.embeddings import SmallEncoder
from wuku.network.layers import DilatedCNN
from wuku.network.tagger import has_bf16

_DECAY = 0.05  # of Muon's matrices, whose steps do not shrink with their gradients


class Optimisers:
    """AdamW, with one rate for the network's `encoder` and one for the rest.

    The hidden matrices of a distilled model take Muon, which reaches a given loss in about half the steps. It
    multiplies in bf16, and so pays only where the hardware has that.
    """

    def __init__(self, network: nn.Module) -> None:
        matrices = set(map(id, _hidden_matrices(network)))

        def groups(for_muon: bool) -> list[dict[str, Any]]:
            named = [(name, w) for name, w in network.named_parameters() if (id(w) in matrices) == for_muon]
            return [{"params": [w for name, w in named if name.startswith("encoder.") == side]} for side in (1, 0)]

        self._all: dict[str, torch.optim.Optimizer] = {
            "optimiser": torch.optim.AdamW(groups(False), betas=(0.9, 0.98), fused=True)
        }
        if matrices:
            self._all["muon"] = torch.optim.Muon(groups(True), weight_decay=_DECAY, adjust_lr_fn="match_rms_adamw")

    def step(self, encoder_rate: float, head_rate: float) -> None:
        for optimiser in self._all.values():
            for group, rate in zip(optimiser.param_groups, (encoder_rate, head_rate), strict=True):
                group["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()

    def state(self) -> dict[str, Any]:
        return {name: optimiser.state_dict() for name, optimiser in self._all.items()}

    def restore(self, saved: dict[str, Any]) -> None:
        """A checkpoint from a machine that had other optimisers keeps its weights, and loses only its momentum."""
        states: dict[str, Any] = {name: saved.pop(name) for name in ("optimiser", "muon") if name in saved}
        if states.keys() == self._all.keys():
            for name, optimiser in self._all.items():
                optimiser.load_state_dict(states[name])


def _hidden_matrices(network: nn.Module) -> list[nn.Parameter]:
    parts = list(network.modules())
    if not any(isinstance(part, SmallEncoder) and part.embedding.weight.requires_grad for part in parts):
        return []
    hidden = [weight for part in parts if isinstance(part, DilatedCNN | nn.LSTM) for weight in part.parameters()]
    return [weight for weight in hidden if weight.ndim == 2 and has_bf16(weight.device)]
