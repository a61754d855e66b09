"""Exporting a tagger to ONNX with int8 weights."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import onnxruntime
import torch
from onnx import shape_inference
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from wuku.network.owners import OwnerLayer
from wuku.network.tagger import Tagger


class _Joined(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, ids: Tensor) -> Tensor:
        return self.tagger(ids).joined()


def _fold_constants(source: Path, target: Path) -> None:
    """The exporter leaves the LSTM's weights as expressions, which cannot be quantised."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target)
    options.log_severity_level = 3
    onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


@contextmanager
def _inferring_shapes_by_name() -> Iterator[None]:
    """On Windows, the quantiser's shape inference garbles Chinese in the model's path, or in the temporary folder's."""
    infer = shape_inference.infer_shapes_path

    def by_name(source: str, target: str) -> None:
        with chdir(Path(source).parent):  # both lie in one folder
            infer(Path(source).name, Path(target).name)

    shape_inference.infer_shapes_path = by_name  # type: ignore[assignment]
    try:
        yield
    finally:
        shape_inference.infer_shapes_path = infer


def export_owners(layer: OwnerLayer, path: Path) -> None:
    """Write a graph from pairs to their scores. It is too small to gain from int8."""
    inputs = {
        "vectors": torch.zeros(3, 2, layer.shape["size"]),
        "labels": torch.zeros(3, 2, dtype=torch.long),
        "features": torch.zeros(3, layer.shape["features"], dtype=torch.long),
    }
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            layer.cpu().eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=["scores"],
            dynamic_axes={name: {0: "pairs"} for name in (*inputs, "scores")},
            opset_version=17,
            dynamo=False,
        )


def export(tagger: Tagger, path: Path) -> None:
    """Write a graph from one unpadded window's `ids` to its `emissions`, with any edges as further columns."""
    network = _Joined(tagger.cpu()).eval()
    logging.disable(logging.WARNING)  # the exporter and the quantiser advise at length, on the root logger
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch, warnings.catch_warnings(action="ignore"):
            plain, folded = Path(scratch, "plain.onnx"), Path(scratch, "folded.onnx")
            torch.onnx.export(
                network,
                (torch.ones(1, 9, dtype=torch.long),),
                plain,
                input_names=["ids"],
                output_names=["emissions"],
                dynamic_axes={"ids": {1: "length"}, "emissions": {1: "tokens"}},
                opset_version=17,
                dynamo=False,
            )
            _fold_constants(plain, folded)
            # Seven bits a weight: with eight, products overflow on CPUs that lack VNNI.
            with _inferring_shapes_by_name():
                quantize_dynamic(
                    folded,
                    path,
                    op_types_to_quantize=["MatMul", "LSTM", "Gather"],
                    per_channel=True,
                    reduce_range=True,
                )
    finally:
        logging.disable(logging.NOTSET)
