"""The encoder of a distilled model: a dilated CNN, with the interface of a transformers model."""

from dataclasses import asdict, dataclass
from typing import Any

from torch import Tensor, nn

from wuku.network.layers import DilatedCNN

MODEL_TYPE = "wuku-cnn"


@dataclass
class SmallConfig:
    vocab_size: int
    hidden_size: int
    model_type: str = MODEL_TYPE

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class SmallEncoder(nn.Module):
    def __init__(self, config: SmallConfig) -> None:
        super().__init__()
        self.config = config
        self.embedding = nn.Embedding(config.vocab_size, config.hidden_size)
        self.context = DilatedCNN(config.hidden_size)
        self.norm = nn.LayerNorm(config.hidden_size)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embedding

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor]:
        states = self.embedding(input_ids)
        return (self.norm(states + self.context(states, attention_mask)),)
