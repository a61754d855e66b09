"""Writing a model folder."""

import warnings
from pathlib import Path
from typing import Any

from safetensors.torch import save

from train.export import export
from wuku.extraction.folder import EXPORT, VOCABULARY, WEIGHTS
from wuku.extraction.spans import SpanFinder
from wuku.formats.files import write_folder
from wuku.formats.manifest import MODEL, write_manifest
from wuku.network.tagger import Tagger
from wuku.table import Table


def save_model(path: Path, tagger: Tagger, finder: SpanFinder, table: Table, **record: Any) -> None:
    """`record` holds what is kept for people to read, such as settings and scores."""
    with write_folder(path) as folder:
        weights = {name: weight.detach().cpu().clone() for name, weight in tagger.state_dict().items()}
        (folder / WEIGHTS).write_bytes(save(weights))  # save_file would make it unreadable to other users
        finder.vocabulary.tokenizer.save(str(folder / VOCABULARY), pretty=False)
        _export_if_possible(tagger, folder / EXPORT, stale=path / EXPORT)
        write_manifest(
            folder / MODEL,
            table,
            **record,
            labels=finder.labels,
            window=finder.window,
            join_sentences=finder.join_sentences,
            special_tokens=finder.vocabulary.special,
            network=tagger.describe(),
        )


def _export_if_possible(tagger: Tagger, path: Path, stale: Path) -> None:
    """An unusual encoder that ONNX cannot express must not cost the user the training."""
    try:
        export(tagger, path)
    except OSError:
        raise
    except Exception as error:
        path.unlink(missing_ok=True)
        stale.unlink(missing_ok=True)
        warnings.warn(f"no int8 export, so extraction will run on PyTorch: {str(error)[:200]}", stacklevel=1)
