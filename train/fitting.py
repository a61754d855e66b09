"""Fitting a model to a dataset."""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from train.architectures import ARCHITECTURES
from train.assembly import assemble
from train.checkpoints import Checkpoint, fingerprint
from train.crfsuite import fit_crfsuite
from train.datasets import Dataset, labels_in, leaving_open
from train.distributed import SINGLE_PROCESS, ProcessGroup
from train.examples import Example, make_examples
from train.journal import Journal
from train.loop import Schedule, optimise, shuffled_batches
from train.losses import Objective
from train.recipes import recipe_for
from train.scoring import OVERALL, score_finder
from train.settings import FitSettings
from wuku.extraction.spans import SpanFinder
from wuku.extraction.torch_backend import TorchBackend
from wuku.network.batching import batches_by_length
from wuku.network.features import FeatureWeights
from wuku.network.tagger import Tagger, choose_device
from wuku.records import Document

_TUNING_SHARE = 1 / 3  # of the rates, on weights that are fitted already


class Fit:
    """A network, with all that it needs to learn a dataset."""

    def __init__(self, dataset: Dataset, settings: FitSettings, group: ProcessGroup = SINGLE_PROCESS) -> None:
        self.dataset, self.settings, self.group = dataset, settings, group
        self.device = choose_device(settings.device)
        self.tagger, vocabulary, labels, window, join = assemble(dataset, settings)
        self._recipe = recipe_for(self.tagger, settings)
        self.tagger.set_dropout(self._recipe.dropout)
        if self.tagger.is_pretrained and self.device.type == "cpu":
            self.tagger.encoder.set_attn_implementation("eager")  # the fused kernel's backward pass is slow on a CPU
        self._bf16 = settings.bf16 and self.tagger.is_pretrained  # small matrices gain nothing from it
        backend = TorchBackend(self.tagger, self.device, self._bf16)
        self.finder = SpanFinder(vocabulary, labels, window, join, backend, self.tagger.decoder())

    def run(self, journal: Journal, checkpoints: Path | None = None) -> None:
        """Learn the training split, and then any corrections."""
        dataset, settings = self.dataset, self.settings
        first = second = None
        if checkpoints:
            name = fingerprint(dataset, settings)
            first, second = (Checkpoint(checkpoints / f"{name}-{n}.pt", settings.checkpoint_minutes) for n in (1, 2))
        if not (second and second.path.exists()):
            documents = dataset.train + dataset.augment if settings.augment else dataset.train
            self._learn("training", documents, dataset.dev, bool(settings.start_from), settings.epochs, journal, first)
        if dataset.corrected:  # with no dev split, whose labels have the faults that these correct
            self._learn("correcting", dataset.corrected, [], True, 0, journal, second)
        self.finder.decoder = self.tagger.decoder()

    def _learn(
        self,
        name: str,
        documents: list[Document],
        dev: list[Document],
        tunes: bool,
        epochs: float,
        journal: Journal,
        checkpoint: Checkpoint | None,
    ) -> None:
        settings, finder = self.settings, self.finder
        if tunes:  # a label that these documents never use may be outside their scheme, and must not be unlearned
            documents = leaving_open(set(finder.labels) - labels_in(documents), documents)
        layout = (finder.labels, finder.window, finder.join_sentences, settings.partial)
        examples = list(make_examples(documents, finder.vocabulary, *layout))
        per_epoch = len(batches_by_length([len(example.ids) for example in examples], settings.batch_tokens))
        epochs = epochs or (settings.tuning_epochs if tunes else self._recipe.epochs(per_epoch))
        share = _TUNING_SHARE if tunes else 1
        rates = (share * self._recipe.encoder_rate, share * self._recipe.head_rate)
        schedule = Schedule(math.ceil(epochs * per_epoch), *rates, settings.evaluations, settings.patience, name)

        def evaluate() -> float:
            finder.decoder = self.tagger.decoder()
            return score_finder(finder, dev)[OVERALL]["f1"]

        optimise(
            self.tagger,
            lambda done: self._losses(examples, done),
            schedule,
            journal,
            evaluate if dev else None,
            checkpoint,
            self.group,
        )

    def _losses(self, examples: list[Example], done: int) -> Iterator[Tensor]:
        settings, (rank, size) = self.settings, self.group
        objective = self.group.averaging_gradients(Objective(self.tagger, settings, self._bf16))
        batches = shuffled_batches([len(example.ids) for example in examples], settings.batch_tokens, settings.seed)
        for step, indexes in islice(enumerate(batches), done, None):
            torch.manual_seed(hash((settings.seed, step, rank)))  # so a resumed run draws the same dropout
            batch = [examples[index] for index in indexes]
            own = batch[rank::size]
            # A process without a share must still take part in the step.
            yield objective(own or batch[:1]) * bool(own) * size / sum(len(example.tags) for example in batch)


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
