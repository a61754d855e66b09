"""The network on PyTorch: for GPUs, for unrounded scores, and during training."""

from collections.abc import Sequence

import numpy as np
import torch

from wuku.network.batching import batches_by_length
from wuku.network.tagger import Tagger, pad, precision


class TorchBackend:
    def __init__(self, tagger: Tagger, device: torch.device, bf16: bool) -> None:
        self._tagger = tagger.to(device)
        self._device = device
        self._bf16 = bf16
        self._budget = 2048 if device.type == "cpu" else 32768

    def __call__(self, windows: Sequence[np.ndarray]) -> list[np.ndarray]:
        self._tagger.eval()
        batches = batches_by_length([len(window) for window in windows], self._budget)
        with torch.no_grad(), precision(self._device, self._bf16):
            # Every batch is queued before any result is fetched, so a GPU is not kept waiting.
            padded = (pad([windows[index] for index in batch], self._device) for batch in batches)
            results = [self._tagger(ids, mask).joined() for ids, mask in padded]
        emissions: dict[int, np.ndarray] = {}
        for batch, result in zip(batches, results, strict=True):
            emissions.update(zip(batch, result.cpu().numpy(), strict=True))
        return [emissions[index][: len(window) - 2] for index, window in enumerate(windows)]

    def score_pairs(self, *inputs: np.ndarray) -> np.ndarray:
        assert self._tagger.owners
        with torch.no_grad():
            return (
                self._tagger.owners.eval()(*(torch.from_numpy(part).to(self._device) for part in inputs)).cpu().numpy()
            )
