"""The train, dev and test files of a corpus folder."""

import re
from pathlib import Path

from wuku.errors import InputError

SPLITS = {
    "train": ("train", "training"),
    "dev": ("dev", "devel", "development", "val", "valid", "validation", "eval", "testa"),
    "test": ("test", "testing", "testb"),
}
_NOT_CORPORA = (".sentences.jsonl", ".training", ".py", ".sh", ".log", ".md", ".bak", ".zip", ".gz", ".pkl", "~")


def find_splits(folder: Path) -> dict[str, Path]:
    """Those of train, dev and test that a file or subfolder is named for: valid.txt, msra_train.char.bmes."""
    if not folder.is_dir() or any(folder.glob("*.ann")):
        return {}
    paths = [path for path in sorted(folder.iterdir()) if path.name[0] != "." and not path.name.endswith(_NOT_CORPORA)]
    splits = {}
    for split, names in SPLITS.items():
        found = [path for path in paths if set(names) & set(re.findall("[a-z]+", path.name.lower()))]
        # The plain name wins, so that a converted copy, such as train.doccano.jsonl, can lie beside it.
        found = [path for path in found if path.name == f"{split}.tsv"] or found
        found = [path for path in found if path.stem.lower() == split] or found
        if len(found) > 1:
            raise InputError(folder, None, f"has two {split} files, {found[0].name} and {found[1].name}; keep one")
        if found:
            splits[split] = found[0]
    return splits
