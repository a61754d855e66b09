"""A student, and its loss.

It matches the teacher's emissions, softened by a temperature, and so gives the teacher's spans under the teacher's CRF.
It also predicts the teacher's encoder states, which say something about every token, where most tags are just O. On the
teacher's spans, its owner layer matches the teacher's vectors and choices.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import kl_div, mse_loss

from train.distillation.teacher_outputs import STATE_WIDTH, TeacherOutput, principal_axes
from train.owners import pair_scores, span_vectors
from train.settings import DistillSettings
from wuku.network.embeddings import SMALL, EncoderConfig, SmallEncoder
from wuku.network.tagger import Tagger, pad, precision
from wuku.network.tokens import Vocabulary

_TEMPERATURE = 2.0
_OWNER_WEIGHT = 4.0  # for a span, against a token's tags


@torch.no_grad()
def make_student(teacher: Tagger, teacher_ids: list[int], settings: DistillSettings) -> Tagger:
    """It starts from the main components of the teacher's embeddings of its tokens, and the teacher's top layers."""
    embeddings = teacher.encoder.get_input_embeddings().weight.cpu()[teacher_ids]
    mean, axes = principal_axes(embeddings, settings.width)
    encoder = SmallEncoder(EncoderConfig(len(embeddings), settings.width, SMALL))
    encoder.embedding.weight.copy_((embeddings - mean) @ axes)
    student = Tagger(encoder, teacher.crf.num_tags, settings.width // 2, False, owners=teacher.describe()["owners"])
    student.set_dropout(settings.dropout)
    student.crf.load_state_dict(teacher.crf.state_dict())
    student.crf.requires_grad_(False)
    if student.owners and teacher.owners:
        shared = {name: weight for name, weight in teacher.owners.state_dict().items() if not name.startswith("edges")}
        student.owners.load_state_dict(shared, strict=False)
    return student


class StudentObjective(nn.Module):
    def __init__(self, student: Tagger, vocabulary: Vocabulary, settings: DistillSettings) -> None:
        super().__init__()
        self.encoder = student  # so the loop gives it the encoder's rate
        self.state_reader = nn.Linear(settings.width, STATE_WIDTH)
        self._vocabulary, self._state_weight = vocabulary, settings.state_weight

    def forward(self, batch: Sequence[TeacherOutput]) -> Tensor:
        student, device = self.encoder, self.state_reader.weight.device
        windows = [window for output in batch for window in output.windows]
        targets, mask = pad([window.targets for window in windows], device)
        emissions, states = targets[mask].float().split([student.crf.num_tags, STATE_WIDTH], dim=-1)
        with precision(device, True):
            scores = student(*pad([self._vocabulary.frame(window.ids) for window in windows], device))
            predicted_states = self.state_reader(scores.states[mask]).float()
        ours, theirs = ((side / _TEMPERATURE).log_softmax(-1) for side in (scores.emissions[mask], emissions))
        loss = _TEMPERATURE**2 * kl_div(ours, theirs, reduction="batchmean", log_target=True)
        loss = loss + self._state_weight * mse_loss(predicted_states, states)
        return loss if scores.edges is None else loss + self._owner_loss(batch, scores.edges) / len(states)

    def _owner_loss(self, batch: Sequence[TeacherOutput], edges: Tensor) -> Tensor:
        assert self.encoder.owners
        loss, row = edges.new_zeros(()), 0
        for windows, owners in batch:
            if owners:
                places = [(at, c.start, c.end - 1) for at, window in enumerate(windows, row) for c in window.chunks]
                vectors = span_vectors(edges, torch.tensor(places, device=edges.device))
                ours = pair_scores(self.encoder.owners, vectors, owners.pairs)
                taught_vectors, theirs = (part.to(edges) for part in (owners.vectors, owners.log_probabilities))
                loss = loss + _OWNER_WEIGHT * kl_div(ours, theirs, reduction="sum", log_target=True)
                loss = loss + len(places) * mse_loss(vectors, taught_vectors) / taught_vectors.square().mean()
            row += len(windows)
        return loss
