"""Telling a dataset that we wrote from one that a person has edited since."""

from pathlib import Path

from annotate.duplicates import SPLITS
from wuku.errors import WukuError
from wuku.io.edits import digest
from wuku.table.manifest import DATASET, read_manifest


def digests(folder: Path) -> dict[str, str]:
    paths = (folder / f"{split}.tsv" for split in (*SPLITS, "augment"))
    return {path.name: digest(path) for path in paths if path.exists()}


def refuse_edited(folder: Path) -> None:
    written = read_manifest(folder / DATASET, "digests")[1]["digests"] if (folder / DATASET).exists() else {}
    for name, found in digests(folder).items():
        if written.get(name) != found:
            raise WukuError(f"{folder / name} was edited, or made elsewhere; choose another -o, or pass --overwrite")
