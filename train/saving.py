"""Writing a model folder."""

import shutil
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import save_file

from train.card import CARD, CURVE, write_card
from train.export import export, export_owners
from train.journal import Journal
from wuku.extraction.folder import EXPORT, OWNERS_EXPORT, SCREEN, VOCABULARY, WEIGHTS
from wuku.extraction.spans import SpanFinder
from wuku.io.files import utf8_path, write_folder
from wuku.network.features import FeatureWeights
from wuku.network.lattice import LatticeLSTM
from wuku.network.tagger import Tagger
from wuku.table import Table
from wuku.table.manifest import MODEL, write_manifest


def save_model(
    path: Path,
    network: Tagger | FeatureWeights,
    finder: SpanFinder,
    table: Table,
    finds_facts: bool,
    journal: Journal,
    record: dict[str, Any],
) -> None:
    """`record` holds what is kept for people to read, such as settings and scores."""
    fields = record | {
        "seconds": round(journal.times()["seconds"]),
        "finds_facts": finds_facts,
        "labels": finder.labels,
        "window": finder.window,
        "join_sentences": finder.join_sentences,
        "special_tokens": finder.vocabulary.special,
        "network": network.describe(),
    }
    if owners := finder.owners:
        fields |= {"relations": owners.roles.relations, "calibration": owners.calibration}
    with write_folder(path, stale=(EXPORT, OWNERS_EXPORT, SCREEN, CARD, CURVE)) as draft, utf8_path(draft) as folder:
        (folder / VOCABULARY).write_text(finder.vocabulary.tokenizer.to_str(), "utf-8")
        _save_arrays(network.arrays(), folder / WEIGHTS, path)
        if finder.screen:
            _save_arrays(finder.screen.arrays(), folder / SCREEN, path)
        if isinstance(network, Tagger) and not isinstance(network.context, LatticeLSTM):
            _export_if_possible(network, folder / EXPORT)
        write_card(folder, fields, journal.curves)
        write_manifest(folder / MODEL, table, **fields)


def _save_arrays(arrays: dict[str, np.ndarray], file: Path, model: Path) -> None:
    try:
        save_file(arrays, file)
    except SafetensorError as error:  # how it reports a full disk
        raise OSError(f"{model} cannot be written: {error}") from error
    shutil.copymode(file.with_name(VOCABULARY), file)  # save_file makes it unreadable to other users


def _export_if_possible(tagger: Tagger, path: Path) -> None:
    """An unusual encoder that ONNX cannot express must not cost the user the training."""
    try:
        export(tagger, path)
        if tagger.owners:
            export_owners(tagger.owners, path.with_name(OWNERS_EXPORT))
    except OSError:
        raise
    except Exception as error:
        path.unlink(missing_ok=True)
        warnings.warn(f"no int8 export, so extraction will run on PyTorch: {str(error)[:200]}", stacklevel=1)
