"""Exporting a tagger to ONNX with int8 weights."""

import logging
import tempfile
import warnings
from pathlib import Path

import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from wuku.network.tagger import Tagger


class _Emissions(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, ids: Tensor) -> Tensor:
        return self.tagger(ids).emissions


def _fold_constants(source: Path, target: Path) -> None:
    """The exporter leaves the LSTM's weights as expressions, which cannot be quantised."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target)
    options.log_severity_level = 3
    onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def export(tagger: Tagger, path: Path) -> None:
    """Write a graph from one unpadded window's `ids` to its `emissions`."""
    network = _Emissions(tagger.cpu()).eval()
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
            quantize_dynamic(
                folded,
                path,
                op_types_to_quantize=["MatMul", "LSTM", "Gather"],
                per_channel=True,
                reduce_range=True,
            )
    finally:
        logging.disable(logging.NOTSET)
