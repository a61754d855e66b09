"""Writing a model folder."""

from pathlib import Path
from typing import Any

from safetensors.torch import save_file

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
        save_file(
            {name: weight.detach().cpu().clone() for name, weight in tagger.state_dict().items()}, folder / WEIGHTS
        )
        finder.vocabulary.tokenizer.save(str(folder / VOCABULARY), pretty=False)
        export(tagger, folder / EXPORT)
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
