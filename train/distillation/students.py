"""Building a student from its teacher."""

import torch
import transformers

from train.distillation.lessons import principal_axes
from train.settings import DistillSettings
from wuku.network.small import SmallConfig, SmallEncoder
from wuku.network.tagger import Tagger, without_pooler


@torch.no_grad()
def make_student(teacher: Tagger, settings: DistillSettings) -> Tagger:
    """It starts from the main components of the teacher's embeddings, and keeps the teacher's CRF."""
    embeddings = teacher.encoder.get_input_embeddings().weight.cpu()
    mean, axes = principal_axes(embeddings, settings.width)
    if settings.shape == "transformer":
        encoder = _narrow(teacher, settings.width)
    else:
        encoder = SmallEncoder(SmallConfig(settings.shape, len(embeddings), settings.width))
        encoder.get_input_embeddings().weight.copy_((embeddings - mean) @ axes)
    student = Tagger(encoder, teacher.crf.num_tags, settings.width // 2, boundary=False, dropout=settings.dropout)
    student.crf.load_state_dict(teacher.crf.state_dict())
    student.crf.requires_grad_(False)
    return student


def _narrow(teacher: Tagger, width: int):
    source = teacher.encoder
    config = transformers.BertConfig(
        vocab_size=source.config.vocab_size,
        hidden_size=width,
        num_hidden_layers=3,
        num_attention_heads=width // 64,
        intermediate_size=4 * width,
        hidden_dropout_prob=0,
        attention_probs_dropout_prob=0,
        attn_implementation="eager",
    )
    encoder = without_pooler(transformers.BertModel(config))
    weights = source.state_dict()
    _, axes = principal_axes(weights["embeddings.word_embeddings.weight"], width)
    axes = axes / axes.norm(dim=0)
    for name, weight in encoder.state_dict().items():
        old = weights[name]
        if "LayerNorm" in name:
            continue
        if "embeddings" in name:
            new = old @ axes
        elif "output.dense" in name:
            new = axes.T @ old[:, : weight.size(1)] if old.dim() == 2 else old @ axes
        else:
            new = old[: len(weight)] @ axes if old.dim() == 2 else old[: len(weight)]
        weight.copy_(new)
    return encoder
