"""Finding entries that are about the same thing or say nearly the same, and keeping them in one split."""

import hashlib
from collections.abc import Hashable, Sequence

import numpy as np

_SHINGLE = 4
# Texts that share 60% of their shingles meet in a band 98 times in 100; at 10%, twice in 1,000.
_BANDS, _ROWS = 28, 4
_MULTIPLIERS = np.random.default_rng(0).integers(1, 2**32, (_BANDS * _ROWS, 1), np.uint32) | np.uint32(1)
_BAND_MIXERS = np.random.default_rng(1).integers(1, 2**63, (_BANDS, _ROWS), np.uint64)
_BLOCK = 4096
SPLITS = ("train", "dev", "test")


def text_bands(key: str) -> np.ndarray:
    """MinHash bands of a text. Similar texts are likely to share one."""
    points = np.frombuffer(key.encode("utf-32-le"), np.uint32)
    if len(points) < 2 * _SHINGLE:
        return np.empty(0, np.uint64)
    shingles = np.zeros(len(points) - _SHINGLE + 1, np.uint32)
    for offset in range(_SHINGLE):
        shingles = (shingles ^ points[offset : offset + len(shingles)]) * np.uint32(2654435761)
        shingles ^= shingles >> 15
    blocks = [
        (_MULTIPLIERS * shingles[start : start + _BLOCK]).min(axis=1) for start in range(0, len(shingles), _BLOCK)
    ]
    return (np.minimum.reduce(blocks).reshape(_BANDS, _ROWS) * _BAND_MIXERS).sum(axis=1)


def group_entries(titles: Sequence[Hashable], bands: Sequence[np.ndarray]) -> list[int]:
    """For each entry, the index of the first one that is linked to it by titles or bands."""
    parents = list(range(len(titles)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = index = parents[parents[index]]
        return index

    first_with: dict[Hashable, int] = {}
    links = [(first_with.setdefault(title, index), index) for index, title in enumerate(titles)]
    values = np.concatenate([np.empty(0, np.uint64), *bands])
    order = np.argsort(values)
    owners = np.repeat(np.arange(len(bands)), [len(band) for band in bands])[order]
    equal = np.flatnonzero(np.diff(values[order]) == 0)
    for pair in {*links, *zip(owners[equal].tolist(), owners[equal + 1].tolist(), strict=True)}:
        low, high = sorted(map(root, pair))
        parents[high] = low
    return [root(index) for index in range(len(titles))]


def assign_splits(titles: Sequence[str], groups: Sequence[int], held_out: float, seed: int) -> list[str]:
    """Give dev and test a share `held_out` of the groups each. The order of the entries does not matter."""
    names: dict[int, str] = {}
    for title, group in zip(titles, groups, strict=True):
        names[group] = min(title, names.get(group, title))
    order = sorted(names, key=lambda group: hashlib.blake2b(f"{seed} {names[group]}".encode(), digest_size=8).digest())
    count = max(round(held_out * len(order)), 1 if held_out and len(order) >= len(SPLITS) else 0)
    split_of = dict.fromkeys(order[:count], "dev") | dict.fromkeys(order[count : 2 * count], "test")
    return [split_of.get(group, "train") for group in groups]
