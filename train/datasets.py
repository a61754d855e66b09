"""Reading labelled data: a dataset folder, one TSV, or documents with spans."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from wuku.errors import InputError
from wuku.formats.jsonl import read_documents
from wuku.formats.manifest import DATASET, read_manifest
from wuku.formats.tsv import read_tsv
from wuku.records import Document
from wuku.table import Attribute, Table, load_table


@dataclass
class Dataset:
    table: Table
    labels: list[str]
    train: list[Document]
    dev: list[Document] = field(default_factory=list)
    test: list[Document] = field(default_factory=list)
    augment: list[Document] = field(default_factory=list)


def read_labelled(path: Path, table: Table) -> list[Document]:
    if path.suffix.lower() in (".jsonl", ".json"):
        return list(read_documents(path, labelled=True))
    return read_tsv(path, {attribute.code: attribute.name for attribute in table.attributes})


def read_dataset(path: Path) -> Dataset:
    """A folder with train.tsv and perhaps dev.tsv, test.tsv and augment.tsv, or a single file to train on."""
    if not path.exists():
        raise InputError(path, None, "does not exist; `annotate build-dataset` makes a dataset")
    manifest = (path if path.is_dir() else path.parent) / DATASET
    table = read_manifest(manifest)[0] if manifest.exists() else load_table()
    files = {"train": path}
    if path.is_dir():
        files = {name: path / f"{name}.tsv" for name in ("train", "dev", "test", "augment")}
    splits = {name: read_labelled(file, table) for name, file in files.items() if name == "train" or file.exists()}
    used = {span.label for name in ("train", "augment") for document in splits.get(name, ()) for span in document.spans}
    if not used:
        raise InputError(files["train"], None, "has no labelled span to learn from")
    unlisted = [Attribute(label, label) for label in sorted(used - table.by_name.keys())]
    table = replace(table, attributes=table.attributes + unlisted)
    return Dataset(table, [attribute.name for attribute in table.attributes if attribute.name in used], **splits)
