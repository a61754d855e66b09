"""BERT over a batch's real tokens alone. On a CPU, a padding token costs as much as any other."""

from typing import Any

import torch
from torch import Tensor


def can_unpad(encoder: Any) -> bool:
    config = encoder.config
    return config.model_type == "bert" and getattr(config, "position_embedding_type", "absolute") == "absolute"


def encode_unpadded(bert: Any, ids: Tensor, mask: Tensor) -> Tensor:
    """What `bert(ids, mask)` gives, with zeros at the padding."""
    lengths = mask.sum(1).tolist()
    states = bert.embeddings(input_ids=ids)[mask]  # (tokens, width)
    for layer in bert.encoder.layer:
        attention = layer.attention.self
        heads, size = attention.num_attention_heads, attention.attention_head_size
        query, key, value = (
            projection(states).view(-1, heads, size).transpose(0, 1).split(lengths, 1)  # each (heads, length, size)
            for projection in (attention.query, attention.key, attention.value)
        )
        attended = [(q @ k.mT * size**-0.5).softmax(-1) @ v for q, k, v in zip(query, key, value, strict=True)]
        states = layer.attention.output(torch.cat(attended, 1).transpose(0, 1).flatten(1), states)
        states = layer.output(layer.intermediate(states), states)
    return states.new_zeros(*ids.shape, states.size(1)).index_put((mask,), states)
