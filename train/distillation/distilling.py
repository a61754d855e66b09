"""All of `train distill`: the teacher reads the text, and a student learns from what it made of it."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from train.checkpoints import Checkpoint, fingerprint, stamps
from train.distillation.students import StudentObjective, make_student
from train.distillation.teacher_outputs import Teacher, TeacherOutput, read_segments
from train.distillation.variations import SpanSwapper, rebalanced
from train.job import checkpoint_folder, journal_for
from train.journal import Journal
from train.loop import Schedule, optimise, shuffled_batches
from train.memory import reusing_freed_memory
from train.saving import save_model
from train.settings import DistillSettings
from train.vocabularies import make_vocabulary, spelled_tokens
from wuku.errors import WukuError
from wuku.extraction.folder import ModelFolder
from wuku.linking.titles import TitleReader
from wuku.network.tagger import choose_device
from wuku.records import Document
from wuku.text.normalising import normalise

_BATCH_TOKENS = 3072
_LEAST_TOKENS = 256


def distil(model: Path, documents: Iterable[Document], settings: DistillSettings, output: Path) -> None:
    torch.manual_seed(settings.seed)
    folder, device = ModelFolder(model), choose_device(settings.device)
    finder, teacher, titles = folder.span_finder(), folder.tagger(), TitleReader(folder.table)
    named = (
        item if titles.is_name(item.title, normalise(item.text)) else replace(item, title=None) for item in documents
    )
    segments = read_segments(named, finder, settings.most_read)
    if sum(segment.size for segment in segments) < _LEAST_TOKENS:
        raise WukuError("--text holds next to no text; a student needs some hundred thousand characters")
    texts = list(dict.fromkeys(segment.document.text for segment in segments))
    vocabulary, tokens = make_vocabulary(spelled_tokens(normalise(text)) for text in texts)
    student = make_student(teacher, list(map(finder.vocabulary.look_up, tokens)), settings)
    with journal_for(output) as journal:
        kept = checkpoint_folder(output) / fingerprint(stamps([model]))
        with reusing_freed_memory():
            outputs = Teacher(teacher, finder, device).teach(segments, vocabulary, kept)
        del teacher, segments
        name = fingerprint([ascii(replace(settings, checkpoint_minutes=0)), *map(ascii, texts)])
        checkpoint = Checkpoint(kept / f"{name}.pt", settings.checkpoint_minutes)
        _train(StudentObjective(student, vocabulary, settings).to(device), outputs, settings, journal, checkpoint)
        record = {"settings": asdict(settings), "teacher": folder.manifest.get("settings"), "scores": {}}
        record |= {"min_confidence": folder.manifest["min_confidence"]} if folder.has_owners else {}
        finder = replace(finder, vocabulary=vocabulary)
        save_model(output, student, finder, folder.table, folder.manifest["finds_facts"], journal, record)


def _train(
    objective: StudentObjective,
    outputs: list[TeacherOutput],
    settings: DistillSettings,
    journal: Journal,
    checkpoint: Checkpoint,
) -> None:
    swapper = SpanSwapper(outputs, settings.swap)
    outputs = rebalanced(outputs)
    sizes = [output.size for output in outputs]

    def losses_after(done: int) -> Iterator[Tensor]:
        for step, indexes in islice(enumerate(shuffled_batches(sizes, _BATCH_TOKENS, settings.seed)), done, None):
            torch.manual_seed(seed := hash((settings.seed, step)))  # so a resumed run draws what this one would
            generator, batch = random.Random(seed), (outputs[index] for index in indexes)
            yield objective([o._replace(windows=[swapper.vary(w, generator) for w in o.windows]) for o in batch])

    steps = math.ceil(min(settings.epochs * sum(sizes), settings.most_trained) / _BATCH_TOKENS)
    optimise(objective, losses_after, Schedule(steps, settings.rate, settings.rate), journal, checkpoint=checkpoint)
