"""The order in which segments are learned."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from train.examples import Segment
from train.loop import shuffled_batches
from wuku.network.batching import batches_by_length

_BLANK_SHARE = 0.4  # of windows with nothing to find, in each pass: they are a third of news, and teach little
_OVERFILL = 1.25

T = TypeVar("T")
Batches = tuple[int, Iterator[list[Segment]]]  # how many make a pass, and all of them without end


def window_batches(documents: Sequence[Segment], budget: int, seed: int) -> Batches:
    """Windows of like length, from any documents."""
    windows = [window for document in documents for window in document.split(1)]
    sizes = [window.size for window in windows]
    batches = ([windows[index] for index in batch] for batch in shuffled_batches(sizes, budget, seed))
    return len(batches_by_length(sizes, budget)), batches


def document_batches(documents: Sequence[Segment], budget: int, seed: int) -> Batches:
    """Whole documents, or long parts of them, so that a value meets its owner."""

    def passes() -> Iterator[list[Segment]]:
        generator = random.Random(seed)
        while True:
            yield from _one_pass(documents, budget, generator)

    return len(_one_pass(documents, budget, random.Random(seed))), passes()


def _one_pass(documents: Sequence[Segment], budget: int, generator: random.Random) -> list[list[Segment]]:
    segments: list[Segment] = []
    for document in documents:
        kept = [example for example in document.examples if not example.is_blank or generator.random() < _BLANK_SHARE]
        segments += document._replace(examples=kept).split(budget)
    generator.shuffle(segments)
    return list(filled_batches(segments, _OVERFILL * budget, lambda segment: segment.size))


def filled_batches(items: Iterable[T], budget: float, size: Callable[[T], int]) -> Iterator[list[T]]:
    """The items in order, as many in each batch as fit, and at least one."""
    batch: list[T] = []
    filled = 0
    for item in items:
        if batch and filled + size(item) > budget:
            yield batch
            batch, filled = [], 0
        batch.append(item)
        filled += size(item)
    if batch:
        yield batch
