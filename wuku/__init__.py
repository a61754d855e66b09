"""wuku reads (equipment, attribute, value) facts out of Chinese text.

for document in wuku.load("model").extract(["歼-10是中国研制的战斗机。"]):
    print(document.triples)
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from wuku.errors import WukuError
from wuku.records import Document, Span, Triple

if TYPE_CHECKING:
    from wuku.extraction.extractor import Extractor

__all__ = ["Document", "Span", "Triple", "WukuError", "load"]

# Or ONNX Runtime reports to Microsoft. It reads this once, when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def load(model: str | Path = "model", device: str | None = None) -> "Extractor":
    """Open a model folder. It runs as int8 on the CPU, or on PyTorch if `device` is "cpu", "cuda", "mps" or "auto"."""
    from wuku.extraction.extractor import Extractor

    return Extractor(Path(model), device)
