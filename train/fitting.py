"""Fitting a model to a dataset."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from train.architectures import ARCHITECTURES
from train.assembly import assemble
from train.batches import document_batches, window_batches
from train.calibration import calibrate
from train.checkpoints import Checkpoint, fingerprint
from train.crfsuite import fit_crfsuite
from train.datasets import Dataset
from train.distributed import SINGLE_PROCESS, ProcessGroup
from train.examples import Segment, make_segments
from train.journal import Journal
from train.loop import Schedule, optimise
from train.losses import Objective
from train.owners import OwnerObjective
from train.polishing import polish
from train.recipes import batch_tokens, recipe_for, tuning_epochs, tuning_share
from train.scoring import OVERALL, score_finder
from train.settings import FitSettings
from train.stages import Stage, plan_stages
from wuku.extraction.owners import OwnerFinder
from wuku.extraction.spans import SpanFinder
from wuku.extraction.torch_backend import TorchBackend
from wuku.network.embeddings import VECTORS, SmallEncoder
from wuku.network.features import FeatureWeights
from wuku.network.tagger import Tagger, choose_device


class Fit:
    """A network, with all that it needs to learn a dataset."""

    def __init__(self, dataset: Dataset, settings: FitSettings, group: ProcessGroup = SINGLE_PROCESS) -> None:
        self.dataset, self.settings, self.group = dataset, settings, group
        self.device = choose_device(settings.device)
        self.tagger, vocabulary, labels, window, join, relations = assemble(dataset, settings)
        self._recipe = recipe_for(self.tagger, settings)
        self.tagger.set_dropout(self._recipe.dropout)
        if isinstance(self.tagger.encoder, SmallEncoder):  # or it would learn the labelled text by heart
            self.tagger.encoder.input_dropout.p = self._recipe.dropout
        if self.tagger.is_pretrained and self.device.type == "cpu":
            self.tagger.encoder.set_attn_implementation("eager")  # the fused kernel's backward pass is slow on a CPU
        is_tiny = self.tagger.encoder.config.model_type == VECTORS  # small matrices gain nothing from bf16
        self._bf16 = settings.bf16 and not is_tiny
        backend = TorchBackend(self.tagger, self.device, self._bf16)
        self.finder = SpanFinder(vocabulary, labels, window, join, backend, self.tagger.decoder())
        if self.tagger.owners:
            self.finder.owners = OwnerFinder(dataset.table_with_labels(), labels, relations, backend.score_pairs)
        self._stages = plan_stages(dataset, settings, labels + relations, bool(self.tagger.owners))

    def run(self, journal: Journal, checkpoints: Path | None = None) -> None:
        name = checkpoints and fingerprint(self.dataset, self.settings)
        paths = [checkpoints and checkpoints / f"{name}-{stage.name}.pt" for stage in self._stages]
        reached = max((index for index, path in enumerate(paths) if path and path.exists()), default=0)
        for stage, path in zip(self._stages[reached:], paths[reached:], strict=True):
            self._learn(stage, journal, Checkpoint(path, self.settings.checkpoint_minutes) if path else None)
        self.finder.decoder = self.tagger.decoder()
        if self.finder.owners and self.group.is_main and (held_out := self._stages[-1].calibration):
            self.finder.owners.calibration = calibrate(self.finder, held_out, self.dataset.table_with_labels())

    def _learn(self, stage: Stage, journal: Journal, checkpoint: Checkpoint | None) -> None:
        settings, finder, recipe = self.settings, self.finder, self._recipe
        layout = (finder.labels, finder.window, finder.join_sentences, settings.partial)
        segments = list(make_segments(stage.documents, finder.vocabulary, *layout))
        batching = document_batches if finder.owners else window_batches
        gpus = 0 if self.device.type == "cpu" else self.group.size
        budget = settings.batch_tokens or batch_tokens(sum(segment.size for segment in segments), gpus)
        per_epoch, batches = batching(segments, budget, settings.seed)
        epochs = stage.epochs or (
            settings.tuning_epochs or tuning_epochs(per_epoch) if stage.tunes else recipe.epochs(per_epoch)
        )
        share = tuning_share(per_epoch) if stage.tunes else 1
        schedule = Schedule(
            math.ceil(epochs * per_epoch),
            share * recipe.encoder_rate,
            share * recipe.head_rate,
            # Spans alone are scored, and early in a pass they can be at their best while the owners are not.
            min(settings.evaluations, math.ceil(epochs)) if finder.owners else settings.evaluations,
            settings.patience,
            stage.name,
            recipe.frozen_share,
        )
        owners = None
        if finder.owners:
            titles = [document.title for document in stage.documents if document.title]
            owners = OwnerObjective(self.tagger, finder.labels, finder.owners.roles, titles)

        def evaluate() -> float:
            finder.decoder = self.tagger.decoder()
            return score_finder(finder, stage.dev)[OVERALL]["f1"]

        losses_after = partial(self._losses, Objective(self.tagger, settings, self._bf16, owners), batches)
        optimise(self.tagger, losses_after, schedule, journal, evaluate if stage.dev else None, checkpoint, self.group)
        if owners and stage is self._stages[-1] and self.group.is_main:
            polish(owners, segments, self._bf16, settings.seed, journal)

    def _losses(self, objective: Objective, batches: Iterator[list[Segment]], done: int) -> Iterator[Tensor]:
        rank, size = self.group
        shared = self.group.averaging_gradients(objective)
        for step, batch in islice(enumerate(batches), done, None):
            torch.manual_seed(hash((self.settings.seed, step, rank)))  # so a resumed run draws the same dropout
            own = batch[rank::size]
            # A process without a share must still take part in the step.
            yield shared(own or batch[:1]) * bool(own) * size / sum(segment.size for segment in batch)


def fit(
    dataset: Dataset,
    settings: FitSettings,
    journal: Journal,
    checkpoints: Path | None = None,
    group: ProcessGroup = SINGLE_PROCESS,
) -> tuple[Tagger | FeatureWeights, SpanFinder]:
    if ARCHITECTURES[settings.model].embedding == "features" and not settings.start_from:
        return fit_crfsuite(dataset, settings, journal)
    run = Fit(dataset, settings, group)
    run.run(journal, checkpoints)
    return run.tagger, run.finder
