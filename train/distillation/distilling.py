"""Training a student.

It matches the teacher's emissions, softened by a temperature, and so gives the teacher's spans under the teacher's CRF.
It also predicts the teacher's encoder states, which say something about every token, where most tags are just O.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor, nn

from train.distillation.teacher_outputs import (
    STATE_WIDTH,
    TeacherOutput,
    Variations,
    principal_axes,
    read_windows,
    rebalanced,
    teach,
)
from train.job import journal_for
from train.journal import Journal
from train.loop import Schedule, optimise, shuffled_batches
from train.memory import reusing_freed_memory
from train.saving import save_model
from train.settings import DistillSettings
from wuku.errors import WukuError
from wuku.extraction.folder import ModelFolder
from wuku.extraction.spans import SpanFinder
from wuku.network.embeddings import SMALL, EncoderConfig, SmallEncoder
from wuku.network.tagger import Tagger, choose_device, pad, precision

_TEMPERATURE = 2.0
_BATCH_TOKENS = 2048


@torch.no_grad()
def make_student(teacher: Tagger, settings: DistillSettings) -> Tagger:
    """It starts from the main components of the teacher's embeddings, and keeps the teacher's CRF."""
    embeddings = teacher.encoder.get_input_embeddings().weight.cpu()
    mean, axes = principal_axes(embeddings, settings.width)
    encoder = SmallEncoder(EncoderConfig(len(embeddings), settings.width, SMALL))
    encoder.embedding.weight.copy_((embeddings - mean) @ axes)
    student = Tagger(encoder, teacher.crf.num_tags, settings.width // 2, boundary=False)
    student.set_dropout(settings.dropout)
    student.crf.load_state_dict(teacher.crf.state_dict())
    student.crf.requires_grad_(False)
    return student


def train_student(
    student: Tagger,
    finder: SpanFinder,
    teacher_outputs: list[TeacherOutput],
    settings: DistillSettings,
    journal: Journal,
) -> None:
    device = choose_device(settings.device)
    state_reader = nn.Linear(settings.width, STATE_WIDTH).to(device)
    variations = Variations(teacher_outputs, settings.swap, settings.seed)
    teacher_outputs = rebalanced(teacher_outputs)
    lengths = [len(taught.ids) + 2 for taught in teacher_outputs]

    def losses() -> Iterator[Tensor]:
        for indexes in shuffled_batches(lengths, _BATCH_TOKENS, settings.seed):
            batch = [variations.vary(teacher_outputs[index]) for index in indexes]
            targets, mask = pad([taught.targets for taught in batch], device)
            emissions, states = targets[mask].float().split([student.crf.num_tags, STATE_WIDTH], dim=-1)
            with precision(device, True):
                scores = student(*pad([finder.vocabulary.frame(taught.ids) for taught in batch], device))
                predicted_states = state_reader(scores.states[mask]).float()
            softened = [(side / _TEMPERATURE).log_softmax(-1) for side in (scores.emissions[mask], emissions)]
            tagging = _TEMPERATURE**2 * nn.functional.kl_div(
                softened[0], softened[1], reduction="batchmean", log_target=True
            )
            yield tagging + settings.state_weight * nn.functional.mse_loss(predicted_states, states)

    steps = math.ceil(min(settings.epochs * sum(lengths), settings.most_trained) / _BATCH_TOKENS)
    learners = nn.ModuleDict({"encoder": student.to(device), "reader": state_reader})
    optimise(learners, lambda _: losses(), Schedule(steps, settings.rate, settings.rate), journal)


def distil(model: Path, texts: Iterable[str], settings: DistillSettings, output: Path) -> None:
    torch.manual_seed(settings.seed)
    folder, device = ModelFolder(model), choose_device(settings.device)
    finder, teacher = folder.span_finder(), folder.tagger().to(device)
    inputs = read_windows(texts, finder, settings.most_read)
    if sum(map(len, inputs)) < _BATCH_TOKENS // 8:
        raise WukuError("--text holds next to no text; a student needs some hundred thousand characters")
    with journal_for(output) as journal:
        student = make_student(teacher, settings)
        with reusing_freed_memory():
            teacher_outputs = teach(teacher, finder, inputs, device)
        del teacher
        train_student(student, finder, teacher_outputs, settings, journal)
        record = {"settings": asdict(settings), "teacher": folder.manifest.get("settings"), "scores": {}}
        save_model(output, student, finder, folder.table, folder.manifest["finds_facts"], journal, record)
