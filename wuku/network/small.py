"""Small encoders, with the interface of a transformers model."""

from dataclasses import asdict, dataclass
from typing import Any

from torch import Tensor, nn

from wuku.network.layers import BiLSTM, DilatedCNN

MODEL_TYPE = "wuku-small"


@dataclass
class SmallConfig:
    shape: str
    vocab_size: int
    hidden_size: int
    model_type: str = MODEL_TYPE

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class SmallEncoder(nn.Module):
    def __init__(self, config: SmallConfig) -> None:
        super().__init__()
        width = config.hidden_size
        self.config = config
        self.embedding = nn.Embedding(config.vocab_size, width)
        self.context = BiLSTM(width, width // 2) if config.shape == "bilstm" else DilatedCNN(width)
        self.norm = nn.LayerNorm(width)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embedding

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor]:
        states = self.embedding(input_ids)
        return (self.norm(states + self.context(states, attention_mask)),)
