"""Batches of like length under a token budget, so that little is padding."""

from collections.abc import Sequence


def batches_by_length(lengths: Sequence[float], budget: int) -> list[list[int]]:
    """Group indexes so that no batch of two or more, once padded, holds over `budget` tokens."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches
