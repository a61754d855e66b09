"""The encoders that are not transformers, with the interface of those that are."""

from dataclasses import asdict, dataclass
from typing import Any

import torch
from torch import Tensor, nn

from wuku.network.layers import DilatedCNN

VECTORS, SMALL = "wuku-vectors", "wuku-cnn"
UNKNOWN_ID = 1  # in a vocabulary made from a corpus

_SHARE_HIDDEN = 0.03
_HIDDEN_FOR_DROPOUT = 0.2  # the share of whole tokens that a distilled model hides, against its input dropout


@dataclass
class EncoderConfig:
    vocab_size: int
    hidden_size: int
    model_type: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class _Embedded(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.config = config
        self.embedding = nn.Embedding(config.vocab_size, config.hidden_size)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embedding

    def _embed(self, ids: Tensor, share_hidden: float) -> Tensor:
        if self.training and share_hidden:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < share_hidden, UNKNOWN_ID)
        return self.embedding(ids)


class VectorEncoder(_Embedded):
    """A vector for each token, whatever its neighbours."""

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor]:
        # The unknown token, which training text never has, would otherwise stay unlearned.
        return (self._embed(input_ids, _SHARE_HIDDEN),)


class SmallEncoder(_Embedded):
    """That of a distilled model: a dilated CNN."""

    def __init__(self, config: EncoderConfig) -> None:
        super().__init__(config)
        self.input_dropout = nn.Dropout(0.0)
        self.context = DilatedCNN(config.hidden_size)
        self.norm = nn.LayerNorm(config.hidden_size)

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor]:
        states = self.input_dropout(self._embed(input_ids, _HIDDEN_FOR_DROPOUT * self.input_dropout.p))
        return (self.norm(states + self.context(states, attention_mask)),)


ENCODERS: dict[str, type[_Embedded]] = {VECTORS: VectorEncoder, SMALL: SmallEncoder}
