"""The hard peer of speed.py: the same encoder as a plain token classifier, in int8 ONNX, which makes no facts.

Usage: python onnx_peer.py ENCODER SENTENCES.json. It prints its seconds of tagging, at the best of a few batch sizes,
and the multiply-adds a second of the machine, in int8 on ONNX Runtime and in bf16 and fp32 on PyTorch.
"""

import json
import sys
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic

from wuku.parallel import usable_cores

BATCH_SIZES = (4, 16)
ROWS, WIDTH, INNER = 1024, 768, 3072  # of the product that is timed: BERT's largest


def int8_session(
    network: torch.nn.Module, inputs: dict[str, torch.Tensor], threads: int
) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        plain, int8 = Path(scratch, "plain.onnx"), Path(scratch, "int8.onnx")
        axes = {name: {0: "batch", 1: "length"} for name in inputs}
        torch.onnx.export(
            network.eval(), tuple(inputs.values()), plain, input_names=list(inputs), dynamic_axes=axes, dynamo=False
        )
        quantize_dynamic(plain, int8)
        return onnxruntime.InferenceSession(int8, options, providers=["CPUExecutionProvider"])


def tagging_seconds(encoder: str, sentences: list[str]) -> float:
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    network = transformers.AutoModelForTokenClassification.from_pretrained(encoder, num_labels=77)
    example = tokenizer(["歼-10", "它于1998年首飞。"], padding=True, return_tensors="pt")
    names = ("input_ids", "attention_mask")
    session = int8_session(network, {name: example[name] for name in names}, usable_cores())

    def tag(size: int) -> float:
        started, ordered = time.perf_counter(), sorted(sentences, key=len)
        for first in range(0, len(ordered), size):
            batch = tokenizer(ordered[first : first + size], padding=True, truncation=True, return_tensors="np")
            session.run(None, {name: batch[name] for name in names})[0].argmax(-1)
        return time.perf_counter() - started

    return min(map(tag, BATCH_SIZES))


def matrix_rates() -> dict[str, float]:
    def rate(product: Callable[[], object], at_once: int = 1) -> float:
        return at_once * ROWS * WIDTH * INNER / min(timeit.repeat(product, number=5, repeat=10)) * 5

    rates = {}
    for name, kind in (("bf16", torch.bfloat16), ("fp32", torch.float32)):
        left, right = torch.randn(ROWS, WIDTH, dtype=kind), torch.randn(INNER, WIDTH, dtype=kind)
        rates[name] = rate(lambda left=left, right=right: left @ right.T)
    session = int8_session(torch.nn.Linear(WIDTH, INNER), {"rows": torch.randn(1, ROWS, WIDTH)}, 1)
    inputs = [{"rows": np.random.default_rng(0).random((1, ROWS, WIDTH), np.float32)}] * usable_cores()
    with ThreadPoolExecutor(len(inputs)) as threads:
        rates["int8"] = rate(lambda: list(threads.map(lambda rows: session.run(None, rows), inputs)), len(inputs))
    return rates


if __name__ == "__main__":
    seconds = tagging_seconds(sys.argv[1], json.loads(Path(sys.argv[2]).read_text("utf-8")))
    print(json.dumps({"tagging": seconds, **matrix_rates()}))
