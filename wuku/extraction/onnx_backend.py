"""The int8 network on ONNX Runtime, the default on a CPU."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from wuku.parallel import usable_cores


def _open(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every length
    options.log_severity_level = 3
    slower_when_fused = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=slower_when_fused
    )


class OnnxPairScorer:
    def __init__(self, path: Path) -> None:
        self._session = _open(path)

    def __call__(self, vectors: np.ndarray, labels: np.ndarray, features: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"vectors": vectors, "labels": labels, "features": features})[0]


class OnnxBackend:
    """Runs each window alone, one to a core.

    Nothing is padded, and no result depends on its neighbours: int8 activations are scaled over a whole input.
    """

    def __init__(self, path: Path, threads: int | None = None) -> None:
        self._threads = threads or usable_cores()
        self._session = _open(path)

    def __call__(self, windows: Sequence[np.ndarray]) -> list[np.ndarray]:
        with ThreadPoolExecutor(self._threads) as threads:
            return list(threads.map(self._run, windows))

    def _run(self, window: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"ids": window[None]})[0][0]
