"""The network: an encoder, head and tail layers, a BiLSTM and a CRF (doi 10.1155/2021/2549488).

    h = encoder(ids)
    head, tail = linear(h), linear(h)
    emissions = linear(BiLSTM([h; sigmoid(head); sigmoid(tail)]))

The BiLSTM sees the predicted boundaries, never the true ones.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from safetensors.torch import load_model
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from wuku.errors import WukuError
from wuku.network.decoding import Decoder, legal_transitions
from wuku.network.layers import BiLSTM
from wuku.network.small import MODEL_TYPE, SmallConfig, SmallEncoder

_ILLEGAL = -30.0


class Scores(NamedTuple):
    emissions: Tensor  # (batch, length, tags)
    boundaries: Tensor | None  # (batch, length, 2): logits of head and tail
    states: Tensor  # (batch, length, width): the encoder's


class Tagger(nn.Module):
    def __init__(self, encoder: Any, tags: int, lstm_size: int, boundary: bool, dropout: float = 0.0) -> None:
        super().__init__()
        self.encoder = encoder
        self.shape = {"tags": tags, "lstm_size": lstm_size, "boundary": boundary}
        width = encoder.config.hidden_size
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(width, 1) if boundary else None
        self.tail = nn.Linear(width, 1) if boundary else None
        self.context = BiLSTM(width + 2 * boundary, lstm_size)
        self.emission = nn.Linear(self.context.width, tags)
        self.crf = CRF(tags, batch_first=True)
        # pytorch-crf would let a doubtful stretch be explained by O then I.
        self.crf.transitions.data[~torch.from_numpy(legal_transitions(tags))] = _ILLEGAL

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Scores:
        """`ids` is (batch, length + 2), framed by the opening and closing tokens; scores leave those two out."""
        encoded = self.encoder(input_ids=ids, attention_mask=mask)[0]
        states = self.dropout(encoded)
        boundaries = None
        if self.head and self.tail:
            boundaries = torch.cat([self.head(states), self.tail(states)], dim=-1)
            states = torch.cat([states, boundaries.sigmoid()], dim=-1)
            boundaries = boundaries[:, 1:-1].float()
        return Scores(self.emission(self.context(states, mask))[:, 1:-1].float(), boundaries, encoded[:, 1:-1])

    def describe(self) -> dict[str, Any]:
        config = self.encoder.config.to_dict()
        config.pop("_name_or_path", None)  # may be a path on the user's machine
        return {**self.shape, "encoder": config}

    def decoder(self) -> Decoder:
        parts = (self.crf.start_transitions, self.crf.transitions, self.crf.end_transitions)
        return Decoder(*(part.detach().cpu().numpy() for part in parts))


def load_tagger(description: dict[str, Any], weights: Path) -> Tagger:
    config = description["encoder"]
    if config["model_type"] == MODEL_TYPE:
        encoder = SmallEncoder(SmallConfig(**config))
    else:
        encoder = without_pooler(transformers.AutoModel.from_config(transformers.AutoConfig.for_model(**config)))
    tagger = Tagger(encoder, description["tags"], description["lstm_size"], description["boundary"])
    load_model(tagger, weights)
    return tagger.eval()


def without_pooler(encoder: Any) -> Any:
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    return encoder


def choose_device(name: str = "auto") -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    if name != "cpu" and not (torch.cuda if name == "cuda" else torch.backends.mps).is_available():
        raise WukuError(f"PyTorch finds no {name} device here; use --device auto")
    return torch.device(name)


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware multiplies bf16 itself; emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and (torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def precision(device: torch.device, bf16: bool) -> AbstractContextManager[Any]:
    return torch.autocast(device.type, torch.bfloat16, enabled=bf16 and has_bf16(device))


def pad(sequences: Sequence[np.ndarray], device: torch.device) -> tuple[Tensor, Tensor]:
    """Stack arrays along a new first axis, and give the (batch, length) mask of what is not padding."""
    padded = pad_sequence([torch.from_numpy(sequence) for sequence in sequences], batch_first=True)
    mask = torch.arange(padded.size(1)) < torch.tensor([len(sequence) for sequence in sequences])[:, None]
    return padded.to(device, non_blocking=True), mask.to(device, non_blocking=True)
