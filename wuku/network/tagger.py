"""The network: an encoder, perhaps head and tail layers, a context layer and a CRF (doi 10.1155/2021/2549488).

    h = encoder(ids)
    head, tail = linear(h), linear(h)
    c = context([h; sigmoid(head); sigmoid(tail)])
    emissions = linear(c)

The context layer sees the predicted boundaries, never the true ones. An owner layer, if there is one, reads [h; c].
"""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_model
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from wuku.errors import WukuError
from wuku.network.decoding import Decoder, legal_transitions
from wuku.network.embeddings import ENCODERS, VECTORS, EncoderConfig
from wuku.network.lattice import LatticeLSTM, Lexicon
from wuku.network.layers import CONTEXTS
from wuku.network.owners import OwnerLayer
from wuku.network.unpadded import can_unpad, encode_unpadded
from wuku.parallel import usable_cores

_ILLEGAL = -30.0


class Scores(NamedTuple):
    emissions: Tensor  # (batch, length, tags)
    boundaries: Tensor | None  # (batch, length, 2): logits of head and tail
    states: Tensor  # (batch, length, width): the encoder's
    joint_states: Tensor | None = None  # with an owner layer: those and the context layer's, side by side
    edges: Tensor | None = None  # (batch, length, 2 * size): from them, each token as a span's first and as its last

    def joined(self) -> Tensor:
        """What a back end gives: the emissions, and then any edges."""
        return self.emissions if self.edges is None else torch.cat([self.emissions, self.edges], dim=-1)


class Tagger(nn.Module):
    """`context` names the layer above the encoder; the lattice also takes the shape of its `lexicon`."""

    def __init__(
        self,
        encoder: Any,
        tags: int,
        lstm_size: int,
        boundary: bool,
        context: str = "bilstm",
        lexicon: dict[str, int] | None = None,
        owners: dict[str, int] | None = None,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self._shape = {"lstm_size": lstm_size, "boundary": boundary, "context": context, "lexicon": lexicon}
        width = encoder.config.hidden_size
        self.dropout = nn.Dropout(0.0)
        self.head = nn.Linear(width, 1) if boundary else None
        self.tail = nn.Linear(width, 1) if boundary else None
        width += 2 * boundary
        self.context: Any = (
            LatticeLSTM(width, lstm_size, Lexicon(**lexicon)) if lexicon else CONTEXTS[context](width, lstm_size)
        )
        self.emission, self.crf = self._output_layers(tags)
        self.owners: OwnerLayer | None = None
        if owners:
            self.add_owners(owners)

    def _output_layers(self, tags: int) -> tuple[nn.Linear, CRF]:
        emission, crf = nn.Linear(self.context.width, tags), CRF(tags, batch_first=True)
        # pytorch-crf would let a doubtful stretch be explained by O then I.
        crf.transitions.data[~torch.from_numpy(legal_transitions(tags))] = _ILLEGAL
        return emission, crf

    def widen(self, tags: int) -> None:
        """Make room for more tags after those that are learned."""
        learned = [*self.emission.parameters(), *self.crf.parameters()]
        self.emission, self.crf = self._output_layers(tags)
        _carry_over(learned, [*self.emission.parameters(), *self.crf.parameters()])

    def add_owners(self, shape: dict[str, int]) -> None:
        """Add an owner layer, or make room in it for more labels and relations."""
        learned, self.owners = self.owners, OwnerLayer(self.encoder.config.hidden_size + self.context.width, **shape)
        if learned:
            _carry_over(list(learned.parameters()), list(self.owners.parameters()))

    def set_dropout(self, share: float) -> None:
        for layer in (self.dropout, *self.context.modules()):
            if isinstance(layer, nn.Dropout):
                layer.p = share

    @property
    def is_pretrained(self) -> bool:
        return self.encoder.config.model_type not in ENCODERS

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Scores:
        """`ids` is (batch, length + 2), framed by the opening and closing tokens; scores leave those two out."""
        if mask is not None and ids.is_cpu and can_unpad(self.encoder):
            encoded = encode_unpadded(self.encoder, ids, mask)
        else:
            encoded = self.encoder(input_ids=ids, attention_mask=mask)[0]
        states = dropped = self.dropout(encoded)
        boundaries = None
        if self.head and self.tail:
            boundaries = torch.cat([self.head(states), self.tail(states)], dim=-1)
            states = torch.cat([states, boundaries.sigmoid()], dim=-1)
            boundaries = boundaries[:, 1:-1].float()
        states = self.context(states, mask, ids) if self._shape["lexicon"] else self.context(states, mask)
        if self.encoder.config.model_type == VECTORS:  # with nothing pretrained to lean on, these overfit sooner
            states = self.dropout(states)
        scores = Scores(self.emission(states)[:, 1:-1].float(), boundaries, encoded[:, 1:-1])
        if not self.owners:
            return scores
        joint = torch.cat([dropped, states], dim=-1)[:, 1:-1]
        return scores._replace(joint_states=joint, edges=self.owners.edges(joint).float())

    def describe(self) -> dict[str, Any]:
        config = self.encoder.config.to_dict()
        config.pop("_name_or_path", None)  # may be a path on the user's machine
        owners = self.owners.shape if self.owners else None
        return {"tags": self.crf.num_tags, **self._shape, "owners": owners, "encoder": config}

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: weight.cpu().contiguous().numpy() for name, weight in self.state_dict().items()}

    def decoder(self) -> Decoder:
        parts = (self.crf.start_transitions, self.crf.transitions, self.crf.end_transitions)
        return Decoder(*(part.detach().cpu().numpy() for part in parts))


def _carry_over(learned: list[nn.Parameter], larger: list[nn.Parameter]) -> None:
    for old, new in zip(learned, larger, strict=True):
        new.data[tuple(map(slice, old.shape))] = old.data


def load_tagger(description: dict[str, Any], weights: Path) -> Tagger:
    config = description["encoder"]
    if config["model_type"] in ENCODERS:
        encoder = ENCODERS[config["model_type"]](EncoderConfig(**config))
    else:
        import transformers  # takes seconds

        encoder = without_pooler(transformers.AutoModel.from_config(transformers.AutoConfig.for_model(**config)))
    tagger = Tagger(encoder, **{name: part for name, part in description.items() if name != "encoder"})
    load_model(tagger, weights)
    return tagger.eval()


def without_pooler(encoder: Any) -> Any:
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    return encoder


def choose_device(name: str = "auto") -> torch.device:
    """It also keeps PyTorch, which takes a thread for each physical core, to a container's quota."""
    if "OMP_NUM_THREADS" not in os.environ and torch.get_num_threads() > usable_cores():
        torch.set_num_threads(usable_cores())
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
    queued = device.type == "cuda"  # on MPS, a queued copy can read a temporary after it is freed
    return padded.to(device, non_blocking=queued), mask.to(device, non_blocking=queued)
