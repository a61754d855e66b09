"""Further passes for the owner layer alone, on the states of the finished encoder.

Links are rare, and the few passes that the encoder can afford leave the layer far from what it can learn. The states
of the spans are computed once, so these passes are quick, and can see long stretches of a document.
"""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from tqdm import tqdm

from train.batches import filled_batches
from train.examples import Segment
from train.journal import Journal
from train.loop import Schedule, optimise
from train.memory import reusing_freed_memory
from train.owners import OwnerObjective
from wuku.network.tagger import pad, precision
from wuku.records import Document, Span

_MOST_TOKENS, _BATCH_TOKENS = 600_000, 3200
_PASSES, _SPANS_A_STEP = 4, 100
_RATE, _DROPOUT = 1e-3, 0.1


class _Encoded(NamedTuple):
    document: Document
    spans: list[Span]
    states: Tensor  # (spans, 2, width): at the first and last tokens


def polish(objective: OwnerObjective, documents: Sequence[Segment], bf16: bool, seed: int, journal: Journal) -> None:
    generator = random.Random(seed)
    with reusing_freed_memory():
        encoded = _encode(objective, _sample(documents, generator), bf16)
    layer = objective.tagger.owners
    assert layer

    batches = [batch for _ in range(_PASSES) for batch in _batches(generator.sample(encoded, len(encoded)))]

    def loss(document: Document, spans: list[Span], states: Tensor) -> Tensor:
        as_first, as_last = layer.edges(torch.dropout(states.float(), _DROPOUT, True)).chunk(2, -1)
        return objective.document_loss(document, spans, as_first[:, 0] + as_last[:, 1], generator)

    def losses(_: int) -> Iterator[Tensor]:
        for batch in batches:
            yield torch.stack([loss(*item) for item in batch]).sum() / sum(len(item.spans) for item in batch)

    if batches:
        torch.manual_seed(seed)
        optimise(objective.tagger, losses, Schedule(len(batches), 0, _RATE, name="polishing"), journal)


def _batches(encoded: list[_Encoded]) -> Iterator[list[_Encoded]]:
    return filled_batches(encoded, _SPANS_A_STEP, lambda item: len(item.spans))


def _sample(documents: Sequence[Segment], generator: random.Random) -> list[Segment]:
    """Of the documents that say whose their spans are, without their blank windows."""
    chosen, room = [], _MOST_TOKENS
    for segment in generator.sample(documents, len(documents)):
        if room > 0 and any(span.thing is not None for span in segment.document.spans):
            chosen.append(segment._replace(examples=[example for example in segment.examples if not example.is_blank]))
            room -= chosen[-1].size
    return chosen


@torch.no_grad()
def _encode(objective: OwnerObjective, documents: list[Segment], bf16: bool) -> list[_Encoded]:
    tagger = objective.tagger.eval()
    device = tagger.crf.transitions.device
    parts = [part for document in documents for part in document.split(_BATCH_TOKENS)]
    encoded = []
    for batch in tqdm(
        list(filled_batches(parts, _BATCH_TOKENS, lambda part: part.size)), "encoding", unit="batch", mininterval=1
    ):
        with precision(device, bf16):
            scores = tagger(*pad([example.ids for part in batch for example in part.examples], device))
        assert scores.joint_states is not None
        for document, spans, places in objective.spans_in(batch, scores):
            encoded.append(_Encoded(document, spans, scores.joint_states[places[:, :1], places[:, 1:]].half()))
    return encoded
