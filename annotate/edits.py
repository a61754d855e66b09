"""Telling a dataset that we wrote from one that a person has edited since."""

import hashlib
from pathlib import Path

from annotate.duplicates import SPLITS
from wuku.errors import WukuError
from wuku.formats.manifest import DATASET, read_manifest


def digests(folder: Path) -> dict[str, str]:
    found = {}
    for path in filter(Path.exists, (folder / f"{split}.tsv" for split in (*SPLITS, "augment"))):
        with path.open("rb") as file:
            found[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def refuse_edited(folder: Path) -> None:
    written = read_manifest(folder / DATASET, "digests")[1]["digests"] if (folder / DATASET).exists() else {}
    for name, digest in digests(folder).items():
        if written.get(name) != digest:
            raise WukuError(f"{folder / name} was edited, or made elsewhere; choose another -o, or pass --overwrite")
