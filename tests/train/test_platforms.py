"""What training does for GPUs and for Windows."""

import onnx
import pytest

from train.export import export
from train.recipes import batch_tokens
from wuku.network.embeddings import VECTORS, EncoderConfig, VectorEncoder
from wuku.network.tagger import Tagger


@pytest.mark.parametrize(
    ("tokens", "gpus", "expected"),
    [(10**8, 0, 1024), (50_000, 1, 1024), (1_400_000, 1, 2000), (10**8, 1, 4096), (10**8, 2, 8192)],
)
def test_batches_grow_on_a_gpu_while_a_pass_keeps_its_steps(tokens, gpus, expected):
    assert batch_tokens(tokens, gpus) == expected


def test_the_export_gives_shape_inference_only_ascii_paths(tmp_path, monkeypatch):
    infer, paths = onnx.shape_inference.infer_shapes_path, []
    monkeypatch.setattr(onnx.shape_inference, "infer_shapes_path", lambda *both: paths.extend(both) or infer(*both))
    (folder := tmp_path / "模型").mkdir()
    export(Tagger(VectorEncoder(EncoderConfig(4, 4, VECTORS)), 3, 4, False), folder / "network.onnx")
    assert paths and all(str(path).isascii() for path in paths)
    assert [path.name for path in folder.iterdir()] == ["network.onnx"]
