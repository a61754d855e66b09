"""Fitting a tagger to a dataset."""

import math
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor

from train.datasets import Dataset
from train.encoders import load_encoder
from train.examples import make_examples
from train.loop import Schedule, optimise, shuffled_batches
from train.losses import tagging_loss
from train.saving import save_model
from train.scoring import OVERALL, Scores, score_spans
from train.settings import FitSettings
from wuku.extraction.spans import SpanFinder
from wuku.extraction.torch_backend import TorchBackend
from wuku.network.batching import batches_by_length
from wuku.network.tagger import Tagger, choose_device, pad, precision
from wuku.records import Document

_LEAST_STEPS, _MOST_EPOCHS = 700, 20


def _default_steps(per_epoch: int) -> int:
    """One pass is enough on a few thousand entries; further ones mostly learn the labels' faults."""
    return min(max(per_epoch, _LEAST_STEPS), _MOST_EPOCHS * per_epoch)


class Fit:
    """A tagger on a pretrained encoder, with all that it needs to learn a dataset."""

    def __init__(self, dataset: Dataset, settings: FitSettings) -> None:
        self.dataset, self.settings = dataset, settings
        self.device = choose_device(settings.device)
        torch.manual_seed(settings.seed)
        encoder, vocabulary = load_encoder(settings.encoder, settings.layers)
        if self.device.type == "cpu":
            encoder.set_attn_implementation("eager")  # the fused kernel's backward pass is slow on a CPU
        tags = 2 * len(dataset.labels) + 1
        self.tagger = Tagger(encoder, tags, settings.lstm_size, settings.boundary, settings.dropout).to(self.device)
        window = min(settings.window, encoder.config.max_position_embeddings - 4)
        backend = TorchBackend(self.tagger, self.device, settings.bf16)
        self.finder = SpanFinder(
            vocabulary, dataset.labels, window, settings.join_sentences, backend, self.tagger.decoder()
        )
        documents = dataset.train + dataset.augment if settings.augment else dataset.train
        layout = (dataset.labels, window, settings.join_sentences, settings.partial)
        self.examples = list(make_examples(documents, vocabulary, *layout))
        self._lengths = [len(example.ids) for example in self.examples]

    def run(self) -> None:
        settings = self.settings
        per_epoch = len(batches_by_length(self._lengths, settings.batch_tokens))
        steps = math.ceil(settings.epochs * per_epoch) or _default_steps(per_epoch)
        schedule = Schedule(steps, settings.encoder_rate, settings.head_rate, settings.evaluations, settings.patience)
        dev = self.dataset.dev
        optimise(self.tagger, self._losses(), schedule, (lambda: self.score(dev)[OVERALL]["f1"]) if dev else None)

    def _losses(self) -> Iterator[Tensor]:
        settings = self.settings
        for indexes in shuffled_batches(self._lengths, settings.batch_tokens, settings.seed):
            batch = [self.examples[index] for index in indexes]
            with precision(self.device, settings.bf16):
                scores = self.tagger(*pad([example.ids for example in batch], self.device))
            yield tagging_loss(self.tagger.crf, scores, batch, settings)

    def score(self, documents: list[Document]) -> Scores:
        self.finder.decoder = self.tagger.decoder()
        return score_spans(documents, self.finder.find([document.text for document in documents]))


def fit(dataset: Dataset, settings: FitSettings, output: Path) -> dict[str, Scores]:
    """Fit and save a model, and return its scores on the dev and test splits."""
    started = time.monotonic()
    run = Fit(dataset, settings)
    run.run()
    scores = {name: run.score(split) for name, split in (("dev", dataset.dev), ("test", dataset.test)) if split}
    recorded = asdict(settings) | {
        "encoder": Path(settings.encoder).name if Path(settings.encoder).is_dir() else settings.encoder
    }
    seconds = round(time.monotonic() - started)
    save_model(output, run.tagger, run.finder, dataset.table, settings=recorded, scores=scores, seconds=seconds)
    return scores
