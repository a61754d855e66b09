"""wuku reads (equipment, attribute, value) facts out of Chinese text.

for document in wuku.load().extract(["鹰狮战斗机由瑞典萨博公司研制。"]):
    print(document.facts)
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wuku.errors import InputError, WukuError, WukuWarning
from wuku.records import Document, Fact, Link, Span, Triple

if TYPE_CHECKING:
    from wuku.extraction.extractor import Extractor

__version__ = "0.3.0"
__all__ = ["Document", "Fact", "Link", "Span", "Triple", "WukuError", "WukuWarning", "load", "read"]

# Or ONNX Runtime reports to Microsoft. It reads this once, when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def load(model: str | Path | None = None, device: str | None = None, read_all: bool = False) -> "Extractor":
    """Open a model folder, or "equipment", the model that comes with wuku. The default is ./model if it is there.

    It runs as int8 on the CPU, or on PyTorch if `device` is "cpu", "cuda", "mps" or "auto". With `read_all`, it
    also reads the sentences of news that show no sign of a fact, which takes about twice as long.
    """
    from wuku.extraction.extractor import Extractor

    return Extractor(Path(model or ("model" if Path("model").is_dir() else "equipment")), device, read_all=read_all)


def read(*paths: str | Path, lines: bool = False, encoding: str | None = None, **columns: str) -> Iterator[Document]:
    """The documents in files and folders, as `wuku extract` reads them, to give to a model's `extract`."""
    from wuku.io.fields import Columns
    from wuku.io.inputs import Inputs
    from wuku.io.readers import Reading

    for path in paths:
        if not os.path.exists(path):
            raise InputError(path, None, "does not exist")
    return iter(Inputs(list(map(str, paths)), Reading(Columns.named(**columns), lines, encoding)))
