"""Stratified subsets and folds."""

import random
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from wuku.records import Document


def distinct(documents: Iterable[Document]) -> list[Document]:
    """Each text once, so that a cut cannot put it on both sides."""
    return list({document.text: document for document in documents}.values())


def _strata(documents: Sequence[Document], generator: random.Random) -> list[list[Document]]:
    """The documents, shuffled, in groups by their rarest label."""
    counts = Counter(span.label for document in documents for span in document.spans)
    groups: dict[tuple[int, str], list[Document]] = defaultdict(list)
    for document in generator.sample(documents, len(documents)):
        groups[min(((counts[span.label], span.label) for span in document.spans), default=(0, ""))].append(document)
    return [groups[key] for key in sorted(groups)]


def stratified(documents: Sequence[Document], seed: int) -> list[Document]:
    """The documents in an order of which any stretch has about the labels of the whole."""
    generator = random.Random(seed)
    placed = [
        ((index + generator.random()) / len(group), document)
        for group in _strata(documents, generator)
        for index, document in enumerate(group)
    ]
    return [document for _, document in sorted(placed, key=lambda pair: pair[0])]


def stratified_folds(documents: Sequence[Document], count: int, seed: int) -> list[list[Document]]:
    dealt = [document for group in _strata(documents, random.Random(seed)) for document in group]
    return [dealt[fold::count] for fold in range(count)]


def size(documents: Iterable[Document]) -> int:
    return sum(len(document.text) for document in documents)


def subset(documents: list[Document], characters: float | None, seed: int) -> list[Document]:
    """A stratified subset that just reaches a size. With one seed, the smaller ones lie within the larger."""
    ordered = stratified(documents, seed)
    if characters is None:
        return ordered
    return ordered[: bisect_left(list(accumulate(len(document.text) for document in ordered)), characters) + 1]
