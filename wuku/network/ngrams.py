"""Looking up groups of token ids, each hashed to one 64-bit key."""

from collections.abc import Iterable

import numpy as np

_MULTIPLIER = np.int64(6364136223846793005)  # odd, so no bits are lost as products wrap round


def hash_columns(columns: Iterable[np.ndarray], salt: int) -> np.ndarray:
    """A key for each place in the arrays, which have one shape. Stored models hold these keys."""
    keys = np.array([salt], np.int64)
    for column in columns:
        keys = keys * _MULTIPLIER + column
    return keys


def look_up(keys: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The place of each key in `known`, which is sorted, or -1."""
    if not len(known):
        return np.full(keys.shape, -1)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)
