"""The plain CRF: a token's emissions are the summed weights of the n-grams around it. It needs only numpy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wuku.network.ngrams import hash_columns, look_up

CONTEXT = "features"

_REACH = 2
_TOKEN_TEMPLATES = ((-2,), (-1,), (0,), (1,), (2,), (-2, -1), (-1, 0), (0, 1), (1, 2), (-1, 1), (-1, 0, 1))
_CLASS_TEMPLATES = ((0,), (-1, 0, 1), (0, 1, 2), (-2, -1, 0))


def feature_keys(framed: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """(length, templates) keys of a framed window. `classes` tells digits, letters and so on apart, by token id."""
    ids, length = np.pad(framed, _REACH - 1, "edge"), len(framed) - 2
    templates = [(ids, offsets) for offsets in _TOKEN_TEMPLATES]
    templates += [(classes[ids], offsets) for offsets in _CLASS_TEMPLATES]
    keys = [
        hash_columns((values[_REACH + offset : _REACH + offset + length] for offset in offsets), salt)
        for salt, (values, offsets) in enumerate(templates, 1)
    ]
    return np.stack(keys, axis=1)


class FeatureWeights:
    """A back end. Its arrays are `classes`, the sorted `keys`, their (keys, tags) `weights`, and the CRF's."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self._arrays = arrays

    def __call__(self, windows: Sequence[np.ndarray]) -> list[np.ndarray]:
        classes, keys, weights = (self._arrays[name] for name in ("classes", "keys", "weights"))
        places = (look_up(feature_keys(window, classes), keys) for window in windows)
        return [(weights[found] * (found >= 0)[..., None]).sum(axis=1) for found in places]

    def arrays(self) -> dict[str, np.ndarray]:
        return self._arrays

    def describe(self) -> dict[str, Any]:
        return {"context": CONTEXT, "tags": self._arrays["weights"].shape[1]}
